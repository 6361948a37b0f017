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
  int weft_estimate_count;
  const struct weft_estimate *weft_estimates; /* in the order of their processes */
};

/* Records this run of a network that has just begun, or is NULL; and returns it. */
struct weft_network *weft_profile_network(struct weft_network *, const struct weft_instruments *);

enum weft_landmark_kind { WEFT_AT_READ, WEFT_AT_WRITE, WEFT_AT_START, WEFT_AT_END, WEFT_ANYWHERE };
#define WEFT_LANDMARK_WORDS "read", "write", "start", "end"

/* In microseconds. A byte's are for 1024 of them. */
enum weft_host_cost {
  WEFT_HAND_OFF,      /* a channel call that need not wait */
  WEFT_COPY,          /* its bytes, within a core */
  WEFT_SWITCH,        /* from a process that must wait to another */
  WEFT_CROSSING,      /* until a core that spins sees what another has written */
  WEFT_FAR_HAND_OFF,  /* a call whose channel's other end is at work on another core */
  WEFT_FAR_COPY,      /* its bytes */
  WEFT_WAKE_UP,       /* until a thread that sleeps on another core runs */
  WEFT_THREAD_SWITCH, /* between two threads on one core */
  WEFT_START,         /* of a process, with its end */
  WEFT_THREAD_START,  /* the same, if it has a thread of its own */
  WEFT_HOST_COSTS
};
#define WEFT_HOST_COST_WORDS                                                                       \
  "hand_off", "copy", "switch", "crossing", "far_hand_off", "far_copy", "wake_up",                 \
      "thread_switch", "start", "thread_start"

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
