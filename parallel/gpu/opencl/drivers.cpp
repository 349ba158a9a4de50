// Asks the OpenCL drivers for their devices, and keeps them from harming the program around us.
//
// A driver is a large guest in the process. When it is first asked anything it starts threads,
// which a forked child lacks, and it may install signal handlers over the program's own. Its
// compiler cannot be interrupted, and must not be running when the process exits.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <list>
#include <stdexcept>
#include <utility>

#include "parallel/gpu/opencl/card.hpp"
#include "parallel/machine/threads.hpp"

namespace nqueens::parallel::gpu {
namespace {

/// The process in which the drivers were started, or 0.
std::atomic<pid_t> drivers_process = 0;

void require_own_drivers() {
  pid_t owner = 0;
  if (drivers_process.compare_exchange_strong(owner, getpid()) || owner == getpid()) return;
  throw std::runtime_error(
      "OpenCL's drivers were started before this process was forked, and do not work in it; start "
      "it afresh, as Python's multiprocessing does with the \"spawn\" method");
}

/// Puts back the signal handlers that have been replaced while it lived.
class SignalsKept {
 public:
  SignalsKept() {
    for (int number = 1; number < NSIG; ++number) sigaction(number, nullptr, &before_[number]);
  }
  ~SignalsKept() {
    for (int number = 1; number < NSIG; ++number) {
      struct sigaction now {};
      sigaction(number, nullptr, &now);
      if (now.sa_handler != before_[number].sa_handler)
        sigaction(number, &before_[number], nullptr);
    }
  }

 private:
  std::array<struct sigaction, NSIG> before_{};
};

/// Drivers pad their names with blanks, and a checkpoint's line holds only printable ASCII.
std::string printable(std::string name) {
  std::erase_if(name, [](char character) { return character < ' ' || character > '~'; });
  name.erase(name.find_last_not_of(' ') + 1);
  return name.erase(0, name.find_first_not_of(' '));
}

/// A property that belongs to an extension, so that the driver may not know it. It is zeros then.
template <class Value>
Value optional_property(const cl::Device& device, cl_device_info name) {
  Value value{};
  const cl_int status = clGetDeviceInfo(device(), name, sizeof value, &value, nullptr);
  return status == CL_SUCCESS ? value : Value{};
}

/// As in "0:65:0:0", or empty if they are all zeros.
std::string joined(std::span<const cl_uint> numbers) {
  if (std::ranges::count(numbers, 0U) == std::ssize(numbers)) return "";
  std::string text;
  for (const cl_uint number : numbers) text += ':' + std::to_string(number);
  return text.substr(1);
}

/// The domain, bus, device and function, by Khronos's query or else AMD's, which has no domain.
std::string pci_address(const cl::Device& device) {
  constexpr cl_device_info kKhronosQuery = 0x410F;
  constexpr cl_device_info kAmdQuery = 0x4037;
  std::string address = joined(optional_property<std::array<cl_uint, 4>>(device, kKhronosQuery));
  if (!address.empty()) return address;
  const auto amd = optional_property<std::array<cl_uchar, 24>>(device, kAmdQuery);
  return joined(std::array<cl_uint, 4>{0, amd[21], amd[22], amd[23]});
}

std::string what_it_lacks(const cl::Device& device) {
  const std::string language = printable(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>());
  if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1")) {
    return "its driver has " + language.substr(0, 12) + ", and the kernel needs 1.2";
  }
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == 0) return "its driver has no compiler";
  return device.getInfo<CL_DEVICE_AVAILABLE>() == 0 ? "its driver says that it is unavailable" : "";
}

Listing listing_of(const cl::Device& device, int number, int platform) {
  constexpr cl_device_info kUuidQuery = 0x106A;
  return {{.number = number,
           .name = printable(device.getInfo<CL_DEVICE_NAME>()),
           .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
           .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0},
          platform,
          joined(optional_property<std::array<cl_uint, 4>>(device, kUuidQuery)),
          pci_address(device),
          optional_property<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
          what_it_lacks(device)};
}

struct Census {
  std::vector<Listing> listings;
  std::vector<cl_device_id> devices;
};

/// A driver that fails to list its devices has none, so that it cannot stand in the others' way.
Census take_census() {
  const SignalsKept signals;
  Census census;
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return census;
  }
  for (int platform = 0; platform < std::ssize(platforms); ++platform) {
    try {
      std::vector<cl::Device> devices;
      platforms[platform].getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (const cl::Device& device : devices) {
        census.listings.push_back(listing_of(device, std::ssize(census.devices), platform));
        census.devices.push_back(device());
      }
    } catch (const cl::Error&) {
      continue;
    }
  }
  return census;
}

/// Taken once: some drivers' first call is not safe from two threads, and a forked child can then
/// still list the devices.
const Census& census() {
  static std::atomic<bool> is_taken = false;
  if (!is_taken) require_own_drivers();
  static const Census census = take_census();
  is_taken = true;
  return census;
}

std::mutex background_mutex;
// Never destroyed, since that would make a forked child wait for threads that it does not have.
auto* const in_background = new std::list<std::future<void>>;

// A driver's compiler makes statics as it runs, which exit() destroys before any older static of
// ours could wait for it. But exit() begins with its own thread's variables, so the thread that
// loads the library, nearly always the main one, is given one that waits.
[[maybe_unused]] const bool kExitWaits = [] {
  thread_local const struct Waiter {
    ~Waiter() {
      if (drivers_process != getpid()) return;
      const std::lock_guard lock(background_mutex);
      in_background->clear();
    }
  } waiter;
  return true;
}();

}  // namespace

bool has_opencl() { return true; }

std::vector<Listing> survey_devices() { return census().listings; }

Installation inspect_installation() {
  Installation found;
  // The containers that NVIDIA's runtime starts have this library on their search path.
  if (void* const driver = dlopen("libnvidia-opencl.so.1", RTLD_LAZY | RTLD_NODELETE)) {
    found.has_nvidia_driver = true;
    dlclose(driver);
  }
  Dl_info loader{};
  if (dladdr(dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &loader) != 0)
    found.loader = loader.dli_fname;
  if (const char* const vendors = std::getenv("OCL_ICD_VENDORS")) found.chosen_vendors = vendors;
  return found;
}

cl::Device device_numbered(int number) {
  require_own_drivers();
  return cl::Device(census().devices.at(number), /*retainObject=*/true);
}

void run_in_background(std::function<void()> call) {
  const std::lock_guard lock(background_mutex);
  in_background->remove_if([](const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  // The call is destroyed at once, so that it holds none of the driver's objects until exit.
  in_background->push_back(
      start_thread([own = std::move(call)]() mutable { std::exchange(own, {})(); }));
}

}  // namespace nqueens::parallel::gpu
