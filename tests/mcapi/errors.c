/* The errors of each call. Those that take two nodes are in threads.c. */
#include "support.h"

static mcapi_uint_t value;
static mcapi_endpoint_t handle;

TEST(errors_of_nodes) {
  FAILS(NODE_INITIALIZED, initialize, 0, 1, NULL, NULL, &info);
  FAILS(DOMAIN_INVALID, node_get_attribute, MCAPI_MAX_DOMAIN, 0, 0, &value, 4);
  FAILS(NODE_INVALID, node_get_attribute, 0, 1, 0, &value, 4);
  FAILS(ATTR_NUM, node_get_attribute, 0, 0, 1, &value, 4);
  FAILS(ATTR_SIZE, node_get_attribute, 0, 0, 0, &value, 2);
  FAILS(ATTR_VALUE, node_set_attribute, &(mcapi_node_attributes_t){0}, 0, &(unsigned){1}, 4);
  FAILS(PARAMETER, node_init_attributes, NULL);
  mcapi_finalize(NULL);
  mcapi_finalize(&status);
  CHECK(status == MCAPI_ERR_NODE_NOTINIT && mcapi_node_id_get(NULL) == MCAPI_NODE_INVALID);
  FAILS(NODE_NOTINIT, endpoint_create, 0);
  FAILS(NODE_NOTINIT, pktchan_release, &value);
  FAILS(DOMAIN_INVALID, initialize, MCAPI_MAX_DOMAIN, 0, NULL, NULL, &info);
  FAILS(NODE_INVALID, initialize, 0, MCAPI_MAX_NODE, NULL, NULL, &info);
  FAILS(PARAMETER, initialize, 0, 0, NULL, NULL, NULL);
  char name[66] = "";
  setenv("WEFT_MCAPI_SYSTEM", memset(name, 'x', 65), 1);
  FAILS(NODE_INITFAILED, initialize, 0, 0, NULL, NULL, &info);
}

TEST(errors_of_attributes) {
  const mcapi_endpoint_t own = create(0);
  value = 77;
  FAILS(ATTR_NUM, endpoint_get_attribute, own, 64, &value, 4);
  FAILS(ATTR_SIZE, endpoint_get_attribute, own, MCAPI_ENDP_ATTR_TIMEOUT, &value, 8);
  FAILS(ATTR_NOTSUPPORTED, endpoint_get_attribute, own, MCAPI_ENDP_ATTR_GET_COUNT, &value, 4);
  FAILS(ENDP_INVALID, endpoint_get_attribute, ~0U, MCAPI_ENDP_ATTR_TIMEOUT, &value, 4);
  CHECK(value == 77 && GET(own, TIMEOUT) == MCAPI_TIMEOUT_INFINITE);
  FAILS(PARAMETER, endpoint_set_attribute, own, MCAPI_ENDP_ATTR_TIMEOUT, NULL, 4);
  FAILS(ATTR_VALUE, endpoint_set_attribute, own, MCAPI_ENDP_ATTR_MEMORY_TYPE, &value, 4);
  FAILS(ATTR_READONLY, endpoint_set_attribute, own, MCAPI_ENDP_ATTR_STATUS, &value, 4);
  handle = make_loop(1).to;
  FAILS(CHAN_CONNECTED, endpoint_set_attribute, handle, MCAPI_ENDP_ATTR_TIMEOUT, &value, 4);
}

TEST(errors_of_endpoints) {
  create(0);
  FAILS(ENDP_EXISTS, endpoint_create, 0);
  FAILS(PORT_INVALID, endpoint_create, MCAPI_MAX_PORT);
  FAILS(DOMAIN_INVALID, endpoint_get, MCAPI_MAX_DOMAIN, 0, 0, 0);
  FAILS(NODE_INVALID, endpoint_get_i, 0, MCAPI_MAX_NODE, 0, &handle, &request);
  FAILS(PORT_INVALID, endpoint_get, 0, 0, MCAPI_PORT_ANY, 0);
  FAILS(PARAMETER, endpoint_get_i, 0, 0, 0, NULL, &request);
  GIVES(TIMEOUT, endpoint_get, 0, 1, 0, 1);
  FAILS(ENDP_INVALID, endpoint_delete, 0);
  FAILS(CHAN_CONNECTED, endpoint_delete, make_loop(1).to);
}

TEST(errors_of_messages) {
  const struct loop ends = make_ends(1), loop = make_loop(1);
  SET(ends.to, MAX_PAYLOAD_SIZE, 3);
  FAILS(MSG_SIZE, msg_send, ends.from, ends.to, &value, 4, 0);
  FAILS(PRIORITY, msg_send_i, ends.from, ends.to, &value, 1, MCAPI_MIN_PRORITY + 1, &request);
  FAILS(PARAMETER, msg_send, ends.from, ends.to, NULL, 1, 0);
  FAILS(GENERAL, msg_send, ends.from, loop.to, &value, 1, 0);
  FAILS(ENDP_INVALID, msg_recv, 1, &value, 4, &size);
  FAILS(PARAMETER, msg_recv, ends.to, &value, 4, NULL);
  FAILS(ENDP_INVALID, msg_available, 1);
}

