/* Usage: channels WORKLOAD COUNT. Prints the seconds that one run takes; channels.py compares them.
 *
 * Every contender moves the same 64-byte items through queues of 64, and its sum is checked. */
#include <ck_ring.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <weft/network.h>
#include <weft/processes.h>
#include <weft/region.h>

enum { DEPTH = 64, CHAIN = 64, MANY = 10000, FARM = 8, WORK = 20000, APART = 128 };

struct item {
  unsigned long words[8];
};

struct job {
  void *in, *out;
  long first, count;
};

static unsigned long total;

static double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void require(bool condition, const char *complaint) {
  if (condition)
    return;
  fprintf(stderr, "channels: %s\n", complaint);
  exit(1);
}

static void check_total(long count, long relays) {
  require(total == (unsigned long)(count * (count - 1) / 2 + count * relays), "a wrong sum");
}

/* The three stages of a chain, over any queue. */
#define STAGES(prefix, receive, send)                                                              \
  static void prefix##_source(void *argument) {                                                    \
    const struct job job = *(struct job *)argument;                                                \
    for (long index = 0; index < job.count; index++)                                               \
      send(job.out, &(struct item){{index}});                                                      \
  }                                                                                                \
  __attribute__((unused)) static void prefix##_relay(void *argument) {                             \
    const struct job job = *(struct job *)argument;                                                \
    for (long index = 0; index < job.count; index++) {                                             \
      struct item item;                                                                            \
      receive(job.in, &item);                                                                      \
      item.words[0]++;                                                                             \
      send(job.out, &item);                                                                        \
    }                                                                                              \
  }                                                                                                \
  static void prefix##_sink(void *argument) {                                                      \
    const struct job job = *(struct job *)argument;                                                \
    unsigned long sum = 0;                                                                         \
    for (long index = 0; index < job.count; index++) {                                             \
      struct item item;                                                                            \
      receive(job.in, &item);                                                                      \
      __asm__ volatile("" : : "m"(item)); /* all of it must be copied */                           \
      sum += item.words[0];                                                                        \
    }                                                                                              \
    total = sum;                                                                                   \
  }

/* ---- Threads, for the peers ---- */

struct thread {
  void (*function)(void *);
  struct job job;
  pthread_t handle;
};

static void *run_thread(void *argument) {
  struct thread *const thread = argument;
  thread->function(&thread->job);
  return NULL;
}

/* A peer that spins is lost if its two threads share a core, so those are pinned. */
static void run_threads(struct thread *threads, int count, bool is_pinned) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int index = 0, core = -1; index < count; index++) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    do
      core = (core + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(core, &allowed));
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    pthread_attr_setaffinity_np(&attributes, sizeof one, is_pinned ? &one : &allowed);
    require(pthread_create(&threads[index].handle, &attributes, run_thread, &threads[index]) == 0,
            "no thread");
    pthread_attr_destroy(&attributes);
  }
  for (int index = 0; index < count; index++)
    pthread_join(threads[index].handle, NULL);
}

/* ---- Concurrency Kit ---- */

CK_RING_PROTOTYPE(item, item)

static alignas(APART) struct item slots[DEPTH];

static void ring_receive(ck_ring_t *ring, struct item *item) {
  while (!ck_ring_dequeue_spsc_item(ring, slots, item))
    ck_pr_stall();
}

static void ring_send(ck_ring_t *ring, struct item *item) {
  while (!ck_ring_enqueue_spsc_item(ring, slots, item))
    ck_pr_stall();
}

STAGES(ring, ring_receive, ring_send)

static void pair_ring(long count) {
  static alignas(APART) ck_ring_t ring;
  ck_ring_init(&ring, DEPTH);
  struct thread threads[] = {{ring_source, {.out = &ring, .count = count}, 0},
                             {ring_sink, {.in = &ring, .count = count}, 0}};
  run_threads(threads, 2, true);
  check_total(count, 0);
}

/* ---- A mutex and condition variables ---- */

struct queue {
  alignas(APART) pthread_mutex_t mutex;
  pthread_cond_t has_items, has_room;
  unsigned long head, tail;
  struct item items[DEPTH];
};

static void locked_receive(struct queue *queue, struct item *item) {
  pthread_mutex_lock(&queue->mutex);
  while (queue->head == queue->tail)
    pthread_cond_wait(&queue->has_items, &queue->mutex);
  *item = queue->items[queue->head++ % DEPTH];
  pthread_mutex_unlock(&queue->mutex);
  pthread_cond_signal(&queue->has_room);
}

