/* The C files here make one program, which runs the test that its argument names. */
#ifndef WEFT_TESTS_MCAPI_SUPPORT_H
#define WEFT_TESTS_MCAPI_SUPPORT_H

#include <mcapi.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define TEST(name)                                                                                 \
  static void test_##name(void);                                                                   \
  __attribute__((constructor)) static void add_##name(void) {                                      \
    add_test(#name, test_##name);                                                                  \
  }                                                                                                \
  static void test_##name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))

/* These call mcapi_NAME, and supply the status. */
#define GIVES(code, name, ...) (mcapi_##name(__VA_ARGS__, &status), CHECK(status == MCAPI_##code))
#define OK(name, ...) GIVES(SUCCESS, name, __VA_ARGS__)
#define FAILS(code, name, ...) GIVES(ERR_##code, name, __VA_ARGS__)
#define START(name, ...)                                                                           \
  (mcapi_##name(__VA_ARGS__, &status), CHECK(status == MCAPI_SUCCESS || status == MCAPI_PENDING))

#define SET(endpoint, name, value)                                                                 \
  OK(endpoint_set_attribute, endpoint, MCAPI_ENDP_ATTR_##name, &(mcapi_uint_t){value}, 4)
#define GET(endpoint, name) attribute(endpoint, MCAPI_ENDP_ATTR_##name)

enum { PATIENCE = 30000 }; /* milliseconds; only a failing test waits so long */

extern _Thread_local mcapi_status_t status;
extern _Thread_local mcapi_request_t request;
extern _Thread_local size_t size;
extern _Thread_local mcapi_info_t info;

/* Both ends of a packet channel, on one node. */
struct loop {
  mcapi_endpoint_t from, to;
  mcapi_pktchan_send_hndl_t output;
  mcapi_pktchan_recv_hndl_t input;
};

void add_test(const char *name, void (*run)(void));
_Noreturn void fail(const char *text, const char *file, int line);

/* In domain 0. A test starts as node 0, or as the node that a second argument gives. */
void become(mcapi_node_t node);
pthread_t start_node(mcapi_node_t node, void (*body)(void));
void join(pthread_t thread);

mcapi_endpoint_t create(mcapi_port_t port);
mcapi_endpoint_t get(mcapi_node_t node, mcapi_port_t port);
mcapi_uint_t attribute(mcapi_endpoint_t endpoint, mcapi_uint_t number);
size_t finish(mcapi_request_t pending);

struct loop make_ends(mcapi_uint_t buffers);
void open_ends(struct loop *loop);
struct loop make_loop(mcapi_uint_t buffers);
struct loop make_scalar_loop(void);

/* A packet channel from port 1 of one node to port 0 of another. */
mcapi_pktchan_send_hndl_t open_output(mcapi_node_t receiver);
mcapi_pktchan_recv_hndl_t open_input(mcapi_uint_t buffers);

void send_number(mcapi_pktchan_send_hndl_t output, int number);
int *hold_number(mcapi_pktchan_recv_hndl_t input);
int receive_number(mcapi_pktchan_recv_hndl_t input);

/* Long enough for another node to fall asleep. */
void linger(void);

#endif
