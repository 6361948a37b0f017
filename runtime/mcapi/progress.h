/* Operations that may have to wait. Each is an attempt that is repeated until it gives something
 * other than MCAPI_PENDING. A node repeats all of its own whenever it waits for any one, so no
 * other thread or process ever touches its buffers. */
#ifndef WEFT_RUNTIME_MCAPI_PROGRESS_H
#define WEFT_RUNTIME_MCAPI_PROGRESS_H

#include "runtime/mcapi/node.h"

struct operation {
  mcapi_status_t (*attempt)(struct node *node, struct request *request);
  void (*withdraw)(struct node *node, struct request *request); /* optional */
  bool is_locked; /* it is attempted under the lock, and again only after a notification */
};

struct request {
  const struct operation *operation;
  mcapi_endpoint_t lane; /* transfers of one operation in one lane keep their order */

  /* The arguments, of which each operation has a few. */
  mcapi_endpoint_t endpoint, destination;
  unsigned name, port, role, priority;
  const void *input;
  void *output;
  size_t size;

  mcapi_status_t status;
  size_t moved;
  bool is_started; /* the first attempt is over */
  unsigned news_seen;
  uint64_t finished_at;
  struct request *previous, *next; /* among the pending; `next` also links the free */
  struct request *ahead, *behind;  /* in its lane. With one ahead, an attempt only checks. */

  mcapi_request_t handle;
  bool is_live, has_waiter;
};

/* Makes the first attempt. A request that stays pending must stay where it is. */
mcapi_status_t weft_mcapi_start(struct node *node, struct request *request);

/* True if any request finished. */
bool weft_mcapi_advance(struct node *node);

/* Ends a pending request with the given status. */
void weft_mcapi_withdraw(struct node *node, struct request *request, mcapi_status_t status);

typedef bool condition(const struct node *node, const void *subject);

/* False if the time runs out first. */
bool weft_mcapi_await(struct node *node, condition *holds, const void *subject,
                      mcapi_timeout_t timeout);

/* The whole of a blocking call. */
mcapi_status_t weft_mcapi_perform(struct node *node, struct request *request,
                                  mcapi_timeout_t timeout);

#endif
