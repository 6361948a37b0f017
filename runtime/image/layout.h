/* Where the rows of a stage's lines lie in memory. */
#ifndef WEFT_RUNTIME_LAYOUT_H
#define WEFT_RUNTIME_LAYOUT_H

#include "runtime/image/plan.h"

/* Sets the offsets in the plan, the steps and the lines. band_bytes is SIZE_MAX if it overflows. */
void weft_lay_out_band(struct weft_stage *stage);

/* Sets plan->border_rows, or fails the run. */
bool weft_make_border_rows(struct weft_stage *stage);

#endif
