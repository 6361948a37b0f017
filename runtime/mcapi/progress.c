#include "runtime/mcapi/progress.h"

#include "runtime/mcapi/bell.h"
#include "runtime/mcapi/futex.h"
#include "runtime/threads/wait.h"

enum { SPIN_NANOSECONDS = 50000 }; /* about what it costs to sleep and be woken */

static mcapi_status_t attempt(struct node *node, struct request *request) {
  const struct operation *const operation = request->operation;
  if (!operation->is_locked)
    return operation->attempt(node, request);
  const unsigned news = node->record->news;
  if (request->is_started && news == request->news_seen)
    return MCAPI_PENDING;
  request->news_seen = request->ahead ? news - 1 : news; /* its turn will come without news */
  return LOCKED(node, operation->attempt(node, request));
}

static struct request *last_in_lane(const struct node *node, const struct request *request) {
  struct request *other = node->last_pending;
  while (other && (other->lane != request->lane || other->operation != request->operation))
    other = other->previous;
  return other;
}

static void enqueue(struct node *node, struct request *request) {
  request->previous = node->last_pending;
  *(node->last_pending ? &node->last_pending->next : &node->first_pending) = request;
  node->last_pending = request;
  if (request->ahead)
    request->ahead->behind = request;
}

static void finish(struct node *node, struct request *request, mcapi_status_t status) {
  *(request->previous ? &request->previous->next : &node->first_pending) = request->next;
  *(request->next ? &request->next->previous : &node->last_pending) = request->previous;
  if (request->ahead)
    request->ahead->behind = request->behind;
  if (request->behind)
    request->behind->ahead = request->ahead;
  request->status = status;
  request->finished_at = ++node->finished_count;
  if (node->is_shared) /* another thread may be waiting for it */
    weft_mcapi_ring(node->shared, node->record);
}

bool weft_mcapi_advance(struct node *node) {
  const uint64_t before = node->finished_count;
  for (struct request *request = node->first_pending; request; request = request->next) {
    const mcapi_status_t status = request->ahead ? MCAPI_PENDING : attempt(node, request);
    if (status != MCAPI_PENDING)
      finish(node, request, status);
  }
  return node->finished_count != before;
}

mcapi_status_t weft_mcapi_start(struct node *node, struct request *request) {
  if (request->lane) {
    weft_mcapi_advance(node);
    request->ahead = last_in_lane(node, request);
  }
  request->status = attempt(node, request);
  request->is_started = true;
  if (request->status == MCAPI_PENDING)
    enqueue(node, request);
  else
    request->finished_at = ++node->finished_count;
  return request->status;
}

void weft_mcapi_withdraw(struct node *node, struct request *request, mcapi_status_t status) {
  if (request->operation->withdraw)
    request->operation->withdraw(node, request);
  finish(node, request, status);
}

/* The threads of a shared node do not spin, since they would keep each other out. */
static bool spin_until(struct node *node, condition *holds, const void *subject) {
  if (node->is_shared || !are_cores_free(node->shared))
    return false;
  const long long deadline = weft_nanoseconds() + SPIN_NANOSECONDS;
  while (weft_spin(deadline) && are_cores_free(node->shared)) {
    if (weft_mcapi_advance(node) && holds(node, subject)) {
      note_useful_spin(node->system, node->record);
      return true;
    }
  }
  return false;
}

/* It sleeps only after a round in which nothing finished. A request that has just come to the head
 * of its lane has then said what it awaits before the bell was armed. */
static bool sleep_until(struct node *node, condition *holds, const void *subject,
                        long long deadline) {
  while (!holds(node, subject) && (deadline == NEVER || weft_nanoseconds() < deadline)) {
    const unsigned armed = weft_mcapi_arm(node->shared, node->record);
    if (weft_mcapi_advance(node))
      continue;
    end_turn(node);
    sleep_while(&node->record->bell, armed, deadline);
    take_turn(node);
    weft_mcapi_advance(node);
  }
  if (weft_mcapi_disarm(node->shared, node->record) && node->is_shared)
    wake_sleepers(&node->record->bell); /* the other threads must arm it again */
  return holds(node, subject);
}

bool weft_mcapi_await(struct node *node, condition *holds, const void *subject,
                      mcapi_timeout_t timeout) {
  if (holds(node, subject) || (weft_mcapi_advance(node) && holds(node, subject)))
    return true;
  if (timeout == MCAPI_TIMEOUT_IMMEDIATE)
    return false;
  const long long deadline =
      timeout == MCAPI_TIMEOUT_INFINITE ? NEVER : weft_nanoseconds() + timeout * 1000000LL;
  return spin_until(node, holds, subject) || sleep_until(node, holds, subject, deadline);
}

static bool is_finished(const struct node *node, const void *request) {
  (void)node;
  return ((const struct request *)request)->status != MCAPI_PENDING;
}

mcapi_status_t weft_mcapi_perform(struct node *node, struct request *request,
                                  mcapi_timeout_t timeout) {
  weft_mcapi_start(node, request);
  if (!weft_mcapi_await(node, is_finished, request, timeout))
    weft_mcapi_withdraw(node, request, MCAPI_TIMEOUT);
  return request->status;
}
