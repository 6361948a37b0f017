/* What the standard says, on one node that talks to itself. */
#include "support.h"

TEST(a_node_may_start_again_and_keeps_nothing) {
  const mcapi_endpoint_t old = create(0);
  OK(msg_send, old, old, "x", 1, 0);
  START(endpoint_get_i, 0, 1, 0, &(mcapi_endpoint_t){0}, &request);
  mcapi_finalize(&status);
  CHECK(status == MCAPI_SUCCESS);
  mcapi_node_attributes_t attributes;
  mcapi_node_attr_type_t type = MCAPI_NODE_ATTR_TYPE_REGULAR;
  OK(node_init_attributes, &attributes);
  OK(node_set_attribute, &attributes, MCAPI_NODE_ATTR_TYPE, &type, sizeof type);
  OK(initialize, 255, 16383, &attributes, NULL, &info);
  CHECK(mcapi_domain_id_get(NULL) == 255 && mcapi_node_id_get(NULL) == 16383);
  CHECK(info.mcapi_version == 0x2015 && info.number_of_ports == MCAPI_MAX_PORT);
  type = 9;
  OK(node_get_attribute, 255, 16383, MCAPI_NODE_ATTR_TYPE, &type, sizeof type);
  CHECK(type == MCAPI_NODE_ATTR_TYPE_REGULAR);
  FAILS(REQUEST_INVALID, test, &request, &size);
  CHECK(mcapi_msg_available(create(0), &status) == 0 && status == MCAPI_SUCCESS);
}

TEST(every_status_has_a_name) {
  char text[MCAPI_MAX_STATUS_MSG_LEN];
  for (mcapi_status_t code = 1; code < MCAPI_STATUSCODE_END; code++)
    CHECK(mcapi_display_status(code, text, sizeof text) && strncmp(text, "MCAPI_", 6) == 0);
  CHECK(strcmp(mcapi_display_status(43, text, sizeof text), "MCAPI_ERR_GENERAL") == 0);
  CHECK(strcmp(mcapi_display_status(1, text, 4), "MCA") == 0);
  CHECK(!mcapi_display_status(0, text, 32) && !mcapi_display_status(44, text, 32));
}

TEST(deleting_loses_messages) {
  const mcapi_endpoint_t from = create(0), to = create(1);
  OK(msg_send, from, to, "x", 1, 0);
  OK(endpoint_delete, to);
  CHECK(mcapi_msg_available(create(1), NULL) == 0);
  FAILS(ENDP_INVALID, msg_send, from, to, "x", 1, 0);
}

TEST(messages_come_by_priority_and_then_in_order) {
  const struct loop ends = make_ends(4);
  const mcapi_priority_t priorities[] = {7, 0, 7, 0};
  for (int index = 0; index < 4; index++)
    OK(msg_send, ends.from, ends.to, &"cadb"[index], 1, priorities[index]);
  GIVES(TIMEOUT, msg_send, ends.from, ends.to, "e", 1, 0);
  char text[5] = "";
  for (unsigned index = 0; index < 4; index++) {
    CHECK(mcapi_msg_available(ends.to, NULL) == 4 - index);
    CHECK(GET(ends.to, NUM_RECV_BUFFERS) == index);
    OK(msg_recv, ends.to, text + index, 1, &size);
  }
  CHECK(strcmp(text, "abcd") == 0);
  GIVES(TIMEOUT, msg_recv, ends.to, text, 1, &size);
}

TEST(a_message_may_be_empty_and_a_long_one_stays) {
  const struct loop ends = make_ends(4);
  char text[4];
  OK(msg_send, ends.from, ends.to, NULL, 0, 0);
  OK(msg_send, ends.from, ends.to, "abc", 4, 0);
  OK(msg_recv, ends.to, text, 4, &size);
  CHECK(size == 0);
  FAILS(MSG_TRUNCATED, msg_recv, ends.to, text, 3, &size);
  START(msg_recv_i, ends.to, text, 3, &request);
  FAILS(MSG_TRUNCATED, test, &request, &size);
  FAILS(MSG_TRUNCATED, wait, &request, &size, 0);
  START(msg_recv_i, ends.to, text, 4, &request);
  CHECK(finish(request) == 4 && strcmp(text, "abc") == 0);
}

