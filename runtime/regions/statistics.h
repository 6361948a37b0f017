/* Counts for WEFT_STATS=1 to print at exit. The first of each goes to the journal. */
#ifndef WEFT_RUNTIME_STATISTICS_H
#define WEFT_RUNTIME_STATISTICS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <weft/switches.h>

struct weft_region;

#define WEFT_NO_MEMORY "not enough memory" /* as the reason for a fallback */

struct weft_gpu_counts {
  unsigned long long kernels, bytes_in, bytes_out;
};

enum weft_counter {
  WEFT_RUNS,
  WEFT_FALLBACKS,
  WEFT_SHARED_OUTPUTS,
  WEFT_OFFLOADS,
  WEFT_REFUSALS,
  WEFT_GPU_KERNELS,
  WEFT_GPU_BYTES_IN,
  WEFT_GPU_BYTES_OUT,
  WEFT_COUNTERS
};

struct weft_count {
  atomic_ullong value;
  _Atomic(char *) reason;  /* of the first fallback, or the first refusal */
  unsigned long long told; /* to rank 0, by another rank */
};

/* What libweft knows of a region that has been reached. */
struct weft_tally {
  const struct weft_region *region; /* which may have been unloaded since */
  const char *name, *file;
  int line;
  char key[WEFT_KEY_SIZE];
  bool switched_off;
  struct weft_count counts[WEFT_COUNTERS];
  _Atomic(struct weft_tally *) next;
  struct weft_tally *twin; /* equal regions of several files are linked as one function */
};

/* The tally of the region at this place, made on the first call; NULL if there is no memory for it.
 */
struct weft_tally *weft_tally(struct weft_region *region, const char *file, int line);

void weft_count_run(struct weft_tally *tally);
void weft_count_fallback(struct weft_tally *tally, const char *reason);
/* What was counted as a run has fallen back after all. */
void weft_take_back_run(struct weft_tally *tally, const char *reason);

/* Of a network: several of its processes print on stdout. */
void weft_count_shared_output(struct weft_tally *tally);

/* Of a region with kernels: it ran on GPUs, or `reason` sent it to the cores. */
void weft_count_offload(struct weft_tally *tally, struct weft_gpu_counts counts);
void weft_count_refusal(struct weft_tally *tally, const char *reason);

/* The plain FREIA library calls this once for each atomic operation. */
void weft_count_library_operation(void);

/* ---- For runtime/mpi, which brings the counts of all ranks to rank 0 ---- */

/* The others follow in the order of first arrival. */
struct weft_tally *weft_first_tally(void);
struct weft_count *weft_library_operations(void);

/* The reason is copied, unless it is NULL or the count has one. */
void weft_give_reason(struct weft_count *count, const char *reason);

#endif
