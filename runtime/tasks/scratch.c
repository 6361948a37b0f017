/* Scratch memory stands for arrays that the program would have had all along, so the heap keeps all
 * of it between runs. */
#include "runtime/regions/run.h"

#include <weft/tasks.h>

enum {
  SHARED_BLOCK = 256 << 10,
  SMALL_REQUEST = SHARED_BLOCK / 4,
  /* Large blocks are all aligned alike, and their elements would compete for the cache's sets. */
  STAGGER = 4096 + 256,
  STAGGER_COUNT = 16,
};

static unsigned char *take(struct weft_run *run, size_t size) {
  const struct weft_block *const block = weft_allocate_block(run, size);
  if (!block)
    return NULL;
  run->scratch.bytes += block->size;
  run->scratch.blocks++;
  weft_widen_heap(&run->heap, run->scratch.bytes, run->scratch.blocks);
  return block->bytes;
}

static void *take_large(struct weft_run *run, size_t size) {
  const size_t offset = run->scratch.blocks % STAGGER_COUNT * STAGGER;
  unsigned char *const bytes = take(run, size > PTRDIFF_MAX ? size : size + offset);
  return bytes ? bytes + offset : NULL;
}

void *weft_scratch(struct weft_run *run, size_t size) {
  if (size > SMALL_REQUEST)
    return take_large(run, size);
  struct weft_scratch_use *const use = &run->scratch;
  size = weft_round_up(size ? size : 1, WEFT_BLOCK_ALIGNMENT);
  if (size > use->room) {
    unsigned char *const bytes = take(run, SHARED_BLOCK);
    if (!bytes)
      return NULL;
    use->free = bytes;
    use->room = SHARED_BLOCK;
  }
  use->free += size;
  use->room -= size;
  return use->free - size;
}
