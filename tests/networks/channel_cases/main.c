/* Usage: PROGRAM CASE [threads]. With `threads`, every process has a thread of its own. */
#include "tests/networks/channel_cases/cases.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { LIMIT = 128 };

static struct {
  const char *name;
  void (*function)(void);
} cases[LIMIT];
static int case_count;
static unsigned forced_traits;

void register_case(const char *name, void (*function)(void)) {
  CHECK(case_count < LIMIT);
  cases[case_count].name = name;
  cases[case_count++].function = function;
}

void fail_check(const char *condition, const char *file, int line) {
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  _exit(3);
}

const struct weft_process_kind *kind_of(const char *name, void (*function)(void *), unsigned traits,
                                        unsigned strays) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static struct weft_process_kind kinds[LIMIT];
  traits |= forced_traits;
  pthread_mutex_lock(&mutex);
  struct weft_process_kind *kind = kinds;
  while (kind->weft_run && (kind->weft_run != function || kind->weft_traits != traits ||
                            kind->weft_stray_ends != strays))
    kind++;
  if (!kind->weft_run)
    *kind = (struct weft_process_kind){name, function, sizeof(struct job), 0, traits, strays};
  pthread_mutex_unlock(&mutex);
  return kind;
}

struct weft_process *add_job(const struct weft_process_kind *kind, struct job job, const char *file,
                             int line) {
  struct weft_process *const process = weft_add_process(kind, &job, file, line);
  weft_give_ports(process, (weft_channel *[]){job.in, job.second_in}, 2, WEFT_READ_END);
  weft_give_ports(process, (weft_channel *[]){job.out, job.second_out}, 2, WEFT_WRITE_END);
  return process;
}

void put(weft_channel *channel, long value) {
  weft_write(channel, &value, sizeof value);
}

long get(weft_channel *channel) {
  long value;
  CHECK(weft_read(channel, &value, sizeof value));
  return value;
}

void count_up(void *job) {
  const struct job *const my = job;
  for (long value = 0; value != my->count; value++)
    put(my->out, value);
}

void increment(void *job) {
  const struct job *const my = job;
  for (long value; weft_read(my->in, &value, sizeof value);)
    put(my->out, value + 1);
}

void add_up(void *job) {
  const struct job *const my = job;
  for (long index = 0, value; index != my->count && weft_read(my->in, &value, sizeof value);
       index++)
    *(long *)my->data += value;
}

void do_nothing(void *job) {
  (void)job;
}

int main(int count, char **arguments) {
  CHECK(count > 1);
  if (count > 2 && strcmp(arguments[2], "threads") == 0)
    forced_traits = WEFT_OWN_THREAD;
  int index = 0;
  while (index < case_count && strcmp(cases[index].name, arguments[1]) != 0)
    index++;
  CHECK(index < case_count);
  cases[index].function();
  return 0;
}
