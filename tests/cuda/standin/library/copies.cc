/* The API's calls on memory. */
#include "calls.hh"
#include "devices.hh"
#include "memory.hh"
#include "settings.hh"
#include "streams.hh"

#include <cstring>
#include <vector>

using namespace standin;

static cudaError_t allocate_on(int owner, void **memory, size_t size) {
  *memory = size ? allocate(owner, size) : nullptr;
  return *memory || !size ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaMalloc(void **memory, size_t size) {
  return answer_on_device(__func__, [&] {
    device(current_device).allocations++;
    return allocate_on(current_device, memory, size);
  });
}

cudaError_t cudaMallocHost(void **memory, size_t size) {
  return answer_on_device(__func__, [&] { return allocate_on(pinned, memory, size); });
}

static cudaError_t free_memory(const void *memory, bool is_pinned) {
  if (!memory)
    return cudaSuccess;
  Allocation *const found = allocation_near(memory);
  if (!found || found->bytes.start != memory || (found->device == pinned) != is_pinned)
    return cudaErrorInvalidValue;
  const int owner = is_pinned ? current_device : found->device;
  finish_device(owner);
  release(*found);
  return device(owner).sticky_error;
}

cudaError_t cudaFree(void *memory) {
  return answer_on_device(__func__, [&] { return free_memory(memory, false); });
}

cudaError_t cudaFreeHost(void *memory) {
  return answer_on_device(__func__, [&] { return free_memory(memory, true); });
}

/* CUDA would reach another device's memory through the host, but Weft never means that. */
static bool is_valid(const void *memory, size_t size, bool is_on_device, cudaStream_t stream) {
  const Allocation *const found = allocation_near(memory);
  if (!found)
    return memory && !is_on_device;
  if (found->device != pinned && found->device != stream->device)
    stop("a stream of device %d is given memory of device %d", stream->device, found->device);
  return found->bytes.holds(memory, size) && (found->device != pinned) == is_on_device;
}

template <class Memory> static Memory *opened(Memory *memory) {
  if (Allocation *const found = allocation_near(memory))
    open(*found);
  return memory;
}

/* Ordinary memory is read before the call returns, though the device may get it much later. */
static void enqueue_staged(void *to, const char *from, size_t size, cudaStream_t stream) {
  enqueue(stream, [to, staged = std::vector(from, from + size)] {
    memcpy(opened(to), staged.data(), staged.size());
  });
}

static cudaError_t copy(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                        cudaStream_t stream) {
  const bool is_upload = kind == cudaMemcpyHostToDevice;
  const bool is_download = kind == cudaMemcpyDeviceToHost;
  if (size == 0)
    return cudaSuccess;
  if (!is_valid(to, size, !is_download, stream) || !is_valid(from, size, !is_upload, stream))
    return cudaErrorInvalidValue;
  device(stream->device).bytes_in += is_upload ? size : 0;
  device(stream->device).bytes_out += is_download ? size : 0;
  if (allocation_near(from))
    enqueue(stream, [=] { memcpy(opened(to), opened(from), size); });
  else
    enqueue_staged(to, (const char *)from, size, stream);
  return allocation_near(to) ? cudaSuccess : finish(stream);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return answer_on_stream(__func__, stream,
                          [&](cudaStream_t chosen) { return copy(to, from, size, kind, chosen); });
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
  return answer_on_stream(__func__, nullptr, [&](cudaStream_t stream) {
    const cudaError_t error = copy(to, from, size, kind, stream);
    const bool waits = kind != cudaMemcpyDeviceToDevice && allocation_near(from);
    return error || !waits ? error : finish(stream);
  });
}

static cudaError_t fill(const char *function, void *memory, int byte, size_t size,
                        cudaStream_t stream) {
  return answer_on_stream(function, stream, [&](cudaStream_t chosen) {
    if (size == 0)
      return cudaSuccess;
    if (!is_valid(memory, size, true, chosen))
      return cudaErrorInvalidValue;
    enqueue(chosen, [=] { memset(opened(memory), byte, size); });
    return cudaSuccess;
  });
}

cudaError_t cudaMemsetAsync(void *memory, int byte, size_t size, cudaStream_t stream) {
  return fill(__func__, memory, byte, size, stream);
}

cudaError_t cudaMemset(void *memory, int byte, size_t size) {
  return fill(__func__, memory, byte, size, nullptr);
}
