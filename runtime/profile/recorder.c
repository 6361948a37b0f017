#include "runtime/profile/recorder.h"

#include "runtime/channels/calls.h"
#include "runtime/channels/failure.h"
#include "runtime/channels/table.h"
#include "runtime/profile/stopwatch.h"

#include <stdlib.h>
#include <string.h>

/* Beyond these, new calls are told apart no longer by their sizes. So memory has a bound. */
enum { LANDMARK_LIMIT = 128, STEP_LIMIT = 256 };
enum { FIRST_SAMPLES = 4, RARE_STEP = 4, LONGEST_GAP = 512 };
/* Nanoseconds of steps for each sample, which costs a hundredth of that. */
enum { SHORT_SPACING = 12000, LONG_SPACING = 150000 };

struct weft_stem {
  struct weft_stem *next;
  char text[];
};

atomic_bool weft_is_recording;

/* ---- Landmarks and steps. The profile may be printed meanwhile, so each is whole when it is
 * linked. ---- */

static const char *stem_for(struct weft_recorder *recorder, const char *name) {
  struct weft_stem *const made = weft_or_die(malloc(sizeof *made + strlen(name) + 1));
  weft_cut_to_stem(memcpy(made->text, name, strlen(name) + 1));
  int count = 0;
  for (const struct weft_stem *stem = recorder->stems; stem; stem = stem->next)
    if (!strcmp(stem->text, made->text) || ++count == LANDMARK_LIMIT) {
      free(made);
      return stem->text;
    }
  made->next = recorder->stems;
  recorder->stems = made;
  return made->text;
}

static bool is_landmark(const struct weft_landmark *landmark, const struct weft_landmark *wanted) {
  return landmark->stem == wanted->stem && landmark->size == wanted->size &&
         landmark->kind == wanted->kind;
}

static struct weft_landmark *landmark_like(struct weft_recorder *recorder,
                                           const struct weft_landmark *wanted) {
  struct weft_landmark *landmark = recorder->landmarks;
  while (landmark && !is_landmark(landmark, wanted))
    landmark = landmark->next;
  if (landmark)
    return landmark;
  landmark = weft_or_die(malloc(sizeof *landmark));
  *landmark = (struct weft_landmark){wanted->stem, wanted->size, wanted->kind, .gap = 1,
                                     .next = recorder->landmarks};
  recorder->landmark_count++;
  return recorder->landmarks = landmark;
}

static struct weft_step *step_towards(const struct weft_landmark *from,
                                      const struct weft_landmark *wanted) {
  struct weft_step *step = from->steps;
  while (step && !is_landmark(step->to, wanted))
    step = step->next;
  return step;
}

__attribute__((noinline)) static struct weft_step *find_step(struct weft_recorder *recorder,
                                                             struct weft_landmark wanted) {
  struct weft_landmark *const from = recorder->at;
  struct weft_step *step = step_towards(from, &wanted);
  if (!step && wanted.stem &&
      (recorder->landmark_count >= LANDMARK_LIMIT || recorder->step_count >= STEP_LIMIT)) {
    wanted.size = WEFT_ANY_SIZE;
    step = step_towards(from, &wanted);
  }
  if (!step) {
    const int saved_errno = weft_get_errno();
    step = weft_or_die(malloc(sizeof *step));
    *step = (struct weft_step){landmark_like(recorder, &wanted), .next = from->steps};
    from->steps = step;
    recorder->step_count++;
    weft_set_errno(saved_errno);
  }
  return from->likely = step;
}

struct weft_recorder *weft_make_recorder(void) {
  struct weft_recorder *const recorder = weft_or_die(calloc(1, sizeof *recorder));
  recorder->start = landmark_like(recorder, &(struct weft_landmark){.kind = WEFT_AT_START});
  recorder->random = (unsigned)((uintptr_t)recorder >> 4) | 1;
  return recorder;
}

/* ---- Samples ---- */

static bool is_long(const struct weft_landmark *landmark) {
  return landmark->nanoseconds > WEFT_LONG_LAP * landmark->samples;
}