static void locked_send(struct queue *queue, const struct item *item) {
  pthread_mutex_lock(&queue->mutex);
  while (queue->tail - queue->head == DEPTH)
    pthread_cond_wait(&queue->has_room, &queue->mutex);
  queue->items[queue->tail++ % DEPTH] = *item;
  pthread_mutex_unlock(&queue->mutex);
  pthread_cond_signal(&queue->has_items);
}

STAGES(locked, locked_receive, locked_send)

static void run_locked_chain(int length, long count) {
  static struct queue queues[CHAIN];
  struct thread threads[CHAIN];
  for (int index = 0; index < length; index++) {
    pthread_mutex_init(&queues[index].mutex, NULL);
    pthread_cond_init(&queues[index].has_items, NULL);
    pthread_cond_init(&queues[index].has_room, NULL);
    threads[index] = (struct thread){
        locked_relay, {index ? &queues[index - 1] : NULL, &queues[index], 0, count}, 0};
  }
  threads[0].function = locked_source;
  threads[length - 1].function = locked_sink;
  run_threads(threads, length, length == 2);
  check_total(count, length - 2);
}

static void pair_mutex(long count) {
  run_locked_chain(2, count);
}

static void chain_threads(long count) {
  run_locked_chain(CHAIN, count);
}

/* ---- Weft ---- */

static void channel_receive(weft_channel *channel, struct item *item) {
  require(weft_read(channel, item, sizeof *item), "a short stream");
}

static void channel_send(weft_channel *channel, const struct item *item) {
  weft_write(channel, item, sizeof *item);
}

STAGES(channel, channel_receive, channel_send)

#define KIND(function, traits) {#function, function, sizeof(struct job), 0, traits, 0}

static const struct weft_process_kind source = KIND(channel_source, WEFT_NO_EFFECTS);
static const struct weft_process_kind relay = KIND(channel_relay, WEFT_NO_EFFECTS);
static const struct weft_process_kind quiet_sink = KIND(channel_sink, 0);
static const struct weft_process_kind printing_sink = KIND(channel_sink, WEFT_OWN_THREAD);

static struct weft_network *begin(void) {
  static struct weft_region region = {"bench", NULL};
  return weft_begin_network(&region, __FILE__, __LINE__, NULL, NULL);
}

static struct weft_process *add(const struct weft_process_kind *kind, struct job job) {
  struct weft_process *const process = weft_add_process(kind, &job, __FILE__, __LINE__);
  weft_give_ports(process, &(weft_channel *){job.in}, 1, WEFT_READ_END);
  weft_give_ports(process, &(weft_channel *){job.out}, 1, WEFT_WRITE_END);
  return process;
}

static void run_chain(int length, size_t depth, const struct weft_process_kind *sink, long count) {
  struct weft_network *network = begin();
  weft_channel *last = NULL;
  for (int index = 0; index < length - 1; index++) {
    weft_channel *const next = weft_open("link", depth * sizeof(struct item));
    add(index ? &relay : &source, (struct job){last, next, 0, count});
    last = next;
  }
  add(sink, (struct job){.in = last, .count = count});
  weft_end_network(&network);
  check_total(count, length - 2);
}

static void pair_fibers(long count) {
  run_chain(2, DEPTH, &quiet_sink, count);
}

static void pair_thread(long count) {
  run_chain(2, DEPTH, &printing_sink, count);
}

static void chain_fibers(long count) {
  run_chain(CHAIN, DEPTH, &quiet_sink, count);
}

static void chain_thread(long count) {
  run_chain(CHAIN, DEPTH, &printing_sink, count);
}

static void many(long count) {
  run_chain(MANY, 0, &printing_sink, count);
}

static void repeated(long count) {
  for (long round = 0; round < count; round++)
    run_chain(4, DEPTH, &quiet_sink, 10);
}

/* ---- The farm ---- */

__attribute__((noinline)) static unsigned long work(unsigned long value) {
  for (int step = 0; step < WORK; step++)
    value = (value ^ value >> 29) * 0x9e3779b97f4a7c15 + 1;
  return value;
}

static void work_alone(void *argument) {
  const struct job *const job = argument;
  unsigned long sum = 0;
  for (long index = job->first; index < job->count; index++)
    sum += work(index);
  __atomic_fetch_add(&total, sum, __ATOMIC_RELAXED);
}

