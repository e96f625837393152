#include <cudaTypedefs.h>

#include "kernels/cuda/runtime.cuh"
#include "kernels/gpus.hpp"

namespace inandout {
namespace cuda {
namespace {

/// It is compiled for the same cards as every other kernel of the library.
__global__ __launch_bounds__(1) void kernel_probe() {}

int driver_version() {
  int version = 0;
  ignore(cudaDriverGetVersion(&version));
  return version;
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

/// Null where the runtime has no driver to ask.
template <class Function>
Function driver_function(const char* name) {
  void* function = nullptr;
  ignore(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
  return reinterpret_cast<Function>(function);
}

/// A thread that has not used CUDA counts as being on GPU 0, yet selecting that GPU would claim it and some
/// of its memory. So what is put back is the driver's context, which may be none.
struct Contexts {
  PFN_cuCtxGetCurrent_v4000 get = driver_function<PFN_cuCtxGetCurrent_v4000>("cuCtxGetCurrent");
  PFN_cuCtxSetCurrent_v4000 set = driver_function<PFN_cuCtxSetCurrent_v4000>("cuCtxSetCurrent");
};

const Contexts& contexts() {
  static const Contexts functions;
  return functions;
}

}  // namespace

std::string explain(cudaError_t status) {
  const std::string cause = cudaGetErrorString(status);
  switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorUnsupportedPtxVersion:
      return "the NVIDIA driver supports CUDA " + version_text(driver_version()) +
             ", but this build is for " + version_text(CUDART_VERSION) + "; update the driver";
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return cause + "; restart the machine, or install the NVIDIA driver again";
    case cudaErrorDevicesUnavailable:
      return "it is busy or reserved for another process; wait for that, which nvidia-smi lists, or use "
             "another "
             "device";
    case cudaErrorMemoryAllocation:
      return std::string("it is out of memory; ") + memory_remedy;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction: {
      const int capability = card_of(current_device()).capability;
      return "the program has no kernel for compute capability " +
             version_text(capability / 10 * 1000 + capability % 10 * 10) +
             (capability < 75 ? ", and 7.5 is the least; use another device"
                              : "; build it with CUDAARCHS=" + std::to_string(capability));
    }
    case cudaErrorInitializationError:
      return cause + "; a forked process cannot use CUDA once its parent has, so spawn it instead";
    case cudaErrorLaunchTimeout:
    case cudaErrorLaunchFailure:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorAssert:
    case cudaErrorECCUncorrectable:
      return cause + "; the GPU is lost to this process, so start a new one or use the CPU";
    default:
      return cause + "; check the GPU with nvidia-smi, or use the CPU";
  }
}

}  // namespace cuda

bool has_faulty_driver() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  cuda::ignore(status);
  // With no driver at all, the runtime reports one that is too old.
  return status != cudaSuccess && status != cudaErrorNoDevice && status != cudaErrorStubLibrary &&
         cuda::driver_version() != 0;
}

int cuda_device_count(std::string& why_none) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  cuda::ignore(status);
  why_none = has_faulty_driver() ? cuda::explain(status) : "no NVIDIA GPU was found";
  return 0;
}

std::string gpu_name(int device) {
  cudaDeviceProp properties{};
  // A message about a faulty card needs its name too.
  cuda::ignore(cudaGetDeviceProperties(&properties, device));
  return "cuda:" + std::to_string(device) + " (" + properties.name + ")";
}

Card card_of(int device) {
  const auto reported = [device](cudaDeviceAttr which) {
    int value = 0;
    cuda::ignore(cudaDeviceGetAttribute(&value, which, device));
    return value;
  };
  // Clocks are in kilohertz, and the memory's bus moves its width in bits twice a cycle.
  return {10 * reported(cudaDevAttrComputeCapabilityMajor) + reported(cudaDevAttrComputeCapabilityMinor),
          reported(cudaDevAttrMultiProcessorCount), 1e3 * reported(cudaDevAttrClockRate),
          reported(cudaDevAttrSingleToDoublePrecisionPerfRatio),
          2e3 * reported(cudaDevAttrMemoryClockRate) * reported(cudaDevAttrGlobalMemoryBusWidth) / 8};
}

void require_usable(int device, std::size_t bytes) {
  const GpuScope scope(device);
  cuda::require_kernel(cuda::kernel_probe);
  if (cuda::free_bytes() < bytes) cuda::refuse_allocation(bytes);
}

GpuScope::GpuScope(int device) {
  cuda::ignore(cudaGetDevice(&device_));
  if (CUcontext context = nullptr;
      cuda::contexts().get != nullptr && cuda::contexts().get(&context) == CUDA_SUCCESS)
    context_ = context;
  const cudaError_t status = cudaSetDevice(device);
  if (status != cudaSuccess) restore();
  cuda::check(status, "selecting the GPU");
}

GpuScope::~GpuScope() { restore(); }

void GpuScope::restore() const {
  const auto set = cuda::contexts().set;
  if (set == nullptr || set(static_cast<CUcontext>(context_)) != CUDA_SUCCESS)
    cuda::ignore(cudaSetDevice(device_));
}

}  // namespace inandout
