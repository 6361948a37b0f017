#include "runtime/profile/recorder.h"

#include "runtime/channels/calls.h"
#include "runtime/channels/failure.h"
#include "runtime/channels/ring.h"
#include "runtime/profile/stopwatch.h"
#include "runtime/threads/wait.h"

#include <stdlib.h>
#include <string.h>

/* Beyond these, new calls are told apart no longer by their sizes. So memory has a bound. */
enum { LANDMARK_LIMIT = 128, STEP_LIMIT = 256 };
enum { FIRST_SAMPLES = 4, RARE_STEP = 4, LONGEST_GAP = 1024, LARGE_COPY = 1024 };
/* Nanoseconds of steps for each sample, which costs a hundredth of that. */
enum { SHORT_SPACING = 30000, LONG_SPACING = 200000 };
enum { CLOCK_TICK = 200000, NOTABLE_STEP = 5 * CLOCK_TICK };

struct weft_stem {
  struct weft_stem *next;
  char text[];
};

alignas(WEFT_APART) atomic_llong weft_recording_clock;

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

static struct weft_step *find_step(struct weft_recorder *recorder, struct weft_landmark *from, struct weft_landmark *wanted) {
  struct weft_step *step = step_towards(from, wanted);
  if (!step && wanted->stem && (recorder->landmark_count >= LANDMARK_LIMIT || recorder->step_count >= STEP_LIMIT)) {
    wanted->size = WEFT_ANY_SIZE;
    step = step_towards(from, wanted);
  }
  if (step)
    return step;
  const int saved_errno = weft_get_errno();
  step = weft_or_die(malloc(sizeof *step));
  *step = (struct weft_step){landmark_like(recorder, wanted), .next = from->steps};
  recorder->step_count++;
  weft_set_errno(saved_errno);
  return from->steps = step;
}

struct weft_recorder *weft_make_recorder(void) {
  struct weft_recorder *const recorder = weft_or_die(calloc(1, sizeof *recorder));
  recorder->start = landmark_like(recorder, &(struct weft_landmark){.kind = WEFT_AT_START});
  recorder->random = (unsigned)((uintptr_t)recorder >> 4);
  return recorder;
}

/* ---- Samples ---- */

static int random_up_to(struct weft_recorder *recorder, int limit) {
  recorder->random = recorder->random * 1664525U + 1013904223U;
  return 1 + (int)((uint64_t)recorder->random * (unsigned)limit >> 32);
}

static bool is_long(const struct weft_landmark *landmark) {
  return landmark->nanoseconds > WEFT_LONG_LAP * landmark->samples;
}

/* The gap opens slowly, while little is known. */
static void learn_from(struct weft_landmark *landmark, long long nanoseconds) {
  landmark->samples++;
  landmark->nanoseconds += (double)nanoseconds;
  const double affordable = (is_long(landmark) ? LONG_SPACING : SHORT_SPACING) * landmark->samples / (landmark->nanoseconds + 1);
  const double prudent = landmark->samples * landmark->samples / FIRST_SAMPLES;
  const double gap = affordable < prudent ? affordable : prudent;
  landmark->gap = gap < LONGEST_GAP ? (int)gap + 1 : LONGEST_GAP;
}

/* All threads read the clock, so it is seldom written. */
static void advance_clock(long long now) {
  if (now - atomic_load_explicit(&weft_recording_clock, memory_order_relaxed) > CLOCK_TICK)
    atomic_store_explicit(&weft_recording_clock, now, memory_order_relaxed);
}

/* The gaps are random, so that they do not keep in step with the program. */
void weft_start_sample(struct weft_process *self, struct weft_end *end) {
  struct weft_recorder *const recorder = self->recorder;
  struct weft_landmark *const from = recorder->from = self->landmark;
  recorder->weight = end ? from->gap : 1;
  recorder->slow_calls = self->slow_calls;
  atomic_store_explicit(&recorder->core, sched_getcpu(), memory_order_relaxed);
  self->landmark = NULL; /* so that the next call is no repeat */
  if (end)
    end->repeats.countdown = random_up_to(recorder, 2 * from->gap - 1);
  weft_start_lap(&recorder->started, is_long(from), self->has_thread);
}

