/* Each kernel stands between two events, which are read only when the lap ends. */
#include "checked.cuh"
#include "kernel_clock.h"

static cudaEvent_t *events;
static size_t created, recorded, bytes_moved;

static FILE *open_times() {
  const char *const path = getenv("KERNEL_TIMES");
  FILE *const file = path ? fopen(path, "w") : nullptr;
  require(file || !path, path, "cannot be written");
  return file;
}

static FILE *const times = open_times();

static void record(void *stream) {
  if (!times)
    return;
  if (recorded == created) {
    events = (cudaEvent_t *)realloc(events, (created + 1) * sizeof *events);
    require(events, "the kernel clock", "not enough memory");
    CHECKED(cudaEventCreateWithFlags(&events[created++], cudaEventDefault));
  }
  CHECKED(cudaEventRecord(events[recorded++], (cudaStream_t)stream));
}

void clock_start_kernel(void *stream) {
  record(stream);
}

void clock_stop_kernel(void *stream) {
  record(stream);
}

void clock_count_bytes(size_t bytes) {
  if (times)
    bytes_moved += bytes;
}

void clock_end_lap() {
  if (!times)
    return;
  double seconds = 0;
  for (size_t start = 0; start < recorded; start += 2) {
    float milliseconds;
    CHECKED(cudaEventSynchronize(events[start + 1]));
    CHECKED(cudaEventElapsedTime(&milliseconds, events[start], events[start + 1]));
    seconds += milliseconds / 1e3;
  }
  fprintf(times, "%.9f %zu %zu\n", seconds, recorded / 2, bytes_moved);
  recorded = bytes_moved = 0;
}
