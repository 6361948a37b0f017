/* Nodes that are threads of one process. */
#include "support.h"

#include <sys/resource.h>

static mcapi_node_t chain_length;
static int chain_items;
static mcapi_request_t foreign_request;
static void *foreign_packet;

static void link_of_chain(void) {
  const mcapi_node_t self = mcapi_node_id_get(NULL);
  const mcapi_pktchan_recv_hndl_t input = self > 1 ? open_input(1 + self % 3) : 0;
  const mcapi_pktchan_send_hndl_t output = open_output(self == chain_length ? 0 : self + 1);
  for (int number = 0; number < chain_items; number++)
    send_number(output, input ? receive_number(input) : number);
}

static void run_chain(mcapi_node_t length, int items) {
  static pthread_t threads[10000];
  chain_length = length;
  chain_items = items;
  for (mcapi_node_t node = 0; node < length; node++)
    threads[node] = start_node(node + 1, link_of_chain);
  const mcapi_pktchan_recv_hndl_t input = open_input(2);
  for (int number = 0; number < items; number++)
    CHECK(receive_number(input) == number);
  FAILS(TRANSMISSION, pktchan_recv, input, &(void *){0}, &size);
  for (mcapi_node_t node = 0; node < length; node++)
    join(threads[node]);
}

TEST(a_pair_streams) {
  run_chain(1, 20000);
}

TEST(a_chain_streams) {
  run_chain(6, 2000);
}

TEST(large_chain_of_nodes) {
  run_chain(10000, 2);
}

static void send_messages(void) {
  const mcapi_endpoint_t from = create(0), to = get(0, 0);
  for (unsigned message[] = {mcapi_node_id_get(NULL), 0}; message[1] < 1000; message[1]++)
    OK(msg_send, from, to, message, sizeof message, 0);
}

TEST(senders_share_a_small_mailbox) {
  const pthread_t threads[] = {start_node(1, send_messages), start_node(2, send_messages)};
  linger();
  const mcapi_endpoint_t own = create(0);
  SET(own, NUM_RECV_BUFFERS, 2);
  for (unsigned count = 0, next[3] = {0}, message[2]; count < 2000; count++) {
    OK(msg_recv, own, message, sizeof message, &size);
    CHECK(message[1] == next[message[0]]++);
  }
  join(threads[0]);
  join(threads[1]);
}

static void send_until_closed(void) {
  const mcapi_pktchan_send_hndl_t output = open_output(0);
  send_number(output, 1);
  FAILS(CHAN_CLOSEPENDING, pktchan_send, output, "", 0);
  START(pktchan_send_close_i, output, &request);
}

TEST(a_blocked_sender_sleeps_until_the_receiver_closes) {
  const pthread_t thread = start_node(1, send_until_closed);
  const mcapi_pktchan_recv_hndl_t input = open_input(1);
  CHECK(*hold_number(input) == 1);
  struct rusage before, after;
  getrusage(RUSAGE_THREAD, &before);
  GIVES(TIMEOUT, endpoint_get, 0, 9, 9, 200);
  getrusage(RUSAGE_THREAD, &after);
  CHECK(after.ru_nvcsw > before.ru_nvcsw && after.ru_nvcsw < before.ru_nvcsw + 20);
  START(pktchan_recv_close_i, input, &request);
  finish(request);
  join(thread);
}

static void meddle(void) {
  const mcapi_endpoint_t from = get(0, 0), to = get(0, 1);
  mcapi_uint_t value = GET(to, TIMEOUT);
  FAILS(ENDP_NOTOWNER, endpoint_delete, to);
  FAILS(ENDP_REMOTE, endpoint_set_attribute, to, MCAPI_ENDP_ATTR_TIMEOUT, &value, 4);
  FAILS(ENDP_INVALID, msg_recv, to, &value, 4, &size);
  FAILS(ENDP_INVALID, pktchan_recv_open_i, &value, to, &request);
  FAILS(BUF_INVALID, pktchan_release, foreign_packet);
  OK(pktchan_connect_i, from, to, &request);
  FAILS(REQUEST_INVALID, test, &foreign_request, &size);
  OK(pktchan_connect_i, create(0), get(0, 2), &request);
  mcapi_finalize(NULL);
  FAILS(NODE_INITIALIZED, initialize, 0, 0, NULL, NULL, &info);
  OK(initialize, 0, 0, NULL, &(mcapi_param_t)MCAPI_WEFT_PRIVATE_SYSTEM, &info);
  GIVES(TIMEOUT, endpoint_get, 0, 0, 0, 0);
}

TEST(another_node_may_connect_and_no_more) {
  const mcapi_endpoint_t from = create(0), orphan = create(2);
  const struct loop loop = make_loop(1);
  mcapi_endpoint_t handle;
  START(endpoint_get_i, 0, 0, 1, &handle, &foreign_request);
  create(1);
  send_number(loop.output, 1);
  foreign_packet = hold_number(loop.input);
  join(start_node(1, meddle));
  CHECK(GET(from, STATUS) & MCAPI_ENDP_ATTR_STATUS_CONNECTED);
  FAILS(ENDP_DELETED, pktchan_recv_open_i, &handle, orphan, &request);
  OK(endpoint_delete, orphan);
}

static void *wait_as_guest(void *barrier) {
  OK(initialize, 0, 0, NULL, &(mcapi_param_t)MCAPI_WEFT_SHARED_NODE, &info);
  do
    mcapi_wait(&foreign_request, &size, MCAPI_TIMEOUT_INFINITE, &status);
  while (status == MCAPI_ERR_WAIT_PENDING);
  CHECK(status == MCAPI_ERR_REQUEST_CANCELLED);
  pthread_barrier_wait(barrier);
  return NULL;
}

TEST(a_cancel_wakes_the_one_waiter) {
  mcapi_finalize(NULL);
  OK(initialize, 0, 0, NULL, &(mcapi_param_t)MCAPI_WEFT_SHARED_NODE, &info);
  START(msg_recv_i, create(0), &size, 1, &foreign_request);
  pthread_t guest;
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, NULL, 2);
  CHECK(pthread_create(&guest, NULL, wait_as_guest, &barrier) == 0);
  do {
    linger();
    mcapi_wait(&foreign_request, &size, 0, &status);
  } while (status == MCAPI_TIMEOUT);
  CHECK(status == MCAPI_ERR_WAIT_PENDING);
  mcapi_finalize(&status);
  CHECK(status == MCAPI_ERR_NODE_FINALFAILED);
  OK(cancel, &foreign_request);
  FAILS(REQUEST_INVALID, test, &foreign_request, &size);
  pthread_barrier_wait(&barrier);
  join(guest);
}