/* The gaps are random, so that they do not keep in step with the program. */
static void plan_next_sample(struct weft_recorder *recorder, struct weft_landmark *landmark) {
  const double gap = (is_long(landmark) ? LONG_SPACING : SHORT_SPACING) * landmark->samples /
                     (landmark->nanoseconds + 1);
  landmark->gap = landmark->samples < FIRST_SAMPLES ? 1
                  : gap < LONGEST_GAP               ? (int)gap + 1
                                                    : LONGEST_GAP;
  if (landmark->gap > landmark->samples * landmark->samples / FIRST_SAMPLES + 1)
    landmark->gap = (int)(landmark->samples * landmark->samples / FIRST_SAMPLES + 1);
  recorder->random = recorder->random * 1664525U + 1013904223U;
  landmark->countdown = 1 + (int)((recorder->random >> 12) % (2U * landmark->gap - 1));
}

static void add_lap(struct weft_step *step, struct weft_lap lap, double weight) {
  weft_add_sample(&step->times, lap.running, weight);
  step->blocked += weight * (double)lap.blocked;
}

/* It uses thread-local data, so it must not be inlined where a fiber may have moved. */
__attribute__((noinline)) static void start_sample(struct weft_recorder *recorder) {
  recorder->started = weft_start_lap(is_long(recorder->at), recorder->may_block);
}

/* A step that was not to be timed still is if it is rare and took long, as a last one may. */
__attribute__((noinline)) static void take_timed_step(struct weft_process *self,
                                                      struct weft_landmark wanted) {
  struct weft_recorder *const recorder = self->recorder;
  struct weft_landmark *const from = recorder->at;
  const bool has_stayed =
      self->slow_calls == recorder->slow_calls && recorder->thread == &weft_current;
  const struct weft_lap lap = recorder->started && has_stayed
                                  ? weft_end_lap(recorder->started, recorder->may_block)
                                  : (struct weft_lap){-1, 0};
  struct weft_step *const step = find_step(recorder, wanted);
  if (lap.running >= 0) {
    add_lap(step, lap, from->countdown > 0 ? 1 : from->gap);
    from->samples++;
    from->nanoseconds += (double)lap.running;
  } else if (!recorder->started && step->count < RARE_STEP && has_stayed) {
    const long long length = weft_coarse_nanoseconds() - recorder->stamp;
    if (length > WEFT_COARSE_TICK * 3 / 2)
      add_lap(step, (struct weft_lap){length, 0}, 1);
  }
  if (recorder->started) {
    if (from->countdown <= 0)
      plan_next_sample(recorder, from);
    recorder->started = 0;
    recorder->slow_calls--; /* so that it is stamped */
  }
  step->count++;
  recorder->at = step->to;
}

/* ---- Calls ---- */

void weft_record_call(struct weft_process *self, struct weft_channel *channel,
                      enum weft_direction direction, size_t size) {
  struct weft_recorder *const recorder = self ? self->recorder : NULL;
  if (!recorder || !weft_points_into(&weft_channel_table, channel) || !channel->network)
    return;
  struct weft_end *const end = &channel->ends[direction];
  if (end->recorder != recorder) {
    end->stem = stem_for(recorder, channel->name);
    end->recorder = recorder;
  }
  end->calls++;
  struct weft_step *const step = recorder->at->likely;
  const struct weft_landmark wanted = {end->stem, size, .kind = (enum weft_landmark_kind)direction};
  if (recorder->started || !step || !is_landmark(step->to, &wanted)) {
    take_timed_step(self, wanted);
    return;
  }
  step->count++;
  recorder->at = step->to;
}

__attribute__((noinline)) void weft_record_return(struct weft_process *self, bool met_end) {
  struct weft_recorder *const recorder = self ? self->recorder : NULL;
  if (!recorder)
    return;
  if (recorder->slow_calls != self->slow_calls) {
    recorder->slow_calls = self->slow_calls;
    recorder->stamp = weft_coarse_nanoseconds();
    recorder->thread = &weft_current;
  }
  if (--recorder->at->countdown <= 0 || met_end)
    start_sample(recorder);
}

void weft_record_start(struct weft_process *self) {
  struct weft_recorder *const recorder = self->recorder;
  recorder->at = recorder->start;
  recorder->may_block = self->has_thread;
  recorder->slow_calls = self->slow_calls - 1;
  recorder->started = 0;
  weft_record_return(self, false);
}

void weft_record_end(struct weft_process *self) {
  take_timed_step(self, (struct weft_landmark){.kind = WEFT_AT_END});
}
