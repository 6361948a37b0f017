/* What an instrumented network asks of libweft, and the words of the profile that it writes. */
#ifndef WEFT_PROFILE_H
#define WEFT_PROFILE_H

struct weft_network;

/* The work that Weft expects between two landmarks of a process. A later build with other
 * constants scales the measured time by it. */
struct weft_estimate {
  int weft_process;
  const char *weft_from, *weft_to; /* both NULL: it is an agent's work on one pixel */
  double weft_work;
};

struct weft_instruments {
  const char *weft_name, *weft_key;
  double weft_expected_calls; /* in a long run, by the bounds of its loops; else 0 */
  int weft_estimate_count;
  const struct weft_estimate *weft_estimates; /* in the order of their processes */
};

/* Records this run of a network that has just begun, or is NULL; and returns it. */
struct weft_network *weft_profile_network(struct weft_network *, const struct weft_instruments *);

enum weft_landmark_kind { WEFT_AT_READ, WEFT_AT_WRITE, WEFT_AT_START, WEFT_AT_END, WEFT_ANYWHERE };
#define WEFT_LANDMARK_WORDS "read", "write", "start", "end"

/* In microseconds. A copy is of 1024 bytes, and what is far has its channel's other end on another
 * core. */
enum weft_host_cost {
  WEFT_QUICK_CALL, /* a channel call that knows of its bytes, or of room, from an earlier one */
  WEFT_HAND_OFF,   /* one that has to look, but need not wait */
  WEFT_COPY,
  WEFT_FAR_HAND_OFF,
  WEFT_FAR_COPY,
  WEFT_SWITCH,        /* from a process that must wait to another */
  WEFT_FAR_SWITCH,    /* what that costs more if the other was woken from another core */
  WEFT_THREAD_SWITCH, /* between two threads on one core */
  WEFT_CROSSING,      /* until a core that spins sees what another has written */
  WEFT_WAKE_UP,       /* until a thread that sleeps on another core runs */
  WEFT_START,         /* of a process, with its end */
  WEFT_THREAD_START,  /* the same, if it has a thread of its own */
  WEFT_TIMING,        /* what a step with no code in it is timed at */
  WEFT_HOST_COSTS
};
#define WEFT_HOST_COST_WORDS                                                                       \
  "quick_call", "hand_off", "copy", "far_hand_off", "far_copy", "switch", "far_switch",            \
      "thread_switch", "crossing", "wake_up", "start", "thread_start", "timing"

/* Leaves the stem of a name, which its namesakes share: "worker_2_to_sum_0" gives "worker_to_sum".
 */
static __inline__ char *weft_cut_to_stem(char *weft_name) {
  char *weft_end = weft_name;
  for (const char *weft_at = weft_name; *weft_at; weft_at++)
    if (*weft_at != '_' || weft_at == weft_name || weft_at[1] < '0' || weft_at[1] > '9')
      *weft_end++ = *weft_at;
    else
      while (weft_at[1] >= '0' && weft_at[1] <= '9')
        weft_at++;
  *weft_end = 0;
  return weft_name;
}

#endif
