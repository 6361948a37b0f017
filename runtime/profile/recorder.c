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

enum {
  FIRST_SAMPLES = 4,   /* after n samples, the gap is at most n * n over this */
  RARE_STEP = 4,       /* the watch is checked the first so many times that a step is taken */
  LONGEST_GAP = 1024,  /* steps between samples */
  LONGEST_STRIDE = 32, /* waits between watches */
  LARGE_COPY = 1024,   /* bytes */
};

/* In nanoseconds. */
enum {
  SHORT_SPACING = 50000, /* of steps for each sample, which costs a hundredth of that */
  LONG_SPACING = 200000, /* the same where a sample reads the thread's own clock */
  WATCH_SPACING = 20000,
  NOTABLE_STEP = 1000000, /* so long a step counts once, however it was found */
};

struct weft_stem {
  struct weft_stem *next;
  char text[];
};

atomic_bool weft_is_recording;

/* ---- Landmarks and steps ---- */

static const char *stem_for(struct weft_recorder *recorder, const char *name) {
  struct weft_stem *const made = weft_zeros_or_die(1, sizeof *made + strlen(name) + 1);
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
  landmark = weft_zeros_or_die(1, sizeof *landmark);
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

static struct weft_step *find_step(struct weft_recorder *recorder, struct weft_landmark *from,
                                   struct weft_landmark *wanted) {
  struct weft_step *step = step_towards(from, wanted);
  if (!step && wanted->stem &&
      (recorder->landmark_count >= LANDMARK_LIMIT || recorder->step_count >= STEP_LIMIT)) {
    wanted->size = WEFT_ANY_SIZE;
    step = step_towards(from, wanted);
  }
  if (step)
    return step;
  step = weft_zeros_or_die(1, sizeof *step);
  *step = (struct weft_step){landmark_like(recorder, wanted), .next = from->steps};
  recorder->step_count++;
  return from->steps = step;
}

struct weft_recorder *weft_make_recorder(void) {
  struct weft_recorder *const recorder = weft_zeros_or_die(1, sizeof *recorder);
  recorder->start = landmark_like(recorder, &(struct weft_landmark){.kind = WEFT_AT_START});
  recorder->random = (unsigned)((uintptr_t)recorder >> 4);
  recorder->watch_stride = 1;
  pthread_mutex_init(&recorder->lock, NULL);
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
  const double affordable = (is_long(landmark) ? LONG_SPACING : SHORT_SPACING) * landmark->samples /
                            (landmark->nanoseconds + 1);
  const double prudent = landmark->samples * landmark->samples / FIRST_SAMPLES;
  const double gap = affordable < prudent ? affordable : prudent;
  landmark->gap = gap < LONGEST_GAP ? (int)gap + 1 : LONGEST_GAP;
}

static void add_lap(struct weft_step *step, struct weft_lap lap, double weight) {
  weft_add_sample(&step->times, lap.running, weight);
  step->blocked += weight * (double)lap.blocked;
  step->sleeps += lap.blocked ? weight : 0;
}

/* ---- The watch ---- */

/* The step that was taken last gets the blame. */
void weft_check_watch(struct weft_process *self, struct weft_step *step) {
  struct weft_recorder *const recorder = self->recorder;
  if (!step || !self->watch_weight || weft_nanoseconds() - recorder->watched_since < NOTABLE_STEP)
    return;
  const struct weft_lap lap = weft_end_lap(recorder->watched_since, self->has_thread);
  recorder->watched_since = lap.end;
  pthread_mutex_lock(&recorder->lock);
  if (lap.running + lap.blocked > NOTABLE_STEP / 2)
    add_lap(step, lap, self->watch_weight);
  pthread_mutex_unlock(&recorder->lock);
}

void weft_start_watch(struct weft_process *self) {
  struct weft_recorder *const recorder = self->recorder;
  self->watch_weight = recorder->watch_stride;
  self->watch_countdown = random_up_to(recorder, 2 * recorder->watch_stride - 1);
  weft_start_lap(&recorder->watched_since, false, self->has_thread);
}

static void pace_watch(const struct weft_process *self, struct weft_lap lap) {
  struct weft_recorder *const recorder = self->recorder;
  recorder->waits += self->waits - recorder->waits_at_sample;
  recorder->waits_at_sample = self->waits;
  recorder->nanoseconds += lap.running > 0 ? recorder->weight * (double)lap.running : 0;
  const double stride =
      self->has_thread ? 0 : recorder->waits * WATCH_SPACING / (recorder->nanoseconds + 1);
  recorder->watch_stride = stride < LONGEST_STRIDE ? (int)stride + 1 : LONGEST_STRIDE;
}

/* ---- Laps ---- */

/* The gaps are random, so that they do not keep in step with the program. */
void weft_start_sample(struct weft_process *self, struct weft_end *end) {
  struct weft_recorder *const recorder = self->recorder;
  struct weft_landmark *const from = recorder->from = self->landmark;
  if (end) {
    weft_check_watch(self, end->repeats.step);
    end->repeats.countdown = random_up_to(recorder, 2 * from->gap - 1);
  }
  recorder->weight = end ? from->gap : 1;
  recorder->slow_calls = self->slow_calls;
  atomic_store_explicit(&recorder->core, sched_getcpu(), memory_order_relaxed);
  self->landmark = NULL; /* so that the next call is no repeat */
  weft_start_lap(&recorder->started, is_long(from), self->has_thread);
}

static struct weft_lap end_sample(const struct weft_process *self) {
  struct weft_recorder *const recorder = self->recorder;
  if (self->landmark || recorder->slow_calls != self->slow_calls)
    return (struct weft_lap){.running = -1};
  const struct weft_lap lap = weft_end_lap(recorder->started, self->has_thread);
  if (lap.end - recorder->started >= NOTABLE_STEP)
    recorder->weight = 1;
  recorder->watched_since = lap.end;
  pace_watch(self, lap);
  return lap;
}

static struct weft_landmark *last_landmark(const struct weft_process *self) {
  return self->landmark ? self->landmark : self->recorder->from;
}

/* The caller holds the lock. */
static struct weft_step *take_step(struct weft_process *self, struct weft_lap lap,
                                   struct weft_landmark *wanted) {
  struct weft_recorder *const recorder = self->recorder;
  struct weft_landmark *const from = last_landmark(self);
  struct weft_step *const step = find_step(recorder, from, wanted);
  if (lap.running >= 0) {
    learn_from(from, lap.running);
    add_lap(step, lap, recorder->weight);
  }
  step->count++;
  self->landmark = step->to;
  return step;
}

/* ---- Calls ---- */

static void hand_over_repeats(struct weft_repeats *repeats) {
  const uint32_t count = atomic_load_explicit(&repeats->count, memory_order_relaxed);
  atomic_store_explicit(&repeats->count, 0, memory_order_relaxed);
  if (repeats->step)
    repeats->step->count += count;
  repeats->calls += count;
}

uint64_t weft_settle_repeats(struct weft_end *end) {
  const struct weft_process *const user = end->user;
  if (!user || !user->recorder || user->network != end->channel->network)
    return 0;
  pthread_mutex_lock(&user->recorder->lock);
  hand_over_repeats(&end->repeats);
  const uint64_t calls = end->repeats.calls;
  pthread_mutex_unlock(&user->recorder->lock);
  return calls;
}

/* Returns how often it has been taken. */
static unsigned long long take_step_to(struct weft_process *self, struct weft_lap lap,
                                       struct weft_end *end, size_t size) {
  struct weft_recorder *const recorder = self->recorder;
  struct weft_repeats *const repeats = &end->repeats;
  pthread_mutex_lock(&recorder->lock);
  struct weft_landmark wanted = {
      repeats->to ? repeats->to->stem : stem_for(recorder, end->channel->name), size,
      .kind = weft_is_write_end(end) ? WEFT_AT_WRITE : WEFT_AT_READ};
  hand_over_repeats(repeats);
  repeats->from = last_landmark(self);
  repeats->step = take_step(self, lap, &wanted);
  if (repeats->to != self->landmark)
    repeats->countdown = random_up_to(recorder, self->landmark->gap);
  repeats->to = self->landmark;
  repeats->size = size;
  repeats->calls++;
  const unsigned long long count = repeats->step->count;
  pthread_mutex_unlock(&recorder->lock);
  return count;
}

struct weft_end *weft_record_call(struct weft_process *self, struct weft_channel *channel,
                                  enum weft_direction direction, size_t size) {
  if (!self || !self->recorder || !weft_points_into(&weft_channel_table, channel))
    return NULL;
  const struct weft_lap lap = end_sample(self);
  struct weft_end *const end = &channel->ends[direction];
  if (channel->network != self->network || (end->user && end->user != self && end->user->network)) {
    self->slow_calls++; /* a step that holds such a call is not timed */
    return NULL;
  }
  if (take_step_to(self, lap, end, size) <= RARE_STEP)
    weft_check_watch(self, end->repeats.step);
  if (size >= LARGE_COPY && lap.running >= 0 && weft_available(end) >= size) {
    self->recorder->slow_calls = self->slow_calls;
    weft_start_lap(&self->recorder->copy_started, false, self->has_thread);
  }
  return end;
}

static void end_copy(const struct weft_process *self, const struct weft_end *end) {
  struct weft_recorder *const recorder = self->recorder;
  const struct weft_process *const other = weft_opposite(end)->user;
  const bool has_yielded =
      self->slow_calls != recorder->slow_calls && self->slow_calls % WEFT_CALLS_BETWEEN_YIELDS == 0;
  const struct weft_lap lap = has_yielded ? (struct weft_lap){.running = -1}
                                          : weft_end_lap(recorder->copy_started, self->has_thread);
  recorder->copy_started = 0;
  if (lap.running < 0 || !other || !other->recorder)
    return;
  const bool is_far =
      atomic_load_explicit(&other->recorder->core, memory_order_relaxed) != recorder->core;
  struct weft_copies *const copies = &recorder->copies[is_far];
  pthread_mutex_lock(&recorder->lock);
  copies->nanoseconds += recorder->weight * (double)lap.running;
  copies->bytes += recorder->weight * (double)end->repeats.size;
  pthread_mutex_unlock(&recorder->lock);
}

void weft_record_return(struct weft_process *self, struct weft_end *end) {
  if (!end)
    return;
  if (self->recorder->copy_started)
    end_copy(self, end);
  if (--end->repeats.countdown <= 0 && self->landmark)
    weft_start_sample(self, end);
}

void weft_record_start(struct weft_process *self) {
  self->landmark = self->recorder->start;
  self->watch_weight = 1;
  self->recorder->waits_at_sample = 0;
  weft_start_sample(self, NULL);
}

void weft_record_end(struct weft_process *self) {
  const struct weft_lap lap = end_sample(self);
  pthread_mutex_lock(&self->recorder->lock);
  struct weft_step *const step = take_step(self, lap, &(struct weft_landmark){.kind = WEFT_AT_END});
  pthread_mutex_unlock(&self->recorder->lock);
  weft_check_watch(self, step);
}
