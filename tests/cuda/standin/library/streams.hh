/* Work that waits on streams. Unless STANDIN_ORDER says otherwise it runs as late as CUDA's rules
 * allow, which shows up a program that counts on more than they promise. */
#ifndef STANDIN_STREAMS_HH
#define STANDIN_STREAMS_HH

#include <standin/api.cuh>

#include <deque>
#include <functional>

namespace standin {

/* Is reached once the stream has done that many steps. */
struct Mark {
  cudaStream_t stream;
  size_t steps;
};

/* Some work, or else a wait for a mark. */
struct Step {
  std::function<void()> work;
  Mark awaited;
};

} // namespace standin

struct CUstream_st {
  int device;
  bool is_blocking; /* takes turns with the default stream */
  size_t steps_done;
  std::deque<standin::Step> steps;
};

struct CUevent_st {
  int device;
  bool is_timed;
  standin::Mark mark;
};

namespace standin {

cudaStream_t create_stream(int device, bool is_blocking);
cudaStream_t default_stream(int device);
cudaEvent_t create_event(int device, bool is_timed);
bool exists(cudaStream_t stream);
bool exists(cudaEvent_t event);

void enqueue(cudaStream_t stream, std::function<void()> work);
void await(cudaStream_t stream, Mark mark);
/* Comes after all that the stream has been given. */
Mark mark_end(cudaStream_t stream);

bool is_reached(Mark mark);
void reach(Mark mark);
void finish_device(int device);
/* Runs what STANDIN_ORDER wants to run although nothing needs it yet. */
void run_ahead();

} // namespace standin

#endif
