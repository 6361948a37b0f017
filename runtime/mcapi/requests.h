/* The requests that non-blocking calls hand to the program. */
#ifndef WEFT_RUNTIME_MCAPI_REQUESTS_H
#define WEFT_RUNTIME_MCAPI_REQUESTS_H

#include "runtime/mcapi/progress.h"

/* The whole of a non-blocking call. If it fails, the handle is zero. */
mcapi_status_t weft_mcapi_post(struct node *node, struct request wish, mcapi_request_t *handle);

void weft_mcapi_free_requests(struct node *node);

#endif
