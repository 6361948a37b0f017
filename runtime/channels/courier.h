/* Where runtime/mpi joins in, to run some of an outermost network's processes on other ranks. */
#ifndef WEFT_RUNTIME_CHANNELS_COURIER_H
#define WEFT_RUNTIME_CHANNELS_COURIER_H

#include "runtime/channels/calls.h"

/* It is called when the block ends, and may itself run the processes. */
struct weft_departure {
  void (*depart)(struct weft_network *network);
};

enum weft_event {
  WEFT_CLAIMS, /* the process has become the end's owner */
  WEFT_STOPS,
  WEFT_HAS_RETURNED,
  WEFT_FORSAKES, /* the end is closed to get out of a deadlock */
};

struct weft_courier {
  /* Under the scheduler's lock. */
  void (*note)(struct weft_courier *, enum weft_event, const struct weft_process *,
               const struct weft_end *);
  /* For one who holds the run, and no lock. It keeps errno. */
  void (*exchange)(struct weft_courier *, bool is_urgent);
  /* The slow path of transfers on a channel that has a link. */
  bool (*read)(const struct weft_call *, char *data);
  void (*write)(const struct weft_call *, const char *data);
};

/* `network` holds the end, if there is one, and otherwise the process. */
static inline void weft_tell_courier(const struct weft_network *network, enum weft_event event,
                                     const struct weft_process *process,
                                     const struct weft_end *end) {
  struct weft_courier *const courier = network->scheduler->courier;
  if (courier && !network->outer)
    courier->note(courier, event, process, end);
}

#endif
