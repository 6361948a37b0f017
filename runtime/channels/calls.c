#include "runtime/channels/calls.h"

#include "runtime/channels/ends.h"
#include "runtime/channels/failure.h"
#include "runtime/channels/names.h"
#include "runtime/channels/ring.h"
#include "runtime/channels/stopping.h"
#include "runtime/channels/table.h"
#include "runtime/channels/waiting.h"
#include "runtime/profile/recorder.h"

enum { DROPS_BEFORE_SECOND_SWEEP = 1024 };

static bool is_within_reach(const struct weft_process *self, const struct weft_channel *channel) {
  return self && weft_is_slot(&weft_channel_table, channel, sizeof *channel) &&
         weft_is_within(self->building ? self->building : self->network, channel->network);
}

static _Noreturn void refuse(const struct weft_process *self, const struct weft_channel *channel,
                             enum weft_direction direction, struct weft_place place) {
  const char *what = "something that is not a channel of its network";
  if (!channel)
    what = "a null channel";
  else if (!self)
    what = "something that is not a channel, or whose network has ended or runs elsewhere";
  weft_die(place, "%s %s %s", self ? weft_process_label(self).text : "the program",
           direction == WEFT_WRITING ? "writes to" : "reads from", what);
}

struct weft_call weft_begin_call(struct weft_process *self, struct weft_channel *channel,
                                 enum weft_direction direction, size_t size,
                                 struct weft_place place) {
  if (!place.file && self)
    place = self->place;
  if (!is_within_reach(self, channel))
    refuse(self, channel, direction, place);
  struct weft_end *const end = &channel->ends[direction];
  if (++self->slow_calls % WEFT_CALLS_BETWEEN_YIELDS == 0) {
    weft_record_pause(self, end);
    weft_yield(self);
    weft_record_resumption(self);
  }
  if (self->is_stopping)
    weft_end_process(self);
  if (end->user != self)
    weft_claim_end(end, self, place);
  return (struct weft_call){self, end, size, place};
}

/* Later sweeps notice what the first could not: that an end has gone to another candidate. */
static void note_drop(struct weft_process *self, struct weft_end *end) {
  const uint64_t drops = ++end->drops;
  end->run = 0;
  if (drops == 1 || (drops >= DROPS_BEFORE_SECOND_SWEEP && (drops & (drops - 1)) == 0))
    weft_sweep_around(self);
  if (self->is_stopping)
    weft_end_process(self);
}

bool weft_await_run(const struct weft_call *call) {
  struct weft_process *const self = call->self;
  struct weft_end *const end = call->end;
  for (;;) {
    /* Before the run is measured, or the last bytes could come in between. */
    const bool is_alone = weft_opposite(end)->closed;
    if (self->is_stopping)
      weft_end_process(self);
    if (is_alone && weft_is_write_end(end)) {
      note_drop(self, end);
      return false;
    }
    if (weft_measure_run(end) > 0)
      return true;
    if (is_alone && (self->traits & WEFT_ENDS_WHEN_STARVED))
      weft_end_process(self);
    if (is_alone)
      return false;
    weft_record_pause(self, end);
    weft_wait_at(self, end, call->size, call->place);
    weft_record_resumption(self);
    if (end->user != self) /* a block's ends are free while its processes run */
      weft_claim_end(end, self, call->place);
  }
}

size_t weft_await_part(const struct weft_call *call, size_t left) {
  if (call->end->window)
    weft_die(call->place, "%s uses '%s' while it holds a window on it",
             weft_process_label(call->self).text, weft_channel_label(call->end->channel).text);
  if (left == 0 || !weft_await_run(call))
    return 0;
  return weft_smaller(left, call->end->run);
}