TEST(errors_of_connecting_and_opening) {
  const struct loop ends = make_ends(1);
  mcapi_request_t early;
  FAILS(ENDP_INVALID, pktchan_connect_i, ends.to, ends.to, &request);
  FAILS(ENDP_INVALID, pktchan_recv_open_i, &handle, 1, &request);
  SET(ends.to, MAX_PAYLOAD_SIZE, 3);
  FAILS(ATTR_INCOMPATIBLE, pktchan_connect_i, ends.from, ends.to, &request);
  SET(ends.from, MAX_PAYLOAD_SIZE, 3);
  START(sclchan_recv_open_i, &handle, ends.to, &early);
  START(pktchan_connect_i, ends.from, ends.to, &request);
  FAILS(CHAN_TYPE, wait, &early, &size, 0);
  FAILS(CHAN_CONNECTED, sclchan_connect_i, ends.from, ends.to, &request);
  FAILS(CHAN_TYPE, sclchan_recv_open_i, &handle, ends.to, &request);
  FAILS(CHAN_DIRECTION, pktchan_send_open_i, &handle, ends.to, &request);
  START(pktchan_recv_open_i, &handle, ends.to, &request);
  FAILS(CHAN_OPENPENDING, pktchan_recv_open_i, &handle, ends.to, &request);
  FAILS(CHAN_NOTOPEN, pktchan_recv_close_i, ends.to, &request);
}

TEST(errors_of_closing) {
  const struct loop loop = make_loop(1);
  FAILS(CHAN_OPEN, pktchan_recv_open_i, &handle, loop.to, &request);
  FAILS(CHAN_INVALID, pktchan_recv_close_i, 1, &request);
  FAILS(CHAN_TYPE, sclchan_recv_close_i, loop.input, &request);
  FAILS(CHAN_DIRECTION, pktchan_send_close_i, loop.input, &request);
  START(pktchan_recv_close_i, loop.input, &request);
  FAILS(CHAN_NOTOPEN, pktchan_recv_close_i, loop.input, &request);
  FAILS(CHAN_CLOSEPENDING, pktchan_recv_open_i, &handle, loop.to, &request);
  FAILS(CHAN_CLOSEPENDING, pktchan_connect_i, loop.from, loop.to, &request);
}

TEST(errors_of_transfers) {
  const struct loop loop = make_loop(1);
  FAILS(CHAN_INVALID, pktchan_send, loop.input, &value, 4);
  FAILS(CHAN_INVALID, pktchan_recv_i, loop.output, &(void *){0}, &request);
  FAILS(CHAN_INVALID, pktchan_available, 0);
  FAILS(CHAN_INVALID, sclchan_send_uint8, loop.output, 0);
  FAILS(CHAN_INVALID, sclchan_recv_uint8, loop.input);
  FAILS(PARAMETER, pktchan_send, loop.output, NULL, 1);
  FAILS(PARAMETER, pktchan_recv, loop.input, NULL, &size);
  FAILS(PKT_SIZE, pktchan_send_i, loop.output, &value, MCAPI_MAX_PACKET_SIZE + 1, &request);
  send_number(loop.output, 1);
  const int *const held = hold_number(loop.input);
  FAILS(BUF_INVALID, pktchan_release, &value);
  FAILS(BUF_INVALID, pktchan_release, held + 4);
  FAILS(BUF_INVALID, pktchan_release_test, NULL);
  OK(pktchan_release, held);
  FAILS(BUF_INVALID, pktchan_release, held);
}

TEST(errors_of_requests) {
  FAILS(PARAMETER, endpoint_get_i, 0, 1, 0, &handle, NULL);
  START(endpoint_get_i, 0, 1, 0, &handle, &request);
  FAILS(PARAMETER, wait, &request, NULL, 0);
  FAILS(PARAMETER, wait_any, 0, &request, &size, 0);
  OK(cancel, &request);
  FAILS(REQUEST_INVALID, cancel, &request);
  FAILS(REQUEST_INVALID, test, &request, &size);
  FAILS(REQUEST_INVALID, wait_any, 1, &request, &size, 0);
}

TEST(large_limits_of_a_node) {
  for (int port = 0; port < MCAPI_MAX_PORT; port++)
    create(MCAPI_PORT_ANY);
  FAILS(PORT_INVALID, endpoint_create, MCAPI_PORT_ANY);
  for (int count = 0; count < MCAPI_WEFT_MAX_GETS; count++)
    GIVES(PENDING, endpoint_get_i, 0, 1, 0, &handle, &request);
  FAILS(ENDP_GET_LIMIT, endpoint_get, 0, 1, 0, 0);
  for (int count = MCAPI_WEFT_MAX_GETS; count < MCAPI_WEFT_MAX_REQUESTS; count++)
    OK(endpoint_get_i, 0, 0, 0, &handle, &request);
  FAILS(REQUEST_LIMIT, endpoint_get_i, 0, 0, 0, &handle, &request);
}

/* Channels that carry nothing use up addresses, and hardly any memory. */
TEST(running_out_of_memory) {
  static const char message[MCAPI_MAX_MESSAGE_SIZE];
  for (mcapi_uint_t payload = MCAPI_WEFT_MAX_PAYLOAD_SIZE; payload >= 4096;) {
    const struct loop ends = make_ends(1);
    SET(ends.from, MAX_PAYLOAD_SIZE, payload);
    SET(ends.to, MAX_PAYLOAD_SIZE, payload);
    mcapi_pktchan_connect_i(ends.from, ends.to, &request, &status);
    CHECK(status == MCAPI_SUCCESS || status == MCAPI_ERR_GENERAL);
    payload /= status == MCAPI_SUCCESS ? 1 : 2;
  }
  const mcapi_endpoint_t own = create(0);
  FAILS(MEM_LIMIT, msg_send_i, own, own, message, sizeof message, 0, &request);
  FAILS(TRANSMISSION, msg_send, own, own, message, sizeof message, 0);
}
