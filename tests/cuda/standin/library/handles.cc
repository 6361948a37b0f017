/* The API's calls on devices, streams and events. */
#include "calls.hh"
#include "devices.hh"
#include "settings.hh"
#include "streams.hh"

using namespace standin;

template <class Value> static cudaError_t give(Value *result, Value value) {
  if (!result)
    return cudaErrorInvalidValue;
  *result = value;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
  return answer(__func__, [&] { return give(count, settings().devices); });
}

cudaError_t cudaGetDevice(int *device) {
  return answer(__func__, [&] { return give(device, current_device); });
}

cudaError_t cudaSetDevice(int device) {
  return answer(__func__, [&] {
    const bool is_valid = device >= 0 && device < settings().devices;
    return is_valid ? give(&current_device, device) : cudaErrorInvalidDevice;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return answer_on_device(__func__, [] {
    finish_device(current_device);
    return device(current_device).sticky_error;
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return answer_on_device(__func__, [&] {
    return give(stream, create_stream(current_device, !(flags & cudaStreamNonBlocking)));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return answer_on_stream(__func__, stream, finish);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return answer_on_stream(__func__, stream, [&](cudaStream_t waiter) {
    if (!exists(event))
      return cudaErrorInvalidResourceHandle;
    await(waiter, event->mark);
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return answer_on_device(__func__, [&] {
    return give(event, create_event(current_device, !(flags & cudaEventDisableTiming)));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return answer_on_stream(__func__, stream, [&](cudaStream_t recorded) {
    const bool is_valid = exists(event) && event->device == recorded->device;
    return is_valid ? give(&event->mark, mark_end(recorded)) : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return answer_on_device(__func__, [&] {
    if (!exists(event))
      return cudaErrorInvalidResourceHandle;
    reach(event->mark);
    return device(event->device).sticky_error;
  });
}

/* Each step of the stream counts as a millisecond, which a test can foresee. */
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return answer_on_device(__func__, [&] {
    for (cudaEvent_t event : {start, stop})
      if (!exists(event) || !event->is_timed || !event->mark.stream)
        return cudaErrorInvalidResourceHandle;
    if (start->mark.stream != stop->mark.stream)
      return cudaErrorInvalidResourceHandle;
    if (!is_reached(start->mark) || !is_reached(stop->mark))
      return cudaErrorNotReady;
    return give(milliseconds, (float)stop->mark.steps - (float)start->mark.steps);
  });
}
