/* Steps that copy a line, to its own depth or to the other. */
#ifndef WEFT_RUNTIME_COPY_H
#define WEFT_RUNTIME_COPY_H

#include "runtime/image/graph.h"

/* Unlike other kernels it stays inside rows that are shorter than a vector. */
extern const struct weft_kernel weft_copy_kernel;

/* The source itself if it has that depth. */
struct line *weft_add_cast(struct weft_stage *stage, struct line *source, uint32_t depth);

#endif
