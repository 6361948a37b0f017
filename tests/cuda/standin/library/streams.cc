#include "streams.hh"

#include "devices.hh"
#include "settings.hh"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace standin {

namespace {
struct Handles {
  std::vector<cudaStream_t> streams;
  std::vector<cudaEvent_t> events;
  cudaStream_t defaults[device_limit];
};
} // namespace

static Handles &handles() {
  static Handles &all = *new Handles();
  return all;
}

cudaStream_t create_stream(int device, bool is_blocking) {
  return handles().streams.emplace_back(new CUstream_st{device, is_blocking, 0, {}});
}

cudaStream_t default_stream(int device) {
  cudaStream_t &stream = handles().defaults[device];
  if (!stream)
    stream = create_stream(device, true);
  return stream;
}

cudaEvent_t create_event(int device, bool is_timed) {
  return handles().events.emplace_back(new CUevent_st{device, is_timed, {}});
}

bool exists(cudaStream_t stream) {
  return std::count(handles().streams.begin(), handles().streams.end(), stream);
}

bool exists(cudaEvent_t event) {
  return std::count(handles().events.begin(), handles().events.end(), event);
}

bool is_reached(Mark mark) {
  return !mark.stream || mark.stream->steps_done >= mark.steps;
}

static Mark end_of(cudaStream_t stream) {
  return {stream, stream->steps_done + stream->steps.size()};
}

void await(cudaStream_t stream, Mark mark) {
  if (!is_reached(mark))
    stream->steps.push_back({nullptr, mark});
}

static void take_turn(cudaStream_t stream) {
  if (!stream->is_blocking)
    return;
  CUstream_st *const usual = default_stream(stream->device);
  for (cudaStream_t other : handles().streams)
    if (other->device == stream->device && other->is_blocking &&
        (stream == usual) != (other == usual))
      await(stream, end_of(other));
}

Mark mark_end(cudaStream_t stream) {
  take_turn(stream);
  return end_of(stream);
}

void enqueue(cudaStream_t stream, std::function<void()> work) {
  take_turn(stream);
  device(stream->device).streams.insert(stream);
  stream->steps.push_back({std::move(work), {}});
}

static void take_step(cudaStream_t stream) {
  const Step &step = stream->steps.front();
  if (step.work && !device(stream->device).sticky_error)
    step.work();
  stream->steps.pop_front();
  stream->steps_done++;
}

static unsigned random_below(size_t limit) {
  static unsigned state = settings().seed;
  return rand_r(&state) % limit;
}

/* False if no stream can go on. */
static bool take_any_step() {
  std::vector<cudaStream_t> ready;
  for (cudaStream_t stream : handles().streams)
    if (!stream->steps.empty() && is_reached(stream->steps.front().awaited))
      ready.push_back(stream);
  if (!ready.empty())
    take_step(ready[random_below(ready.size())]);
  return !ready.empty();
}

void reach(Mark mark) {
  while (!is_reached(mark))
    if (settings().order == Order::random) {
      take_any_step();
    } else {
      reach(mark.stream->steps.front().awaited);
      take_step(mark.stream);
    }
}

/* Later streams tend to consume what earlier ones produce, so they go first. */
void finish_device(int device) {
  const std::vector<cudaStream_t> &streams = handles().streams;
  for (auto each = streams.rbegin(); each != streams.rend(); ++each)
    if ((*each)->device == device)
      reach(end_of(*each));
}

void run_ahead() {
  const Order order = settings().order;
  while (order == Order::eager || (order == Order::random && random_below(3) == 0))
    if (!take_any_step())
      return;
}

} // namespace standin
