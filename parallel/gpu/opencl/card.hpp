// One OpenCL device, and what all the host threads that feed it share: its context, its limits, the
// programs built for it, and the turns that they take.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <string>

#include "core/split/lists/lattice.hpp"
#include "parallel/gpu/devices.hpp"
#include "parallel/gpu/plan/settings.hpp"
#include "parallel/machine/stopwatch.hpp"

namespace nqueens::parallel::gpu {

using core::split::Pulse;

class Card {
 public:
  /// Sizes itself for boards of this size. Throws std::invalid_argument if it is too small for
  /// them.
  Card(const DeviceInfo& info, int n, const Pulse& pulse);
  ~Card();

  const cl::Device& device() const { return device_; }
  const cl::Context& context() const { return context_; }

  /// The host threads that feed it. Each has a queue and buffers of its own.
  int queues() const { return queues_; }

  /// What each of a queue's four large buffers should stay within.
  std::size_t buffer_bytes() const { return buffer_bytes_; }

  const Settings& default_settings() const { return defaults_; }
  DenseShape shape_for(int n, int colour, std::array<int, 2> queens,
                       const Settings& settings) const;
  Variant variant_for(int n, int colour, std::array<int, 2> queens, const Settings& settings) const;

  /// How many work-groups of this variant fill the card.
  std::size_t groups_for(const Variant& variant) const;

  /// A new kernel object, from a program that is built only once.
  cl::Kernel join_kernel(const Variant& variant, const Pulse& pulse);
  cl::Kernel multiply_kernel(const Pulse& pulse);

  /// For how long some thread has had a turn.
  double busy_seconds() const;

  /// The right to have one launch on the card. Two may be there at once, so that one starts as the
  /// other drains; with more, a launch's time on the host's clock would say little about it.
  class Turn {
   public:
    /// A launch that is timed to compare settings has the card alone.
    Turn(Card& card, bool is_alone, const Pulse& pulse);
    ~Turn();
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

    /// The launches that were on the card when this one started, itself included.
    int company() const { return company_; }

   private:
    Card& card_;
    int places_;
    int company_;
  };

 private:
  void share_out_memory(const DeviceInfo& info, int n);
  void fit_kernel(const DeviceInfo& info, const Pulse& pulse);
  cl::Program program(const std::string& source, const std::string& options, const Pulse& pulse);

  cl::Device device_;
  cl::Context context_;
  std::size_t compute_units_;
  int queues_ = 0;
  std::size_t buffer_bytes_ = 0;
  std::size_t spare_local_bytes_ = 0;  // beside the kernel's own, at the default group size
  Settings defaults_;

  mutable std::mutex mutex_;                                         // Guards all below.
  std::map<std::string, std::shared_future<cl::Program>> programs_;  // by their options
  std::condition_variable turn_ended_;
  int places_taken_ = 0;
  int waiting_to_be_alone_ = 0;
  Stopwatch since_idle_;
  double busy_seconds_ = 0;
};

/// Throws std::runtime_error in a forked child, if its parent had started the drivers.
cl::Device device_numbered(int number);

/// Waits for a driver's call that cannot be interrupted on a thread of its own, which a cancelled
/// count can leave behind. The process waits for such threads before it unloads the driver.
void run_in_background(std::function<void()> call);

/// As in "clFinish gave OpenCL error -5".
std::string describe(const cl::Error& error);

}  // namespace nqueens::parallel::gpu