TEST(pending_messages_keep_their_order) {
  const struct loop ends = make_ends(1);
  mcapi_request_t sends[4];
  for (int index = 0; index < 4; index++)
    START(msg_send_i, ends.from, ends.to, &"ab-c"[index], 1, 0, &sends[index]);
  OK(cancel, &sends[2]);
  char text[4] = "";
  for (int index = 0; index < 3; index++)
    OK(msg_recv, ends.to, text + index, 1, &size);
  CHECK(strcmp(text, "abc") == 0 && finish(sends[3]) == 1);
}

TEST(an_open_completes_when_both_ends_have_opened) {
  struct loop loop = make_ends(1);
  mcapi_request_t first;
  GIVES(PENDING, pktchan_recv_open_i, &loop.input, loop.to, &first);
  OK(cancel, &first);
  CHECK(GET(loop.to, STATUS) == 0);
  GIVES(PENDING, pktchan_recv_open_i, &loop.input, loop.to, &first);
  START(pktchan_connect_i, loop.from, loop.to, &request);
  GIVES(TIMEOUT, wait, &first, &size, 1);
  CHECK(GET(loop.to, STATUS) & MCAPI_ENDP_ATTR_STATUS_OPEN_PENDING);
  START(pktchan_send_open_i, &loop.output, loop.from, &request);
  finish(first);
  finish(request);
  CHECK(GET(loop.from, STATUS) == (MCAPI_ENDP_ATTR_STATUS_CONNECTED | MCAPI_ENDP_ATTR_STATUS_OPEN |
                                   MCAPI_ENDP_ATTR_STATUS_PKTCHAN | MCAPI_ENDP_ATTR_STATUS_SEND));
}

TEST(local_memory_may_meet_shared) {
  for (unsigned pair = 0; pair < 9; pair++) {
    const struct loop ends = make_ends(1);
    SET(ends.from, MEMORY_TYPE, pair / 3);
    SET(ends.to, MEMORY_TYPE, pair % 3);
    mcapi_pktchan_connect_i(ends.from, ends.to, &request, &status);
    CHECK(status == ("YYNYYNNNY"[pair] == 'Y' ? MCAPI_SUCCESS : MCAPI_ERR_ATTR_INCOMPATIBLE));
  }
}

TEST(packets_keep_their_boundaries) {
  const struct loop loop = make_loop(9);
  const char *const text = "-abcdefgh";
  for (size_t length = 0; length < 9; length++)
    OK(pktchan_send, loop.output, length ? text + 1 : NULL, length);
  for (size_t length = 0; length < 9; length++) {
    void *packet;
    CHECK(mcapi_pktchan_available(loop.input, NULL) == 9 - length);
    OK(pktchan_recv, loop.input, &packet, &size);
    CHECK(size == length && memcmp(packet, text + 1, size) == 0);
    CHECK((uintptr_t)packet % MCAPI_BUF_ALIGN == 0);
    OK(pktchan_release, packet);
  }
}

TEST(capacities_are_exact) {
  const int capacities[] = {1, 3, 65536};
  for (int index = 0; index < 3; index++) {
    struct loop loop = make_ends((unsigned)capacities[index]);
    SET(loop.from, MAX_PAYLOAD_SIZE, 4);
    SET(loop.to, MAX_PAYLOAD_SIZE, 4);
    open_ends(&loop);
    FAILS(PKT_SIZE, pktchan_send, loop.output, "abcd", 5);
    for (int number = 0; number < capacities[index]; number++)
      send_number(loop.output, number);
    const int *const held = hold_number(loop.input);
    GIVES(TIMEOUT, pktchan_send, loop.output, "", 0);
    OK(pktchan_release, held);
    CHECK(GET(loop.to, NUM_RECV_BUFFERS) == 1);
    send_number(loop.output, 0);
    GIVES(TIMEOUT, pktchan_send, loop.output, "", 0);
  }
}

TEST(packets_are_released_in_any_order) {
  const struct loop loop = make_loop(5);
  int *held[5] = {0}, expected[5];
  unsigned random = 1;
  for (int number = 0; number < 2000; number++) {
    random = random * 1103515245 + 12345;
    const unsigned place = (random >> 16) % 5;
    if (held[place]) {
      CHECK(*held[place] == expected[place]);
      OK(pktchan_release, held[place]);
    }
    send_number(loop.output, expected[place] = number);
    held[place] = hold_number(loop.input);
  }
}

