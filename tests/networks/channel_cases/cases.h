/* Networks written by hand, as the compiler would rewrite them. main.c runs one by its name. */
#ifndef TESTS_NETWORKS_CHANNEL_CASES_H
#define TESTS_NETWORKS_CHANNEL_CASES_H

#include <stdio.h>
#include <stdlib.h>
#include <weft/network.h>
#include <weft/processes.h>
#include <weft/region.h>

struct job {
  weft_channel *in, *out, *second_in, *second_out;
  long count;
  void *data;
};

enum { PURE = WEFT_NO_EFFECTS, THREAD = WEFT_OWN_THREAD, ENDLESS = -1 };

void register_case(const char *name, void (*function)(void));

#define CASE(name)                                                                                 \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    register_case(#name, name);                                                                    \
  }                                                                                                \
  static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail_check(#condition, __FILE__, __LINE__))
_Noreturn void fail_check(const char *condition, const char *file, int line);

/* Opens a network that ends with the enclosing braces. */
#define DEPLOYED_NETWORK(name, deployment)                                                         \
  static struct weft_region name##_region = {#name, NULL};                                         \
  __attribute__((cleanup(weft_end_network), unused)) struct weft_network *(name) =                 \
      weft_begin_network(&name##_region, __FILE__, __LINE__, NULL, deployment)
#define NETWORK(name) DEPLOYED_NETWORK(name, NULL)

/* Adds a process, and gives it the channels of its job. */
#define ADD(function, traits, ...)                                                                 \
  add_job(kind_of(#function, function, traits, 0), (struct job){__VA_ARGS__}, __FILE__, __LINE__)
/* The same, but it is given none. */
#define ADD_BARE(function, traits, strays, ...)                                                    \
  weft_add_process(kind_of(#function, function, traits, strays), &(struct job){__VA_ARGS__},       \
                   __FILE__, __LINE__)

const struct weft_process_kind *kind_of(const char *name, void (*function)(void *), unsigned traits,
                                        unsigned strays);
struct weft_process *add_job(const struct weft_process_kind *kind, struct job job, const char *file,
                             int line);

void put(weft_channel *channel, long value);
long get(weft_channel *channel);

/* Processes. A count may be ENDLESS. */
void count_up(void *job); /* writes 0, 1, ... */
void increment(void *job);
void add_up(void *job); /* adds so many items to the long at `data` */
void do_nothing(void *job);

#endif
