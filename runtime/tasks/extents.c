/* Sorts the extents by address, and sweeps over them once. */
#include "runtime/regions/run.h"

#include <string.h>
#include <weft/tasks.h>

struct span {
  uintptr_t first, last;
  const struct weft_extent *extent;
};

/* Of the spans passed so far: the one that reaches furthest, and the like among other groups. */
struct frontier {
  const struct span *best, *second;
};

static struct span span_of(const struct weft_extent *extent) {
  struct span span = {.extent = extent};
  const uintptr_t base = (uintptr_t)extent->base;
  if (__builtin_add_overflow(base, extent->offsets.low, &span.first) ||
      __builtin_add_overflow(base, extent->offsets.high, &span.last))
    return (struct span){0, UINTPTR_MAX, extent};
  return span;
}

static void merge(const struct span *from, size_t middle, size_t end, struct span *to) {
  for (size_t left = 0, right = middle; left < middle || right < end;) {
    const bool is_left = right == end || (left < middle && from[left].first <= from[right].first);
    *to++ = from[is_left ? left++ : right++];
  }
}

/* Returns whichever array holds the result. qsort() would call malloc(). */
static const struct span *sort(struct span *spans, struct span *spare, size_t count) {
  for (size_t width = 1; width < count; width *= 2) {
    for (size_t start = 0; start < count; start += 2 * width) {
      const size_t rest = count - start;
      merge(spans + start, width < rest ? width : rest, 2 * width < rest ? 2 * width : rest,
            spare + start);
    }
    struct span *const merged = spare;
    spare = spans;
    spans = merged;
  }
  return spans;
}

static bool same_group(const struct span *first, const struct span *second) {
  return first->extent->group == second->extent->group;
}

static void pass(struct frontier *frontier, const struct span *span) {
  if (!frontier->best || span->last > frontier->best->last) {
    if (frontier->best && !same_group(span, frontier->best))
      frontier->second = frontier->best;
    frontier->best = span;
  } else if (!same_group(span, frontier->best) &&
             (!frontier->second || span->last > frontier->second->last)) {
    frontier->second = span;
  }
}

/* A span of another group that reaches this one, or NULL. */
static const struct span *rival_of(const struct span *span, struct frontier frontier) {
  const struct span *const rival =
      frontier.best && same_group(span, frontier.best) ? frontier.second : frontier.best;
  return rival && rival->last >= span->first ? rival : NULL;
}

static bool report(struct weft_run *run, const struct weft_extent *one,
                   const struct weft_extent *other) {
  return weft_give_up(run, "%s and %s overlap", (one < other ? one : other)->name,
                      (one < other ? other : one)->name);
}

static bool sweep(struct weft_run *run, const struct span *spans, size_t count) {
  struct frontier all = {0}, written = {0};
  for (const struct span *span = spans; span < spans + count; span++) {
    const struct span *const rival = rival_of(span, span->extent->is_written ? all : written);
    if (rival)
      return report(run, rival->extent, span->extent);
    pass(&all, span);
    if (span->extent->is_written)
      pass(&written, span);
  }
  return true;
}

bool weft_claim_extents(struct weft_run *run, const struct weft_extent *extents, size_t count) {
  if (count < 2)
    return true;
  struct weft_block *const block = weft_allocate_block(run, 2 * count * sizeof(struct span));
  if (!block)
    return false;
  struct span *const spans = (struct span *)block->bytes;
  size_t kept = 0;
  for (size_t index = 0; index < count; index++)
    if (!weft_is_empty(extents[index].offsets))
      spans[kept++] = span_of(&extents[index]);
  const bool are_apart = sweep(run, sort(spans, spans + kept, kept), kept);
  weft_release_block(block);
  return are_apart;
}

enum { ENTRY_SIZE = sizeof(void *), ROW_LIMIT = 1 << 24 };

/* Which pointers of a table may be used, by their numbers. */
static struct weft_range rows_of(const struct weft_table *table) {
  const struct weft_range bytes = table->entries;
  if (weft_is_empty(bytes) || weft_is_empty(table->rows.offsets))
    return WEFT_NONE;
  return (struct weft_range){bytes.low / ENTRY_SIZE + (bytes.low % ENTRY_SIZE > 0),
                             bytes.high / ENTRY_SIZE - (bytes.high % ENTRY_SIZE < 0)};
}

bool weft_claim_rows(struct weft_run *run, const struct weft_extent *extents, size_t count,
                     const struct weft_table *tables, size_t table_count) {
  size_t total = count;
  for (const struct weft_table *table = tables; table < tables + table_count; table++) {
    total += (size_t)(rows_of(table).high - rows_of(table).low + 1);
    if (total > ROW_LIMIT)
      return weft_give_up(run, "%s has too many rows to inspect", table->rows.name);
  }
  struct weft_block *const block = weft_allocate_block(run, total * sizeof *extents);
  if (!block)
    return false;
  struct weft_extent *const all = memcpy(block->bytes, extents, count * sizeof *extents);
  for (const struct weft_table *table = tables; table < tables + table_count; table++) {
    const struct weft_range rows = rows_of(table);
    for (long row = rows.low; row <= rows.high; row++, count++) {
      all[count] = table->rows;
      all[count].group = -1 - (int)count;
      all[count].base = WEFT_AT(weft_address, (const char *)table->rows.base + row * ENTRY_SIZE);
    }
  }
  const bool are_apart = weft_claim_extents(run, all, count);
  weft_release_block(block);
  return are_apart;
}