static void farm_serial(long count) {
  work_alone(&(struct job){.count = count});
}

static void farm_threads(long count) {
  struct thread threads[] = {{work_alone, {.count = count / 2}, 0},
                             {work_alone, {.first = count / 2, .count = count}, 0}};
  run_threads(threads, 2, true);
}

static weft_channel *orders[FARM], *results[FARM];

static void deal(void *job) {
  for (long index = 0; index < ((struct job *)job)->count; index++)
    channel_send(orders[index % FARM], &(struct item){{index}});
}

static void labour(void *argument) {
  const struct job *const job = argument;
  for (struct item item; weft_read(job->in, &item, sizeof item); channel_send(job->out, &item))
    item.words[0] = work(item.words[0]);
}

static void collect(void *job) {
  for (long index = 0; index < ((struct job *)job)->count; index++) {
    struct item item;
    channel_receive(results[index % FARM], &item);
    total += item.words[0];
  }
}

static void farm_weft(long count) {
  static const struct weft_process_kind dealer = KIND(deal, WEFT_NO_EFFECTS);
  static const struct weft_process_kind labourer = KIND(labour, WEFT_NO_EFFECTS);
  static const struct weft_process_kind collector = KIND(collect, WEFT_OWN_THREAD);
  struct weft_network *network = begin();
  for (int index = 0; index < FARM; index++) {
    orders[index] = weft_open("orders", DEPTH * sizeof(struct item));
    results[index] = weft_open("results", DEPTH * sizeof(struct item));
  }
  weft_give_ports(add(&dealer, (struct job){.count = count}), orders, FARM, WEFT_WRITE_END);
  for (int index = 0; index < FARM; index++)
    add(&labourer, (struct job){.in = orders[index], .out = results[index]});
  weft_give_ports(add(&collector, (struct job){.count = count}), results, FARM, WEFT_READ_END);
  weft_end_network(&network);
}

/* ---- Idling ---- */

static double idle_share = -1;

static void sleep_for(long milliseconds) {
  nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

/* An item goes round first, so that the others have all started, and wait for a second. */
static void doze(void *argument) {
  const struct job *const job = argument;
  struct item item = {{0}};
  channel_send(job->out, &item);
  channel_receive(job->in, &item);
  const double start = seconds_on(CLOCK_MONOTONIC), used = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  sleep_for(job->count);
  idle_share =
      (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - used) / (seconds_on(CLOCK_MONOTONIC) - start);
  total = item.words[0];
}

static void idle(long milliseconds) {
  static const struct weft_process_kind dozer = KIND(doze, WEFT_OWN_THREAD);
  static const struct weft_process_kind waiter = KIND(channel_relay, WEFT_ENDS_WHEN_STARVED);
  struct weft_network *network = begin();
  weft_channel *const first = weft_open("link", 0), *last = first;
  for (int index = 1; index < MANY; index++) {
    weft_channel *const next = weft_open("link", 0);
    add(&waiter, (struct job){last, next, 0, 2});
    last = next;
  }
  add(&dozer, (struct job){last, first, 0, milliseconds});
  weft_end_network(&network);
  check_total(1, MANY - 1);
}

#define WORKLOAD(function) {#function, function}

static const struct {
  const char *name;
  void (*run)(long count);
} workloads[] = {WORKLOAD(pair_ring),    WORKLOAD(pair_mutex),    WORKLOAD(pair_fibers),
                 WORKLOAD(pair_thread),  WORKLOAD(chain_threads), WORKLOAD(chain_fibers),
                 WORKLOAD(chain_thread), WORKLOAD(farm_serial),   WORKLOAD(farm_threads),
                 WORKLOAD(farm_weft),    WORKLOAD(many),          WORKLOAD(repeated),
                 WORKLOAD(idle)};

/* The sum follows the figure, which for `idle` is a share of one core. */
int main(int count, char **arguments) {
  for (size_t index = 0; count == 3 && index < sizeof workloads / sizeof *workloads; index++) {
    if (strcmp(arguments[1], workloads[index].name) != 0)
      continue;
    const double start = seconds_on(CLOCK_MONOTONIC);
    workloads[index].run(strtol(arguments[2], NULL, 10));
    printf("%.9f %lu\n", idle_share < 0 ? seconds_on(CLOCK_MONOTONIC) - start : idle_share, total);
    return 0;
  }
  fputs("usage: channels WORKLOAD COUNT\n", stderr);
  return 2;
}
