/* A thread and an MCAPI node for each process. */
#ifndef WEFT_MCAPI_NODES_H
#define WEFT_MCAPI_NODES_H

#include <weft/mcapi/endpoints.h>
#include <weft/mcapi/watch.h>

/* A stack that suits a small core would not hold a hosted C library's calls. */
#ifndef WEFT_MCAPI_STACK_RESERVE
#define WEFT_MCAPI_STACK_RESERVE (256 << 10)
#endif

/* Moves the calling thread. Standard MCAPI has no such call, so a port defines its own. */
#if !defined WEFT_MCAPI_PLACE && defined __linux__
#define WEFT_MCAPI_PLACE(domain, core) weft_pin_to_core(core)

/* Under a name of their own, since <sched.h> declares them only with _GNU_SOURCE. */
int weft_get_affinity(int, size_t, unsigned long *) __asm__("sched_getaffinity");
int weft_set_affinity(int, size_t, const unsigned long *) __asm__("sched_setaffinity");

/* Counts among the cores that the program may use. Without so many, the thread stays free. */
static void weft_pin_to_core(int core) {
  enum { BITS = 8 * sizeof(long), WORDS = 1024 / BITS };
  unsigned long allowed[WORDS] = {0}, chosen[WORDS] = {0};
  if (!weft_this_process->network->plan->pins_cores ||
      weft_get_affinity(0, sizeof allowed, allowed))
    return;
  for (int bit = 0; bit < WORDS * BITS && core >= 0; bit++)
    if ((allowed[bit / BITS] >> bit % BITS & 1) && core-- == 0)
      chosen[bit / BITS] = 1UL << bit % BITS;
  if (core < 0)
    weft_set_affinity(0, sizeof chosen, chosen);
}
#elif !defined WEFT_MCAPI_PLACE
#define WEFT_MCAPI_PLACE(domain, core) ((void)0)
#endif

/* Waits until every node has come here for the `round`th time. */
static void weft_meet_nodes(struct weft_network *network, int round) {
  pthread_mutex_lock(&network->lock);
  if (++network->arrivals == round * network->process_count)
    pthread_cond_broadcast(&network->all_arrived);
  while (network->arrivals < round * network->process_count)
    pthread_cond_wait(&network->all_arrived, &network->lock);
  pthread_mutex_unlock(&network->lock);
}

/* So many nodes will never come to the first meeting, and the others are to leave after it. */
static void weft_call_off(struct weft_network *network, int absent_count, const char *lack) {
  pthread_mutex_lock(&network->lock);
  network->lack = lack;
  network->arrivals += absent_count;
  pthread_cond_broadcast(&network->all_arrived);
  pthread_mutex_unlock(&network->lock);
}

static bool weft_become_node(struct weft_process *process) {
#ifdef MCAPI_WEFT_PRIVATE_SYSTEM
  mcapi_param_t parameters = MCAPI_WEFT_PRIVATE_SYSTEM;
#else
  static mcapi_param_t parameters;
#endif
  mcapi_info_t information;
  mcapi_status_t status;
  WEFT_MCAPI_PLACE(process->plan->domain, process->plan->core);
  mcapi_initialize(process->plan->domain, weft_node_number(process), NULL, &parameters,
                   &information, &status);
  if (status != MCAPI_SUCCESS && process->network->may_fall_back) {
    weft_call_off(process->network, 1, "an MCAPI node cannot be started");
    return false;
  }
  weft_expect_success(status, "start the node of", process->plan->name);
  return true;
}

/* No connection may overtake the attributes, and all opens start before any is awaited. False if
 * the network is called off. */
static bool weft_link_node(struct weft_process *process) {
  weft_for_endpoints(process, weft_create_endpoint);
  weft_meet_nodes(process->network, 1);
  if (process->network->lack)
    return false;
  weft_for_endpoints(process, weft_count_buffers);
  weft_for_endpoints(process, weft_connect_fifo);
  weft_meet_nodes(process->network, 2);
  weft_for_endpoints(process, weft_start_opening);
  weft_for_endpoints(process, weft_await_request);
  weft_meet_nodes(process->network, 3);
  pthread_mutex_lock(&process->network->lock);
  weft_await_turn(process);
  pthread_mutex_unlock(&process->network->lock);
  return true;
}

static void weft_retire_process(struct weft_process *process) {
  struct weft_network *network = process->network;
  pthread_mutex_lock(&network->lock);
  process->has_returned = true;
  network->returns++;
  network->awake_count--;
  weft_stop_unneeded(network);
  for (int index = 0; index < network->process_count; index++)
    weft_rouse_if_free(&network->processes[index]);
  weft_look_for_deadlock(network);
  weft_pass_turn(network);
  pthread_mutex_unlock(&network->lock);
}

/* A node lasts until all processes have returned, since its packets might go with it. */
static void weft_unlink_node(struct weft_process *process) {
  weft_retire_process(process);
  weft_meet_nodes(process->network, 4);
  weft_for_endpoints(process, weft_start_closing);
  weft_for_endpoints(process, weft_await_request);
}

static void weft_finish_node(struct weft_process *process) {
  mcapi_status_t status;
  weft_for_endpoints(process, weft_delete_endpoint);
  mcapi_finalize(&status);
  weft_expect_success(status, "finalize the node of", process->plan->name);
}

static void *weft_run_node(void *subject) {
  weft_this_process = subject;
  if (!weft_become_node(weft_this_process))
    return NULL;
  if (weft_link_node(weft_this_process)) {
    if (!setjmp(weft_this_process->way_out))
      weft_this_process->kind->weft_run(weft_this_process->arguments);
    weft_unlink_node(weft_this_process);
  }
  weft_finish_node(weft_this_process);
  return NULL;
}

/* The guard is too large for any known frame to jump over. */
static bool weft_launch_node(struct weft_process *process) {
  const size_t page = 1 << 16, stack_size = process->plan->stack_size;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack_size)
    pthread_attr_setstacksize(&attributes, stack_size + WEFT_MCAPI_STACK_RESERVE);
  pthread_attr_setguardsize(&attributes, (process->kind->weft_frame_size / page + 1) * page);
  const int error = pthread_create(&process->thread, &attributes, weft_run_node, process);
  pthread_attr_destroy(&attributes);
  if (error && !process->network->may_fall_back)
    weft_halt(process->network->file, process->network->line, "cannot start a thread for '%s': %s",
              process->plan->name, strerror(error));
  return !error;
}

static void weft_run_nodes(struct weft_network *network) {
  network->awake_count = network->process_count;
  weft_stop_unneeded(network);
  int count = 0;
  while (count < network->process_count && weft_launch_node(&network->processes[count]))
    count++;
  if (count < network->process_count)
    weft_call_off(network, network->process_count - count, "a thread cannot be started");
  for (int index = 0; index < count; index++)
    pthread_join(network->processes[index].thread, NULL);
}

#endif
