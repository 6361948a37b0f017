/* The memory that processes read, on its way to another rank.
 *
 * A global goes to its own place there. What a pointer leads to goes into a *mirror*: a stretch of
 * addresses as large as the island of mappings that it came from, with only the needed pages filled
 * in. So pointers into one array keep their distances, and a read beyond the bounds that Weft
 * worked out finds the right bytes or faults. Plain bytes share one mirror of their island. A table
 * has its own, since its bounds may take in words that only look like pointers, and those are
 * changed too. */
#ifndef WEFT_RUNTIME_MPI_CARGO_H
#define WEFT_RUNTIME_MPI_CARGO_H

#include "runtime/channels/model.h"
#include "runtime/mpi/memory.h"
#include "runtime/mpi/message.h"

#include <weft/ranks.h>

/* All that weft_give_luggage() was told of a process. */
struct weft_traveller {
  struct weft_luggage *luggage;
  int luggage_count; /* 0: it stays on rank 0 */
  double weight;
};

enum weft_space { WEFT_IN_MODULE, WEFT_IN_MIRROR, WEFT_IN_ARGUMENTS, WEFT_IS_CHANNEL };

/* A place that the other rank can find. */
struct weft_spot {
  enum weft_space space;
  int index;         /* of the mirror, the process or the channel */
  uintptr_t address; /* on rank 0; in arguments, an offset */
};

struct weft_mirror {
  struct weft_span island;
  uintptr_t home; /* for a table, the address of the pointer to it; otherwise 0 */
};

/* Bytes that are sent. */
struct weft_crate {
  struct weft_spot spot;
  size_t size;
};

/* A pointer among them, which must be made to lead to the copy. */
struct weft_patch {
  struct weft_spot pointer, target;
};

/* It starts as zero but for `memory`. */
struct weft_cargo {
  struct weft_memory *memory;
  struct weft_mirror *mirrors;
  struct weft_crate *crates;
  struct weft_patch *patches;
  int mirror_count, crate_count, patch_count;
};

/* tracing.c. Adds what the process needs. Returns NULL, or why that cannot be done. */
const char *weft_trace_luggage(struct weft_cargo *cargo, const struct weft_process *process,
                               const struct weft_traveller *traveller);

/* cargo.c */
void weft_put_cargo(struct weft_message *message, struct weft_cargo *cargo);
void weft_free_cargo(struct weft_cargo *cargo);

/* The mirrors on the other rank. */
struct weft_unloaded {
  struct weft_mirror_copy *copies;
  int count;
};

/* The network has all its channels and processes. */
struct weft_unloaded weft_take_cargo(struct weft_message *message,
                                     const struct weft_network *network);
void weft_free_unloaded(struct weft_unloaded unloaded);

#endif
