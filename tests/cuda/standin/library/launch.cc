/* The API's call that launches a kernel. */
#include "calls.hh"
#include "devices.hh"
#include "grid.hh"
#include "settings.hh"
#include "streams.hh"

#include <cstring>
#include <memory>
#include <unistd.h>
#include <vector>

namespace standin {

constexpr size_t argument_limit = 4096, dynamic_limit = 48 << 10;

namespace {
struct Arguments {
  alignas(256) char bytes[argument_limit];
  std::vector<void *> each;
};
} // namespace

/* Null if they are too large. */
static std::shared_ptr<Arguments> copy_arguments(const Parameter *parameter, void **given) {
  auto copy = std::make_shared<Arguments>();
  for (size_t offset = 0; parameter->size; offset += parameter++->size) {
    offset += -offset % parameter->alignment;
    if (offset + parameter->size > argument_limit)
      return nullptr;
    copy->each.push_back(memcpy(copy->bytes + offset, *given++, parameter->size));
  }
  return copy;
}

static bool fits(dim3 size, dim3 most) {
  return size.x && size.y && size.z && size.x <= most.x && size.y <= most.y && size.z <= most.z;
}

static bool is_valid(dim3 grid, dim3 block) {
  return fits(grid, {0x7fffffff, 65535, 65535}) && fits(block, {1024, 1024, 64}) &&
         block.x * block.y * block.z <= thread_limit;
}

/* The pattern has no short period, or a program with two kernels would run each in one way only.
 * It starts in reverse, since forward is the order that hides most. */
static bool is_reversed(size_t launches_before) {
  if (settings().threads == Threads::alternate)
    return !__builtin_parityll(launches_before);
  return settings().threads == Threads::reverse;
}

static void enqueue_grid(cudaStream_t stream, Grid grid, const std::shared_ptr<Arguments> &copy) {
  Device &owner = device(stream->device);
  grid.is_reversed = is_reversed(owner.kernels++);
  owner.launchers.insert(gettid());
  if (const cudaError_t error = planned_error("kernel"))
    enqueue(stream, [&owner, error] { owner.sticky_error = error; });
  else
    enqueue(stream, [grid, copy] { run_grid(grid, copy->each.data()); });
}

cudaError_t launch(const Kernel &kernel, dim3 grid, dim3 block, void **arguments,
                   size_t dynamic_bytes, cudaStream_t stream) {
  return answer_on_stream("cudaLaunchKernel", stream, [&](cudaStream_t chosen) {
    if (chosen->device != current_device)
      return cudaErrorInvalidResourceHandle;
    if (!is_valid(grid, block))
      return cudaErrorInvalidConfiguration;
    const auto copy = copy_arguments(kernel.parameters, arguments);
    if (!copy || dynamic_bytes > dynamic_limit)
      return cudaErrorInvalidValue;
    enqueue_grid(chosen, {kernel, grid, block, current_device, false}, copy);
    return cudaSuccess;
  });
}

} // namespace standin
