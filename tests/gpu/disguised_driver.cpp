// Loaded with LD_PRELOAD, it makes every real device a GPU, and lists each driver twice, so that
// device 1 is device 0 again on a machine that has one. DISGUISE says what they tell of themselves:
//
//   uuid, pci, amd  that they are one card, by that query
//   old             that the first has only OpenCL C 1.1
//   small           that the first has 32 MB of memory
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

bool is_disguise(std::string_view name) { return std::getenv("DISGUISE") == name; }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (count != nullptr) *count = 2;
  for (cl_uint i = 0; i < room; ++i) REAL(clGetPlatformIDs)(1, platforms + i, nullptr);
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void* value,
                       size_t* size_used) {
  if (what == 0x106A || what == 0x410F || what == 0x4037) {
    std::memset(value, 7, size);
    const char* const query = what == 0x106A ? "uuid" : what == 0x410F ? "pci" : "amd";
    return is_disguise(query) ? CL_SUCCESS : CL_INVALID_VALUE;
  }
  const cl_int status = REAL(clGetDeviceInfo)(device, what, size, value, size_used);
  if (value == nullptr) return status;
  static bool is_first = true;
  if (what == CL_DEVICE_TYPE) *static_cast<cl_ulong*>(value) = CL_DEVICE_TYPE_GPU;
  if (what == CL_DEVICE_OPENCL_C_VERSION && is_disguise("old") && std::exchange(is_first, false)) {
    std::strncpy(static_cast<char*>(value), "OpenCL C 1.1", size);
  }
  if (what == CL_DEVICE_GLOBAL_MEM_SIZE && is_disguise("small") && std::exchange(is_first, false)) {
    *static_cast<cl_ulong*>(value) = 32 << 20;
  }
  return status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
