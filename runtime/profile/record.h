/* What is known of one instrumented network. Names are copies, since their shared object may be
 * unloaded. */
#ifndef WEFT_RUNTIME_PROFILE_RECORD_H
#define WEFT_RUNTIME_PROFILE_RECORD_H

#include "runtime/profile/frame.h"
#include "runtime/profile/recorder.h"

/* A process or a channel, by its number. */
struct weft_member_record {
  char *name;
  bool is_exact; /* otherwise namesakes are numbered */
  bool has_thread;
  struct weft_recorder *recorder;
  unsigned long long bytes, writes, capacity;
  int holders[WEFT_DIRECTIONS]; /* negative: no process */
};

struct weft_member_records {
  struct weft_member_record *items;
  int count;
};

struct weft_network_record {
  struct weft_network_record *next;
  struct weft_instruments instruments;
  struct weft_network *running; /* another run at the same time is not recorded */
  bool is_built, has_block_waited, has_mixed_shapes;
  int last_process_count;
  double building; /* the nanoseconds of blocks that did not wait */
  long long began;
  unsigned long long runs;
  struct weft_frame_size frames; /* sums */
  struct weft_histogram times;
  struct weft_member_records processes, channels;
};

/* report.c */
void weft_print_network_record(FILE *file, const struct weft_network_record *record);

#endif