/* A step that was not to be timed still is if it is rare and took long, as a last one may. */
static struct weft_step *take_step(struct weft_process *self, struct weft_lap lap, struct weft_landmark *wanted) {
  struct weft_recorder *const recorder = self->recorder;
  struct weft_landmark *const from = self->landmark ? self->landmark : recorder->from;
  struct weft_step *const step = find_step(recorder, from, wanted);
  double weight = recorder->weight;
  if (lap.running >= 0) {
    learn_from(from, lap.running);
  } else if (self->landmark && step->count < RARE_STEP) {
    lap.end = weft_nanoseconds();
    lap.running = lap.end - self->stamp > NOTABLE_STEP ? lap.end - self->stamp - CLOCK_TICK / 2 : -1;
    weight = 1;
  }
  if (lap.running >= 0) {
    weft_add_sample(&step->times, lap.running, weight);
    step->blocked += weight * (double)lap.blocked;
  }
  advance_clock(lap.end);
  step->count++;
  self->landmark = step->to;
  return step;
}

static struct weft_lap end_sample(const struct weft_process *self) {
  const struct weft_recorder *const recorder = self->recorder;
  if (self->landmark || recorder->slow_calls != self->slow_calls)
    return (struct weft_lap){.running = -1};
  return weft_end_lap(recorder->started, self->has_thread);
}

/* ---- Calls ---- */

void weft_settle_repeats(struct weft_end *end) {
  if (end->repeats.step)
    end->repeats.step->count += end->repeats.count;
  end->repeats.calls += end->repeats.count;
  end->repeats.count = 0;
}

struct weft_end *weft_record_call(struct weft_process *self, struct weft_channel *channel,
                                      enum weft_direction direction, size_t size) {
  if (!self || !self->recorder || !weft_points_into(&weft_channel_table, channel))
    return NULL;
  const struct weft_lap lap = end_sample(self);
  struct weft_end *const end = &channel->ends[direction];
  struct weft_repeats *const repeats = &end->repeats;
  if (channel->network != self->network || (end->user && end->user != self && end->user->network))
    return self->slow_calls++, NULL;
  struct weft_landmark wanted = {repeats->to ? repeats->to->stem : stem_for(self->recorder, channel->name), size,
                                 .kind = (enum weft_landmark_kind)direction};
  weft_settle_repeats(end);
  repeats->from = self->landmark ? self->landmark : self->recorder->from;
  repeats->step = take_step(self, lap, &wanted);
  if (repeats->to != self->landmark)
    repeats->countdown = random_up_to(self->recorder, self->landmark->gap);
  repeats->to = self->landmark;
  repeats->size = size;
  repeats->calls++;
  if (size >= LARGE_COPY && lap.running >= 0 && weft_available(end) >= size) {
    self->recorder->slow_calls = self->slow_calls;
    weft_start_lap(&self->recorder->copy_started, false, self->has_thread);
  }
  return end;
}

static void end_copy(const struct weft_process *self, const struct weft_end *end) {
  struct weft_recorder *const recorder = self->recorder;
  const struct weft_process *const other = weft_opposite(end)->user;
  const bool has_yielded = self->slow_calls != recorder->slow_calls && self->slow_calls % WEFT_CALLS_BETWEEN_YIELDS == 0;
  const struct weft_lap lap = has_yielded ? (struct weft_lap){.running = -1} : weft_end_lap(recorder->copy_started, self->has_thread);
  recorder->copy_started = 0;
  if (lap.running < 0 || !other || !other->recorder)
    return;
  struct weft_copies *const copies = &recorder->copies[atomic_load_explicit(&other->recorder->core, memory_order_relaxed) != recorder->core];
  copies->nanoseconds += recorder->weight * (double)lap.running;
  copies->bytes += recorder->weight * (double)end->repeats.size;
}

void weft_record_return(struct weft_process *self, struct weft_end *end) {
  if (!end)
    return;
  if (self->recorder->copy_started)
    end_copy(self, end);
  weft_stamp(self);
  if (--end->repeats.countdown <= 0 && self->landmark)
    weft_start_sample(self, end);
}

void weft_record_start(struct weft_process *self) {
  self->landmark = self->recorder->start;
  weft_start_sample(self, NULL);
}

void weft_record_end(struct weft_process *self) {
  take_step(self, end_sample(self), &(struct weft_landmark){.kind = WEFT_AT_END});
}
