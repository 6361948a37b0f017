#include "support.h"

#include <stdio.h>
#include <unistd.h>

_Thread_local mcapi_status_t status;
_Thread_local mcapi_request_t request;
_Thread_local size_t size;
_Thread_local mcapi_info_t info;

static struct test {
  const char *name;
  void (*run)(void);
} tests[200];
static int test_count;

struct launch {
  mcapi_node_t node;
  void (*body)(void);
};

void add_test(const char *name, void (*run)(void)) {
  CHECK(test_count < 200);
  tests[test_count++] = (struct test){name, run};
}

void fail(const char *text, const char *file, int line) {
  char name[MCAPI_MAX_STATUS_MSG_LEN] = "";
  mcapi_display_status(status, name, sizeof name);
  fprintf(stderr, "%s:%d: failed: %s (last status %s)\n", file, line, text, name);
  abort();
}

void become(mcapi_node_t node) {
  OK(initialize, 0, node, NULL, NULL, &info);
}

static void *run_node(void *argument) {
  const struct launch launch = *(struct launch *)argument;
  free(argument);
  become(launch.node);
  launch.body();
  return NULL; /* which finalizes the node */
}

pthread_t start_node(mcapi_node_t node, void (*body)(void)) {
  struct launch *const launch = malloc(sizeof *launch);
  CHECK(launch);
  *launch = (struct launch){node, body};
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 1 << 18);
  CHECK(pthread_create(&thread, &attributes, run_node, launch) == 0);
  pthread_attr_destroy(&attributes);
  return thread;
}

void join(pthread_t thread) {
  CHECK(pthread_join(thread, NULL) == 0);
}

mcapi_endpoint_t create(mcapi_port_t port) {
  const mcapi_endpoint_t endpoint = mcapi_endpoint_create(port, &status);
  CHECK(status == MCAPI_SUCCESS);
  return endpoint;
}

mcapi_endpoint_t get(mcapi_node_t node, mcapi_port_t port) {
  const mcapi_endpoint_t endpoint = mcapi_endpoint_get(0, node, port, PATIENCE, &status);
  CHECK(status == MCAPI_SUCCESS);
  return endpoint;
}

mcapi_uint_t attribute(mcapi_endpoint_t endpoint, mcapi_uint_t number) {
  mcapi_uint_t value;
  OK(endpoint_get_attribute, endpoint, number, &value, sizeof value);
  return value;
}

size_t finish(mcapi_request_t pending) {
  CHECK(mcapi_wait(&pending, &size, MCAPI_TIMEOUT_INFINITE, &status) && status == MCAPI_SUCCESS);
  return size;
}

struct loop make_ends(mcapi_uint_t buffers) {
  const struct loop loop = {.from = create(MCAPI_PORT_ANY), .to = create(MCAPI_PORT_ANY)};
  SET(loop.to, NUM_RECV_BUFFERS, buffers);
  SET(loop.from, TIMEOUT, 1);
  SET(loop.to, TIMEOUT, 1);
  return loop;
}

void open_ends(struct loop *loop) {
  mcapi_request_t requests[3];
  START(pktchan_connect_i, loop->from, loop->to, &requests[0]);
  START(pktchan_send_open_i, &loop->output, loop->from, &requests[1]);
  START(pktchan_recv_open_i, &loop->input, loop->to, &requests[2]);
  for (int index = 0; index < 3; index++)
    finish(requests[index]);
}

struct loop make_loop(mcapi_uint_t buffers) {
  struct loop loop = make_ends(buffers);
  open_ends(&loop);
  return loop;
}

struct loop make_scalar_loop(void) {
  struct loop loop = make_ends(4);
  mcapi_request_t requests[3];
  START(sclchan_connect_i, loop.from, loop.to, &requests[0]);
  START(sclchan_send_open_i, &loop.output, loop.from, &requests[1]);
  START(sclchan_recv_open_i, &loop.input, loop.to, &requests[2]);
  for (int index = 0; index < 3; index++)
    finish(requests[index]);
  return loop;
}

mcapi_pktchan_send_hndl_t open_output(mcapi_node_t receiver) {
  const mcapi_endpoint_t from = create(1);
  get(receiver, 2); /* made once port 0 has its attributes */
  START(pktchan_connect_i, from, get(receiver, 0), &request);
  finish(request);
  mcapi_pktchan_send_hndl_t output;
  START(pktchan_send_open_i, &output, from, &request);
  finish(request);
  return output;
}

mcapi_pktchan_recv_hndl_t open_input(mcapi_uint_t buffers) {
  const mcapi_endpoint_t to = create(0);
  SET(to, NUM_RECV_BUFFERS, buffers);
  create(2);
  mcapi_pktchan_recv_hndl_t input;
  START(pktchan_recv_open_i, &input, to, &request);
  finish(request);
  return input;
}

void send_number(mcapi_pktchan_send_hndl_t output, int number) {
  OK(pktchan_send, output, &number, sizeof number);
}

int *hold_number(mcapi_pktchan_recv_hndl_t input) {
  void *packet;
  OK(pktchan_recv, input, &packet, &size);
  CHECK(size == sizeof(int));
  return packet;
}

int receive_number(mcapi_pktchan_recv_hndl_t input) {
  const int *const packet = hold_number(input);
  const int number = *packet;
  OK(pktchan_release, packet);
  return number;
}

void linger(void) {
  usleep(20000);
}

int main(int argc, char **argv) {
  CHECK(argc >= 2);
  const struct test *test = tests;
  while (test->name && strcmp(test->name, argv[1]) != 0)
    test++;
  CHECK(test->name);
  become(argc > 2 ? (mcapi_node_t)strtoul(argv[2], NULL, 10) : 0);
  test->run();
  mcapi_finalize(NULL);
  return 0;
}
