// Loaded with LD_PRELOAD, it gives one real device the fault that FAULT names:
//
//   gpu       it claims to be a GPU       die       its launches give an error
//   cpu       every device denies it      skip      its launches end without having run
//   small     it has 32 MB of memory      miscount  the sums that it sends back are too large
//
// Two more faults spare the dense join: under `skip-search` the sparse join's launches do not run,
// and under `blind` it sees no free column beyond a query's first.
//
// FAULT_DEVICE is its name. If FAULT_AFTER names a checkpoint, the faults on the right wait until
// that has a unit, and so get past the checks before the count.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <string>

#include "parallel/gpu/kernel/records.h"

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

std::string setting(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool has_fault(cl_device_id device, const std::string& fault) {
  std::array<char, 256> name{};
  REAL(clGetDeviceInfo)(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
  return setting("FAULT") == fault &&
         std::string(name.data()).find(setting("FAULT_DEVICE")) != std::string::npos;
}

bool has_fault_by_now(cl_command_queue queue, const std::string& fault) {
  cl_device_id device = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  if (!has_fault(device, fault)) return false;
  std::ifstream checkpoint(setting("FAULT_AFTER"));
  for (std::string line; std::getline(checkpoint, line);) {
    if (line.starts_with("unit ")) return true;
  }
  return setting("FAULT_AFTER").empty();
}

bool is_search(cl_kernel kernel) {
  std::array<char, 256> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  return std::string(name.data()) == "search";
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void* value,
                       size_t* size_used) {
  const cl_int status = REAL(clGetDeviceInfo)(device, what, size, value, size_used);
  if (value == nullptr) return status;
  auto* const number = static_cast<cl_ulong*>(value);
  if (what == CL_DEVICE_TYPE && has_fault(device, "gpu")) *number = CL_DEVICE_TYPE_GPU;
  if (what == CL_DEVICE_TYPE && setting("FAULT") == "cpu") *number = CL_DEVICE_TYPE_CPU;
  if (what == CL_DEVICE_GLOBAL_MEM_SIZE && has_fault(device, "small")) *number = 32 << 20;
  return status;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  using nqueens::parallel::gpu::kernel::SlotRules;
  if (setting("FAULT") != "blind" || !is_search(kernel) || size != sizeof(SlotRules)) {
    return REAL(clSetKernelArg)(kernel, index, size, value);
  }
  SlotRules rules = *static_cast<const SlotRules*>(value);
  rules.ruled_out = ~0U;
  return REAL(clSetKernelArg)(kernel, index, size, &rules);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* threads, const size_t* group,
                              cl_uint waits, const cl_event* awaited, cl_event* done) {
  if (has_fault_by_now(queue, "die")) return CL_OUT_OF_RESOURCES;
  if (has_fault_by_now(queue, "skip") || (setting("FAULT") == "skip-search" && is_search(kernel))) {
    return clEnqueueMarkerWithWaitList(queue, waits, awaited, done);
  }
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, threads, group, waits,
                                      awaited, done);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void* copy, cl_uint waits, const cl_event* awaited,
                           cl_event* done) {
  const cl_int status =
      REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, copy, waits, awaited, done);
  if (size != sizeof(nqueens::parallel::gpu::kernel::Report) &&
      has_fault_by_now(queue, "miscount")) {
    constexpr size_t kNumbersInASlice = 3;  // The first is a sum.
    auto* const numbers = static_cast<cl_ulong*>(copy);
    for (size_t i = 0; i < size / sizeof(cl_ulong); i += kNumbersInASlice) ++numbers[i];
  }
  return status;
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
