#include "runtime/regions/statistics.h"

#include "runtime/regions/switches.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/region.h>

static atomic_ullong library_operations;
static _Atomic(struct weft_tally *) tallies; /* in the order of first arrival */

static void append(struct weft_tally *tally) {
  _Atomic(struct weft_tally *) *link = &tallies;
  for (struct weft_tally *found = NULL; !atomic_compare_exchange_strong(link, &found, tally);
       found = NULL)
    link = &found->next;
}

/* The tally has its own copy of the names, since their shared object may be unloaded. */
static struct weft_tally *make_tally(const char *name, const char *file, int line) {
  const size_t length = strlen(file) + strlen(name) + sizeof ":-2147483648: ";
  struct weft_tally *const tally = calloc(1, sizeof *tally + length);
  if (!tally)
    return NULL;
  char *const place = (char *)(tally + 1);
  snprintf(place, length, "%s:%d: %s", file, line, name);
  tally->place = place;
  tally->switched_off = weft_is_switched_off(name, file, line);
  return tally;
}

struct weft_tally *weft_tally(struct weft_region *region, const char *file, int line) {
  struct weft_tally *known = __atomic_load_n(&region->tally, __ATOMIC_ACQUIRE);
  if (known)
    return known;
  struct weft_tally *const made = make_tally(region->name, file, line);
  if (!made)
    return NULL;
  if (!__atomic_compare_exchange_n(&region->tally, &known, made, false, __ATOMIC_ACQ_REL,
                                   __ATOMIC_ACQUIRE)) {
    free(made);
    return known;
  }
  append(made);
  return made;
}

static void count(atomic_ullong *counter) {
  if (weft_wants_statistics())
    atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

void weft_count_run(struct weft_tally *tally) {
  count(&tally->runs);
}

void weft_count_fallback(struct weft_tally *tally, const char *reason) {
  if (weft_wants_statistics() && atomic_fetch_add(&tally->fallbacks, 1) == 0)
    atomic_store(&tally->reason, strdup(reason));
}

void weft_count_library_operation(void) {
  count(&library_operations);
}

static void print_tally(const struct weft_tally *tally) {
  const char *const reason = tally->reason;
  fprintf(stderr, "weft: %s: ran %llu, fell back %llu", tally->place, tally->runs,
          tally->fallbacks);
  if (reason)
    fprintf(stderr, " (%s)", reason);
  fputc('\n', stderr);
}

/* A destructor runs after the program's own exit handlers, which may reach regions too. */
__attribute__((destructor)) static void print_statistics(void) {
  if (!weft_wants_statistics())
    return;
  for (const struct weft_tally *tally = tallies; tally; tally = tally->next)
    print_tally(tally);
  fprintf(stderr, "weft: library: %llu operations\n", library_operations);
}