TEST(release_test_follows_a_buffer) {
  const struct loop loop = make_loop(1);
  const int second = 2;
  send_number(loop.output, 1);
  GIVES(PENDING, pktchan_send_i, loop.output, &second, sizeof second, &request);
  CHECK(!mcapi_pktchan_release_test(&second, &status) && status == MCAPI_PENDING);
  const int *const held = hold_number(loop.input);
  GIVES(PENDING, pktchan_release_test, held);
  OK(pktchan_release, held);
  CHECK(mcapi_pktchan_release_test(&second, &status) && status == MCAPI_SUCCESS);
  CHECK(finish(request) == sizeof second && receive_number(loop.input) == 2);
}

TEST(scalars_have_widths) {
  const struct loop loop = make_scalar_loop();
  OK(sclchan_send_uint8, loop.output, 0xA1);
  OK(sclchan_send_uint16, loop.output, 0xA1B2);
  OK(sclchan_send_uint32, loop.output, 0xA1B2C3D4);
  OK(sclchan_send_uint64, loop.output, 0xA1B2C3D4E5F60718);
  GIVES(TIMEOUT, sclchan_send_uint8, loop.output, 0);
  FAILS(GENERAL, sclchan_recv_uint16, loop.input);
  CHECK(mcapi_sclchan_available(loop.input, NULL) == 4);
  CHECK(mcapi_sclchan_recv_uint8(loop.input, NULL) == 0xA1);
  CHECK(mcapi_sclchan_recv_uint16(loop.input, NULL) == 0xA1B2);
  CHECK(mcapi_sclchan_recv_uint32(loop.input, NULL) == 0xA1B2C3D4);
  CHECK(mcapi_sclchan_recv_uint64(loop.input, NULL) == 0xA1B2C3D4E5F60718);
  GIVES(PENDING, sclchan_send_close_i, loop.output, &request);
  OK(sclchan_recv_close_i, loop.input, &request);
}

TEST(closing_the_send_side_keeps_data) {
  const struct loop loop = make_loop(2);
  send_number(loop.output, 5);
  GIVES(PENDING, pktchan_send_close_i, loop.output, &request);
  CHECK(receive_number(loop.input) == 5);
  FAILS(CHAN_CLOSEPENDING, pktchan_recv, loop.input, &(void *){0}, &size);
  GIVES(PENDING, test, &request, &size);
}

TEST(closing_the_receive_side_drops_data) {
  struct loop loop = make_loop(2);
  mcapi_request_t first;
  send_number(loop.output, 5);
  GIVES(PENDING, pktchan_recv_close_i, loop.input, &first);
  FAILS(CHAN_CLOSEPENDING, pktchan_send, loop.output, "", 0);
  START(pktchan_send_close_i, loop.output, &request);
  finish(first);
  open_ends(&loop);
  send_number(loop.output, 6);
  CHECK(receive_number(loop.input) == 6);
}

TEST(only_a_wait_that_succeeds_frees_a_request) {
  const struct loop loop = make_loop(2);
  void *packet;
  GIVES(PENDING, pktchan_recv_i, loop.input, &packet, &request);
  CHECK(!mcapi_test(&request, &size, &status) && status == MCAPI_PENDING);
  CHECK(!mcapi_wait(&request, &size, 2, &status) && status == MCAPI_TIMEOUT);
  send_number(loop.output, 5);
  CHECK(mcapi_test(&request, &size, NULL) && mcapi_test(&request, &size, NULL));
  CHECK(finish(request) == sizeof(int) && *(int *)packet == 5);
  FAILS(REQUEST_INVALID, wait, &request, &size, 0);
}

TEST(wait_any_gives_the_first_to_finish) {
  const struct loop loops[] = {make_loop(1), make_loop(1), make_loop(1)};
  mcapi_request_t requests[3];
  void *packets[3];
  for (int index = 0; index < 3; index++)
    START(pktchan_recv_i, loops[index].input, &packets[index], &requests[index]);
  CHECK(mcapi_wait_any(3, requests, &size, 1, &status) == MCAPI_RETURN_VALUE_INVALID);
  CHECK(status == MCAPI_TIMEOUT);
  send_number(loops[2].output, 2);
  send_number(loops[1].output, 1);
  CHECK(mcapi_wait_any(3, requests, &size, 0, NULL) == 2 && *(int *)packets[2] == 2);
  CHECK(mcapi_wait_any(2, requests, &size, 0, NULL) == 1);
  OK(cancel, &requests[0]);
  send_number(loops[0].output, 7);
  CHECK(receive_number(loops[0].input) == 7);
}
