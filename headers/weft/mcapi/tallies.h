/* What WEFT_OFF, WEFT_STATS and `weft verify` know of each network that has been reached. */
#ifndef WEFT_MCAPI_TALLIES_H
#define WEFT_MCAPI_TALLIES_H

#include <weft/journal.h>
#include <weft/mcapi/model.h>
#include <weft/switches.h>

struct weft_network_tally {
  const struct weft_network_plan *plan;
  const char *file; /* equal networks of several files share a plan */
  int line;
  char key[WEFT_KEY_SIZE];
  bool is_switched_off, shares_output;
  unsigned long runs, fallbacks;
  char reason[WEFT_REASON_SIZE]; /* of the first fallback */
  struct weft_network_tally *next;
};

static pthread_mutex_t weft_tally_lock = PTHREAD_MUTEX_INITIALIZER;
static struct weft_network_tally *weft_network_tallies; /* in the order of first arrival */

/* A privileged program must not write where its caller says. */
#ifdef __linux__
char *weft_trusted_variable(const char *) __asm__("secure_getenv");
#else
#define weft_trusted_variable getenv
#endif

/* The stream's buffer keeps an event in one piece. Once removed, the file must stay away. */
static void weft_journal_network(const char *kind, const struct weft_network_tally *tally,
                                 const char *reason) {
  const char *folder = weft_trusted_variable(WEFT_JOURNAL_VARIABLE);
  char path[FILENAME_MAX];
  if (!folder || !*folder)
    return;
  snprintf(path, sizeof path, "%s/%s", folder, WEFT_JOURNAL_EVENTS);
  FILE *events = fopen(path, "rb");
  events = events ? freopen(path, "ab", events) : NULL;
  if (events)
    fprintf(events, "%s%c%s%c%s%c%s%c%d%c%s%c", kind, 0, tally->key, 0, tally->plan->name, 0,
            tally->file, 0, tally->line, 0, reason, 0);
  if (!events || fclose(events) != 0)
    remove(path);
}

static void weft_print_tallies(void) {
  pthread_mutex_lock(&weft_tally_lock);
  for (const struct weft_network_tally *tally = weft_network_tallies; tally; tally = tally->next) {
    fprintf(stderr, "weft: %s:%d: %s: ran %lu, fell back %lu", tally->file, tally->line,
            tally->plan->name, tally->runs, tally->fallbacks);
    if (*tally->reason)
      fprintf(stderr, " (%s)", tally->reason);
    fputc('\n', stderr);
  }
  pthread_mutex_unlock(&weft_tally_lock);
}

static struct weft_network_tally *weft_find_tally(const struct weft_network_plan *plan,
                                                  const char *file, int line) {
  struct weft_network_tally **link = &weft_network_tallies;
  for (; *link; link = &(*link)->next)
    if ((*link)->plan == plan && (*link)->line == line && !strcmp((*link)->file, file))
      return *link;
  if (!weft_network_tallies && weft_are_statistics_on())
    atexit(weft_print_tallies);
  struct weft_network_tally *tally = weft_must_have(malloc(sizeof *tally));
  *tally = (struct weft_network_tally){.plan = plan, .file = file, .line = line};
  weft_make_key(tally->key, plan->name, file, line);
  tally->is_switched_off = weft_is_switched_off(tally->key, plan->name, file, line);
  return *link = tally;
}

static void weft_note_fallback(struct weft_network_tally *tally, const char *reason) {
  if (tally->fallbacks++ > 0)
    return;
  snprintf(tally->reason, sizeof tally->reason, "%s", reason);
  weft_journal_network(WEFT_EVENT_FELL_BACK, tally, reason);
}

static struct weft_network_tally *weft_count_network(const struct weft_network_plan *plan,
                                                     const char *file, int line,
                                                     const char *obstacle) {
  pthread_mutex_lock(&weft_tally_lock);
  struct weft_network_tally *tally = weft_find_tally(plan, file, line);
  if (!obstacle && tally->is_switched_off)
    obstacle = WEFT_SWITCHED_OFF;
  if (!obstacle && tally->runs++ == 0)
    weft_journal_network(WEFT_EVENT_RAN, tally, "");
  if (obstacle)
    weft_note_fallback(tally, obstacle);
  pthread_mutex_unlock(&weft_tally_lock);
  return tally;
}

/* What was counted as a run has fallen back after all. */
static void weft_take_back_network_run(struct weft_network_tally *tally, const char *reason) {
  if (tally->is_switched_off)
    return;
  pthread_mutex_lock(&weft_tally_lock);
  tally->runs--;
  weft_note_fallback(tally, reason);
  pthread_mutex_unlock(&weft_tally_lock);
}

/* Several of the network's processes print on stdout. */
static void weft_note_shared_output(struct weft_network_tally *tally) {
  pthread_mutex_lock(&weft_tally_lock);
  if (!tally->shares_output)
    weft_journal_network(WEFT_EVENT_SHARED_OUTPUT, tally, "");
  tally->shares_output = true;
  pthread_mutex_unlock(&weft_tally_lock);
}

#endif
