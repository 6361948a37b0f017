/* Runs a planned stage on one band of rows. */
#ifndef WEFT_RUNTIME_BAND_H
#define WEFT_RUNTIME_BAND_H

#include "runtime/image/padding.h"

/* A step at work on a band. */
struct task {
  struct weft_row row;
  weft_kernel_function *function;
  const struct step *step;
  struct weft_cursor *cursors_end;
  struct padding *paddings, *paddings_end; /* of the outputs that have some */
  int64_t lead;
  int32_t end;       /* the row after its last */
  int32_t next_seat; /* the first row for which advancing the cursors is not enough */
  int32_t next_stop; /* that, or an earlier one whose measures go elsewhere */
};

enum { TIER_ROWS = 8 }; /* a tier is so many rows, from a multiple of that */

struct band_job {
  const struct weft_stage *stage;
  unsigned char *memory;           /* band_bytes for each band */
  union weft_lanes *tier_measures; /* if not NULL, measures are added to those of each tier here */
  bool adds_to_measures;           /* that the band has from other rows */
};

/* Both are jobs for weft_parallel(), on a struct band_job. Where the plan saves rows, all bands
 * must do so before any runs. */
void weft_save_rows(void *job, size_t index);
void weft_run_band(void *job, size_t index);

/* Runs other rows in the memory of that band. No image may be in place, unless they are all. */
void weft_run_rows(const struct band_job *job, size_t index, int64_t first, int64_t end);

#endif
