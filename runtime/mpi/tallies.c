#include "runtime/mpi/tallies.h"

#include "runtime/channels/failure.h"
#include "runtime/mpi/modules.h"
#include "runtime/regions/statistics.h"

static void put_count(struct weft_message *message, struct weft_count *count) {
  const unsigned long long value = count->value;
  weft_put_number(message, (int64_t)(value - count->told));
  weft_put_text(message, count->reason);
  count->told = value;
}

static void take_count(struct weft_message *message, struct weft_count *count) {
  count->value += (unsigned long long)weft_take_number(message);
  weft_give_reason(count, weft_take_text(message));
}

static bool has_news(const struct weft_tally *tally) {
  for (int counter = 0; counter < WEFT_COUNTERS; counter++)
    if (tally->counts[counter].value != tally->counts[counter].told)
      return true;
  return false;
}

void weft_put_tallies(struct weft_message *message) {
  put_count(message, weft_library_operations());
  for (struct weft_tally *tally = weft_first_tally(); tally; tally = tally->next) {
    if (!has_news(tally) || !weft_is_in_module((uintptr_t)tally->region))
      continue;
    weft_put_address(message, (uintptr_t)tally->region);
    weft_put_text(message, tally->file);
    weft_put_number(message, tally->line);
    for (int counter = 0; counter < WEFT_COUNTERS; counter++)
      put_count(message, &tally->counts[counter]);
  }
}

void weft_take_tallies(struct weft_message *message) {
  if (weft_has_more(message))
    take_count(message, weft_library_operations());
  while (weft_has_more(message)) {
    struct weft_region *const region = weft_take_address(message);
    const char *const file = weft_take_text(message);
    const int line = (int)weft_take_number(message);
    struct weft_tally *const tally = weft_or_die(weft_tally(region, file, line));
    for (int counter = 0; counter < WEFT_COUNTERS; counter++)
      take_count(message, &tally->counts[counter]);
  }
}
