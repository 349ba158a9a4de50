#include "parallel/gpu/opencl/card.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

#include "kernel_sources.hpp"
#include "parallel/gpu/kernel/records.h"
#include "parallel/machine/machine.hpp"

namespace nqueens::parallel::gpu {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;
constexpr std::chrono::milliseconds kTimeBetweenPulses{20};
constexpr int kPlaces = 2;

/// The least memory for one queue. A quarter of it holds both tables of any one step.
std::size_t least_queue_bytes(int n) {
  return (n <= 20 ? 64 : n <= 24 ? 256 : n <= 28 ? 704 : 2048) * kMegabyte;
}

cl::Program build(const cl::Context& context, const std::string& source,
                  const std::string& options) {
  cl::Program program(context, source);
  try {
    program.build((options + " -w").c_str());  // Or PoCL prints to the user's stderr.
  } catch (const cl::BuildError& error) {
    const std::string log = error.getBuildLog().empty() ? "" : error.getBuildLog().front().second;
    const std::size_t start = std::min(log.find("error"), log.size());
    throw DeviceFailure("its driver cannot build the kernel: " + describe(error) + " " +
                        log.substr(start, log.find('\n', start) - start));
  }
  return program;
}

}  // namespace

std::string describe(const cl::Error& error) {
  return std::string(error.what()) + " gave OpenCL error " + std::to_string(error.err());
}

Card::Card(const DeviceInfo& info, int n, const Pulse& pulse)
    : device_(device_numbered(info.number)),
      context_(device_),
      compute_units_(device_.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()) {
  share_out_memory(info, n);
  fit_kernel(info, pulse);
}

// Releasing a program waits for the driver's compiler, which a cancelled count may have left busy.
Card::~Card() {
  if (std::uncaught_exceptions() == 0) return;
  try {
    run_in_background([programs = std::move(programs_)] {});
  } catch (const std::exception&) {
    // With no thread to be had, they have been released on this one.
  }
}

void Card::share_out_memory(const DeviceInfo& info, int n) {
  const std::size_t usable =
      info.memory_bytes / 4 * 3;  // The rest is for a desktop and the driver.
  const std::size_t largest_buffer = device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  const std::size_t least = least_queue_bytes(n);
  if (usable < least || largest_buffer < least / 4) {
    throw std::invalid_argument(
        label_of(info) + " has too little memory: n = " + std::to_string(n) + " needs " +
        format_bytes(least / 3 * 4) + ", in buffers of " + format_bytes(least / 4) +
        "; pick another device, or count on the CPU");
  }
  // Four host threads keep an H100 fed. A device that is itself a CPU has better uses for its
  // cores.
  queues_ = static_cast<int>(std::min<std::size_t>(usable / least, info.is_gpu ? 4 : 2));
  // At most 2 GB, which keeps every index of a word within 32 bits.
  buffer_bytes_ = std::min({usable / queues_ / 4, largest_buffer, 2048 * kMegabyte});
}

/// Finds the largest work-group, up to the default, that the card gives the kernel, and the local
/// memory that is left beside the kernel's own.
void Card::fit_kernel(const DeviceInfo& info, const Pulse& pulse) {
  // Left alone, NVIDIA's compiler takes 128 registers, and only half as many threads then fit.
  const std::string extensions = device_.getInfo<CL_DEVICE_EXTENSIONS>();
  if (extensions.find("cl_nv_compiler_options") != std::string::npos) defaults_.register_cap = 64;

  for (; defaults_.group_size >= kernel::kMultiplyGroup; defaults_.group_size /= 2) {
    const cl::Kernel join = join_kernel(DenseShape(0, 0, {0, 0}, defaults_, 0).variant, pulse);
    const std::size_t largest_group = join.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
    if (largest_group < static_cast<std::size_t>(defaults_.group_size)) continue;
    const std::size_t all = device_.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    const std::size_t own = join.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_);
    if (all < own + kLeastLookupRoom) break;
    spare_local_bytes_ = all - own;
    defaults_.local_bytes = std::min(all, defaults_.local_bytes);
    return;
  }
  throw std::invalid_argument(label_of(info) +
                              " is too small: the kernel needs 32 KB of local memory and "
                              "work-groups of 64; pick another device, or count on the CPU");
}

DenseShape Card::shape_for(int n, int colour, std::array<int, 2> queens,
                           const Settings& settings) const {
  // The kernel's own part grows by two bytes a thread, and the driver may pad it to align the
  // table.
  const std::size_t margin = 128 + 2 * std::max(settings.group_size - defaults_.group_size, 0);
  return {n, colour, queens, settings, spare_local_bytes_ - margin};
}

Variant Card::variant_for(int n, int colour, std::array<int, 2> queens,
                          const Settings& settings) const {
  return join_for(n, colour, queens, settings) == Join::kDense
             ? shape_for(n, colour, queens, settings).variant
             : SparseShape(n, queens, settings).variant;
}

std::size_t Card::groups_for(const Variant& variant) const {
  // A compute unit of NVIDIA's has 65,536 registers. Work-groups that do not fit only wait.
  const int threads = variant.register_cap == 0 ? 1024 : 65536 / variant.register_cap;
  return compute_units_ * std::max(threads / variant.group_size, 1);
}

cl::Kernel Card::join_kernel(const Variant& variant, const Pulse& pulse) {
  const bool is_dense = variant.join == Join::kDense;
  return {program(is_dense ? kJoinSource : kSearchSource, variant.build_options(), pulse),
          is_dense ? "join" : "search"};
}

cl::Kernel Card::multiply_kernel(const Pulse& pulse) {
  return {program(kMultiplySource, "-cl-std=CL1.2", pulse), "multiply"};
}

cl::Program Card::program(const std::string& source, const std::string& options,
                          const Pulse& pulse) {
  std::unique_lock lock(mutex_);
  if (!programs_.contains(options)) {
    const auto task = std::make_shared<std::packaged_task<cl::Program()>>(
        [context = context_, source, options] { return build(context, source, options); });
    programs_.emplace(options, task->get_future());
    run_in_background([task] { (*task)(); });
  }
  const std::shared_future<cl::Program> built = programs_.at(options);
  lock.unlock();
  while (built.wait_for(kTimeBetweenPulses) != std::future_status::ready) pulse();
  return built.get();
}

double Card::busy_seconds() const {
  const std::lock_guard lock(mutex_);
  return busy_seconds_;
}

Card::Turn::Turn(Card& card, bool is_alone, const Pulse& pulse)
    : card_(card), places_(is_alone ? kPlaces : 1) {
  const auto has_room = [&] {
    return card.places_taken_ + places_ <= kPlaces && (is_alone || card.waiting_to_be_alone_ == 0);
  };
  for (;; pulse()) {
    std::unique_lock lock(card.mutex_);
    card.waiting_to_be_alone_ += is_alone ? 1 : 0;
    const bool is_free = card.turn_ended_.wait_for(lock, kTimeBetweenPulses, has_room);
    card.waiting_to_be_alone_ -= is_alone ? 1 : 0;
    if (!is_free) continue;
    if (card.places_taken_ == 0) card.since_idle_ = {};
    company_ = card.places_taken_ + 1;
    card.places_taken_ += places_;
    return;
  }
}

Card::Turn::~Turn() {
  const std::lock_guard lock(card_.mutex_);
  card_.places_taken_ -= places_;
  if (card_.places_taken_ == 0) card_.busy_seconds_ += card_.since_idle_.seconds();
  card_.turn_ended_.notify_all();
}

}  // namespace nqueens::parallel::gpu
