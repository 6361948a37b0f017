#include "calls.hh"

#include "devices.hh"
#include "faults.hh"
#include "memory.hh"
#include "settings.hh"
#include "streams.hh"

#include <cerrno>
#include <mutex>

namespace standin {

thread_local int current_device;
static thread_local cudaError_t last_error;
static std::mutex lock;

static cudaError_t starting_error() {
  if (!settings().has_driver)
    return cudaErrorInsufficientDriver;
  if (settings().devices == 0)
    return cudaErrorNoDevice;
  return is_forked() ? cudaErrorInitializationError : cudaSuccess;
}

static cudaError_t answer_locked(const char *function, const std::function<cudaError_t()> &body) {
  const std::lock_guard guard(lock);
  explain_faults();
  const cudaError_t planned = planned_error(function), error = planned ? planned : body();
  run_ahead();
  close_devices();
  return error;
}

cudaError_t answer(const char *function, const std::function<cudaError_t()> &body) {
  const int callers_errno = errno;
  cudaError_t error = starting_error();
  if (!error)
    error = answer_locked(function, body);
  if (error)
    last_error = error;
  errno = callers_errno;
  return error;
}

cudaError_t answer_on_device(const char *function, const std::function<cudaError_t()> &body) {
  return answer(function, [&] {
    const cudaError_t sticky = device(current_device).sticky_error;
    return sticky ? sticky : body();
  });
}

cudaError_t answer_on_stream(const char *function, cudaStream_t stream,
                             const std::function<cudaError_t(cudaStream_t)> &body) {
  return answer_on_device(function, [&] {
    if (!stream)
      return body(default_stream(current_device));
    return exists(stream) ? body(stream) : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t finish(cudaStream_t stream) {
  reach(mark_end(stream));
  return device(stream->device).sticky_error;
}

} // namespace standin

using namespace standin;

cudaError_t cudaPeekAtLastError() {
  return last_error;
}

/* Clearing does not help against a sticky error: the next call finds it again. */
cudaError_t cudaGetLastError() {
  const cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}

const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
  case cudaSuccess:
    return "no error";
  case cudaErrorInvalidValue:
    return "invalid argument";
  case cudaErrorMemoryAllocation:
    return "out of memory";
  case cudaErrorInitializationError:
    return "initialization error";
  case cudaErrorInvalidConfiguration:
    return "invalid configuration argument";
  case cudaErrorInsufficientDriver:
    return "CUDA driver version is insufficient for CUDA runtime version";
  case cudaErrorNoDevice:
    return "no CUDA-capable device is detected";
  case cudaErrorInvalidDevice:
    return "invalid device ordinal";
  case cudaErrorNoKernelImageForDevice:
    return "no kernel image is available for execution on the device";
  case cudaErrorInvalidResourceHandle:
    return "invalid resource handle";
  case cudaErrorNotReady:
    return "device not ready";
  case cudaErrorLaunchOutOfResources:
    return "too many resources requested for launch";
  case cudaErrorLaunchFailure:
    return "unspecified launch failure";
  case cudaErrorUnknown:
    return "unknown error";
  }
  return "unrecognized error code";
}
