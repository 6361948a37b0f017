/* 64-byte items between two cores: MCAPI packets beside Concurrency Kit's ring of the same depth.
 * Both receivers copy each item out and check it. Usage: mcapi_packets [ITEMS [ROUNDS]] */
#include <ck_ring.h>
#include <mcapi.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DEPTH = 1024, MOST_ROUNDS = 99, SENDER = 0, RECEIVER = 1 };

struct item {
  _Alignas(64) long words[8];
};

CK_RING_PROTOTYPE(item, item)

struct contender {
  const char *name;
  void (*send)(void);
  void (*receive)(void);
  double rates[MOST_ROUNDS];
};

static long items = 4000000;
static int rounds = 7;
static int cores[2];
static pthread_barrier_t start;

static _Alignas(128) ck_ring_t ring;
static struct item ring_items[DEPTH];
static mcapi_pktchan_send_hndl_t output;
static mcapi_pktchan_recv_hndl_t input;

static void require(bool holds, const char *what) {
  if (holds)
    return;
  fprintf(stderr, "mcapi_packets: %s\n", what);
  exit(1);
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static struct item item_of(long number) {
  return (struct item){{[0] = number, [7] = ~number}};
}

static void check_item(const struct item *item, long number) {
  __asm__ volatile("" : : "r"(item) : "memory"); /* so that all of it is copied */
  require(item->words[0] == number && item->words[7] == ~number, "a wrong item arrived");
}

static void send_on_ring(void) {
  for (long number = 0; number < items; number++) {
    struct item item = item_of(number);
    while (!ck_ring_enqueue_spsc_item(&ring, ring_items, &item))
      ck_pr_stall();
  }
}

static void receive_on_ring(void) {
  for (long number = 0; number < items; number++) {
    struct item item;
    while (!ck_ring_dequeue_spsc_item(&ring, ring_items, &item))
      ck_pr_stall();
    check_item(&item, number);
  }
}

static void send_packets(void) {
  for (long number = 0; number < items; number++) {
    const struct item item = item_of(number);
    mcapi_status_t status;
    mcapi_pktchan_send(output, &item, sizeof item, &status);
    require(status == MCAPI_SUCCESS, "a send failed");
  }
}

static void receive_packets(void) {
  for (long number = 0; number < items; number++) {
    struct item item;
    void *packet;
    size_t size;
    mcapi_status_t status;
    mcapi_pktchan_recv(input, &packet, &size, &status);
    require(status == MCAPI_SUCCESS && size == sizeof item, "a receive failed");
    memcpy(&item, packet, sizeof item);
    mcapi_pktchan_release(packet, &status);
    check_item(&item, number);
  }
}

static struct contender contenders[] = {
    {"ck_ring", send_on_ring, receive_on_ring, {0}},
    {"MCAPI packets", send_packets, receive_packets, {0}},
};

static void choose_cores(void) {
  cpu_set_t allowed;
  require(sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) >= 2,
          "two cores are needed");
  for (int core = 0, found = 0; found < 2; core++)
    if (CPU_ISSET(core, &allowed))
      cores[found++] = core;
}

static void finish(mcapi_request_t *request) {
  size_t size;
  require(mcapi_wait(request, &size, 10000, NULL), "cannot set the channel up");
}

static mcapi_endpoint_t become_node(int side) {
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(cores[side], &core);
  require(sched_setaffinity(0, sizeof core, &core) == 0, "cannot pin a thread");
  const mcapi_param_t parameters = MCAPI_WEFT_PRIVATE_SYSTEM;
  const mcapi_uint_t payload = sizeof(struct item), depth = DEPTH;
  mcapi_info_t info;
  mcapi_initialize(0, (mcapi_node_t)side, NULL, &parameters, &info, NULL);
  const mcapi_endpoint_t own = mcapi_endpoint_create(0, NULL);
  mcapi_endpoint_set_attribute(own, MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE, &payload, sizeof payload,
                               NULL);
  mcapi_endpoint_set_attribute(own, MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS, &depth, sizeof depth, NULL);
  pthread_barrier_wait(&start);
  return own;
}

static void *run_sender(void *unused) {
  const mcapi_endpoint_t own = become_node(SENDER);
  mcapi_request_t request;
  mcapi_pktchan_connect_i(own, mcapi_endpoint_get(0, RECEIVER, 0, 0, NULL), &request, NULL);
  finish(&request);
  mcapi_pktchan_send_open_i(&output, own, &request, NULL);
  finish(&request);
  for (int turn = 0; turn < 2 * rounds; turn++) {
    pthread_barrier_wait(&start);
    contenders[turn % 2].send();
  }
  return unused;
}

static void run_receiver(void) {
  mcapi_request_t request;
  mcapi_pktchan_recv_open_i(&input, become_node(RECEIVER), &request, NULL);
  finish(&request);
  for (int turn = 0; turn < 2 * rounds; turn++) {
    pthread_barrier_wait(&start);
    const double before = seconds();
    contenders[turn % 2].receive();
    contenders[turn % 2].rates[turn / 2] = (double)items / (seconds() - before) / 1e6;
  }
  mcapi_finalize(NULL);
}

static int compare(const void *first, const void *second) {
  const double left = *(const double *)first, right = *(const double *)second;
  return (left > right) - (left < right);
}

static double print_median(struct contender *contender) {
  qsort(contender->rates, (size_t)rounds, sizeof *contender->rates, compare);
  printf("%-14s %7.1f million items/s (%.1f to %.1f)\n", contender->name,
         contender->rates[rounds / 2], contender->rates[0], contender->rates[rounds - 1]);
  return contender->rates[rounds / 2];
}

int main(int argc, char **argv) {
  items = argc > 1 ? strtol(argv[1], NULL, 10) : items;
  rounds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : rounds;
  require(items > 0 && rounds > 0 && rounds <= MOST_ROUNDS, "usage: [ITEMS [ROUNDS]]");
  choose_cores();
  ck_ring_init(&ring, DEPTH);
  pthread_barrier_init(&start, NULL, 2);
  pthread_t sender;
  require(pthread_create(&sender, NULL, run_sender, NULL) == 0, "cannot start a thread");
  run_receiver();
  pthread_join(sender, NULL);
  const double peer = print_median(&contenders[0]);
  printf("MCAPI / ck_ring: %.2f (the goal is 0.25)\n", print_median(&contenders[1]) / peer);
  return 0;
}
