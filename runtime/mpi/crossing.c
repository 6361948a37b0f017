/* The slow path of reads and writes on a link. Small ones go through the rings, and are told in
 * batches. A large one can go from the writer's own memory straight into the reader's; it then
 * takes up its room in both rings all the same, so the bound holds. */
#include "runtime/channels/ring.h"
#include "runtime/channels/seats.h"
#include "runtime/channels/spinning.h"
#include "runtime/channels/waiting.h"
#include "runtime/mpi/post.h"
#include "runtime/mpi/session.h"
#include "runtime/threads/wait.h"

#include <string.h>

enum { BATCH = 16 << 10, LARGEST_GROWTH = 16 << 20, LONGEST_DISTRUST = 256 };

/* In nanoseconds. A loan may also take one for each byte that is on its way. */
enum { POLL = 50000, PROMPT_LOAN = 100000 };

static struct weft_session *session_of(const struct weft_call *call) {
  return (struct weft_session *)call->self->scheduler->courier;
}

static bool has_core_to_itself(const struct weft_process *self) {
  return weft_has_seat_to_itself(self) && weft_may_spin();
}

/* To park and be woken would cost more than most waits last. */
static size_t await_part(const struct weft_call *call, size_t left) {
  if (left > 0 && !weft_is_ready(call->end))
    for (const long long deadline = weft_nanoseconds() + POLL;
         has_core_to_itself(call->self) && !weft_is_ready(call->end) && weft_spin(deadline);)
      weft_try_exchange(session_of(call), 0);
  return weft_await_part(call, left);
}

/* The run is cut short, so that a process which never waits comes back after a batch. */
static void finish_part(const struct weft_call *call, size_t size) {
  struct weft_end *const end = call->end;
  struct weft_rank_link *const link = end->channel->link;
  pthread_mutex_t *const lock = &call->self->scheduler->lock;
  weft_advance(end, size);
  if (end->moved - link->batch_start >= BATCH && pthread_mutex_trylock(lock) == 0) {
    link->batch_start = end->moved;
    weft_tell_peers(session_of(call));
    pthread_mutex_unlock(lock);
  }
  end->run = end->run < BATCH ? end->run : BATCH - 1;
}

/* ---- Reading ---- */

/* Returns how many bytes have landed since the last call. */
static size_t offer_landing(const struct weft_call *call, char *data, size_t size) {
  struct weft_landing *const landing = &call->end->channel->link->landing;
  pthread_mutex_lock(&call->self->scheduler->lock);
  const size_t landed = landing->landed;
  *landing = (struct weft_landing){.room = size};
  landing->bytes = data;
  pthread_mutex_unlock(&call->self->scheduler->lock);
  return landed;
}

bool weft_read_across(const struct weft_call *call, char *data) {
  size_t done = 0;
  for (size_t part, landed = 0; done < call->size; done += part) {
    const size_t left = call->size - done;
    const bool offers = left >= BATCH && !weft_is_ready(call->end);
    if (offers)
      offer_landing(call, data + done, left);
    part = await_part(call, left);
    if (offers)
      landed = offer_landing(call, NULL, 0);
    if (part == 0)
      break;
    if (landed == 0)
      memcpy(data + done, call->end->cursor, part);
    part = landed > 0 && landed < part ? landed : part;
    landed -= landed > 0 ? part : 0;
    finish_part(call, part);
  }
  return done == call->size;
}

/* ---- Writing ---- */

/* The other rank takes the bytes whether or not the reader wants them yet, so this wait is no part
 * of any deadlock. But a busy rank takes them late, and for a while they are copied instead. */
static void lend(const struct weft_call *call, const char *data, size_t size) {
  struct weft_rank_link *const link = call->end->channel->link;
  const long long start = weft_nanoseconds();
  const size_t ahead = link->channel->capacity - weft_available(call->end);
  union weft_request request;
  pthread_mutex_lock(&call->self->scheduler->lock);
  weft_tell_loan(session_of(call), link, data, size, &request);
  pthread_mutex_unlock(&call->self->scheduler->lock);
  while (!weft_is_returned(&request)) {
    weft_try_exchange(session_of(call), 0);
    if (!has_core_to_itself(call->self))
      weft_let_others_run(call->self);
  }
  if (weft_nanoseconds() - start < PROMPT_LOAN + (long long)(ahead + size))
    link->distrust /= 2;
  else
    link->distrust = link->distrust < LONGEST_DISTRUST ? 2 * link->distrust + 1 : link->distrust;
  link->copies_left = link->distrust / 2;
  call->end->run = 0;
}

/* Where Weft chooses the capacity, it makes room for two items, so that none waits for a credit. */
void weft_write_across(const struct weft_call *call, const char *data) {
  struct weft_rank_link *const link = call->end->channel->link;
  weft_raise_capacity(link->channel, 2 * weft_smaller(call->size, LARGEST_GROWTH));
  for (size_t done = 0, part; (part = await_part(call, call->size - done)) > 0; done += part) {
    part = weft_smaller(part, WEFT_LARGEST_BULK);
    if (part >= BATCH && link->copies_left == 0) {
      lend(call, data + done, part);
      continue;
    }
    link->copies_left -= part >= BATCH;
    memcpy(call->end->cursor, data + done, part);
    finish_part(call, part);
  }
}
