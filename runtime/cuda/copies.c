/* Copies go in chunks through two rings of pinned memory. While the GPU moves one chunk, the cores
 * fill or empty another.
 *
 * The program's own memory is never pinned: it may be freed and mapped anew between runs, or go to
 * a child of fork(), and a stale pin would then copy the wrong bytes. */
#include "runtime/cuda/gpu.h"
#include "runtime/threads/pool.h"

#include <stdlib.h>
#include <string.h>

enum { SLOT_COUNT = 8, SLOT_BYTES = 4 << 20, SHARE_BYTES = 256 << 10 };

/* The bytes of a copy from `from` up to `to`, as they lie on the device. */
struct chunk {
  struct weft_copy copy;
  size_t from, to;
  unsigned char *pinned;
  bool is_upload;
};

struct ring {
  unsigned char *pinned;
  void *events[SLOT_COUNT];
  struct chunk chunks[SLOT_COUNT];
  size_t started, ended; /* chunks */
};

struct weft_staging {
  struct ring up, down;
};

/* ---- The cores' part ---- */

static bool is_marked(const uint8_t *marks, size_t byte) {
  return marks[byte / 8] >> byte % 8 & 1;
}

/* Where the run of equal marks that starts at `from` ends, or `to`. */
static size_t end_of_run(const uint8_t *marks, size_t from, size_t to) {
  const bool mark = is_marked(marks, from);
  const uint64_t word = mark ? UINT64_MAX : 0;
  while (from < to && is_marked(marks, from) == mark)
    from += from % 8 == 0 && to - from >= 64 && !memcmp(marks + from / 8, &word, 8) ? 64 : 1;
  return from;
}

static void move_in_row(const struct chunk *chunk, unsigned char *host, size_t from, size_t to) {
  const uint8_t *const marks = chunk->copy.marks;
  for (size_t end; from < to; host += end - from, from = end) {
    unsigned char *const pinned = chunk->pinned + (from - chunk->from);
    end = marks ? end_of_run(marks, from, to) : to;
    if (chunk->is_upload)
      memcpy(pinned, host, end - from);
    else if (!marks || is_marked(marks, from))
      memcpy(host, pinned, end - from);
  }
}

static void move_share(void *context, size_t share) {
  const struct chunk *const chunk = context;
  const struct weft_copy *const copy = &chunk->copy;
  size_t from = chunk->from + share * SHARE_BYTES;
  const size_t to = weft_smaller(from + SHARE_BYTES, chunk->to);
  for (size_t row = from / copy->pitch; from < to; from = ++row * copy->pitch) {
    const size_t start = row * copy->pitch, end = weft_smaller(start + copy->row_bytes, to);
    if (from < end)
      move_in_row(chunk,
                  (unsigned char *)copy->host + (ptrdiff_t)row * copy->stride + (from - start),
                  from, end);
  }
}

static void move(struct chunk *chunk) {
  weft_parallel((chunk->to - chunk->from + SHARE_BYTES - 1) / SHARE_BYTES, move_share, chunk);
}

/* ---- The GPU's part ---- */

static bool end_chunk(struct weft_gpu *gpu, struct ring *ring) {
  const size_t slot = ring->ended % SLOT_COUNT;
  struct chunk *const chunk = &ring->chunks[slot];
  if (!WEFT_CUDA(gpu->offload, "finish the GPU's work", finish_event, ring->events[slot]) ||
      (chunk->copy.is_visible && !weft_commit(gpu->offload)))
    return false;
  if (!chunk->is_upload)
    move(chunk);
  ring->ended++;
  return true;
}

static bool start_chunk(struct weft_gpu *gpu, struct ring *ring, struct chunk chunk) {
  const size_t slot = ring->started % SLOT_COUNT, size = chunk.to - chunk.from;
  if (ring->started - ring->ended == SLOT_COUNT && !end_chunk(gpu, ring))
    return false;
  void *const stream = gpu->streams[chunk.is_upload ? WEFT_UPLOADS : WEFT_DOWNLOADS];
  unsigned char *const device = (unsigned char *)chunk.copy.device + chunk.from;
  chunk.pinned = ring->pinned + slot * SLOT_BYTES;
  ring->chunks[slot] = chunk;
  ring->started++;
  if (chunk.is_upload)
    move(&chunk);
  *(chunk.is_upload ? &gpu->counts.bytes_in : &gpu->counts.bytes_out) += size;
  return WEFT_CUDA(gpu->offload, "copy", copy, chunk.is_upload ? device : chunk.pinned,
                   chunk.is_upload ? chunk.pinned : device, size, chunk.is_upload, stream) &&
         WEFT_CUDA(gpu->offload, "copy", record, ring->events[slot], stream);
}

static bool start_copy(struct weft_gpu *gpu, struct weft_copy copy, bool is_upload) {
  struct ring *const ring = is_upload ? &gpu->staging->up : &gpu->staging->down;
  const size_t size = copy.rows ? (copy.rows - 1) * copy.pitch + copy.row_bytes : 0;
  for (size_t from = 0; from < size && !weft_has_failed(gpu->offload); from += SLOT_BYTES)
    start_chunk(gpu, ring,
                (struct chunk){copy, from, weft_smaller(from + SLOT_BYTES, size), NULL, is_upload});
  return !weft_has_failed(gpu->offload);
}

bool weft_upload(struct weft_gpu *gpu, struct weft_copy copy) {
  copy.is_visible = false;
  copy.marks = NULL;
  return start_copy(gpu, copy, true);
}

bool weft_download(struct weft_gpu *gpu, struct weft_copy copy) {
  return start_copy(gpu, copy, false);
}

size_t weft_download_ticket(const struct weft_gpu *gpu) {
  return gpu->staging->down.started;
}

bool weft_has_landed(const struct weft_gpu *gpu, size_t ticket) {
  return gpu->staging->down.ended >= ticket;
}

bool weft_land_one(struct weft_gpu *gpu) {
  struct ring *const ring = &gpu->staging->down;
  return ring->ended < ring->started && end_chunk(gpu, ring);
}

bool weft_land(struct weft_gpu *gpu) {
  while (weft_land_one(gpu))
    continue;
  return !weft_has_failed(gpu->offload);
}

/* ---- The rings. What an earlier attempt got is kept. ---- */

static bool start_ring(struct weft_offload *offload, struct ring *ring) {
  ring->started = ring->ended = 0;
  for (size_t slot = 0; slot < SLOT_COUNT; slot++)
    if (!ring->events[slot] &&
        !WEFT_CUDA(offload, "create an event", create_event, &ring->events[slot]))
      return false;
  return ring->pinned || WEFT_CUDA(offload, "allocate pinned memory", allocate_pinned,
                                   (void **)&ring->pinned, (size_t)SLOT_COUNT * SLOT_BYTES);
}

bool weft_start_staging(struct weft_gpu *gpu) {
  gpu->staging = gpu->staging ? gpu->staging : calloc(1, sizeof *gpu->staging);
  if (!gpu->staging)
    return weft_decline(gpu->offload, WEFT_NO_MEMORY);
  return start_ring(gpu->offload, &gpu->staging->up) &&
         start_ring(gpu->offload, &gpu->staging->down);
}
