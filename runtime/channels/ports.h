/* Which processes might use which ends. The caller holds the scheduler's lock. */
#ifndef WEFT_RUNTIME_CHANNELS_PORTS_H
#define WEFT_RUNTIME_CHANNELS_PORTS_H

#include "runtime/channels/model.h"

typedef bool weft_end_test(struct weft_process *process, struct weft_end *end);

/* Those that were given the end or, if none was, those that stray. */
const struct weft_candidates *weft_candidates_of(const struct weft_end *end);

/* The process that uses the end, or the only one that could; otherwise NULL. */
struct weft_process *weft_holder_of(const struct weft_end *end);

/* Makes a new process a candidate for the ends that its kind may stray to. */
void weft_add_strays(struct weft_process *process);

/* The process, which strays, has returned. */
void weft_give_up_reach(struct weft_process *process, enum weft_direction direction);

/* Whether the analysis shows that none of an unclaimed end's live candidates will use it. */
bool weft_is_abandoned(const struct weft_end *end);

/* Whether the test holds for some end that the process was given. */
bool weft_any_listed(struct weft_process *process, enum weft_direction direction,
                     weft_end_test *test);

/* The same, for the ends that it uses or still could. One may be tested twice. */
bool weft_any_usable(struct weft_process *process, enum weft_direction direction,
                     weft_end_test *test);

bool weft_is_ancestor(const struct weft_process *ancestor, const struct weft_process *process);

static inline bool weft_strays(const struct weft_process *process, enum weft_direction direction) {
  return process->kind->weft_stray_ends & 1U << direction;
}

#endif
