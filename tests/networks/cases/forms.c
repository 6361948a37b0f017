/* Ways to write a network. Each also prints the same in a plain build. */
#include "tests/networks/cases/common.h"
#include "tests/networks/cases/vendor.h"

#include <errno.h>

struct gain {
  short times;
  long double plus;
};

#pragma weft process
static void scale(weft_channel *in, weft_channel *out, struct gain gain, int (*then)(int),
                  char less) {
  for (int value; get(in, &value);)
    put(out, then(value * gain.times + (int)gain.plus - less));
}

static int square(int value) {
  return value * value;
}

/* verdict: proved
 * prints: 155 */
CASE(any_arguments) {
#pragma weft network
  {
    weft_channel *in = weft_open("in", 4), *out = weft_open("out", 0);
    count_to(in, 3);
    scale(in, out, (struct gain){2, 4}, square, 1);
    print_sum(out);
  }
}

#pragma weft process
static void deal(weft_channel *in, weft_channel **outs, int count) {
  for (int value, next = 0; get(in, &value); next = (next + 1) % count)
    put(outs[next], value);
}

#pragma weft process
static void collect(weft_channel *const ins[], int count, int *sum) {
  for (int i = 0; i < count; i++)
    for (int value; get(ins[i], &value);)
      *sum += value;
}

/* Some ports are never written, and must still close.
 * verdict: proved
 * prints: 3 1 */
CASE(parts_of_one_array) {
  int sums[2] = {0};
#pragma weft network
  {
    weft_channel *ports[8];
    for (int i = 0; i < 8; i++)
      ports[i] = weft_open("port", 4);
    for (long half = 0; half < 2; half++) {
      weft_channel *in = weft_open("in", 4);
      count_to(in, 2 - (int)half);
      deal(in, &ports[4 * half], 4);
      collect(ports + 4 * half, 4, &sums[half]);
    }
  }
  printf("%d %d\n", sums[0], sums[1]);
}

struct ports {
  weft_channel *in, *out;
};

#pragma weft process
static void by_value(struct ports ports) {
  for (int value; get(ports.in, &value);)
    put(ports.out, 2 * value);
}

#pragma weft process
static void by_pointer(const struct ports *ports) {
  for (int value; get(ports->in, &value);)
    put(ports->out, value + 1);
}

/* verdict: proved
 * prints: 24 */
CASE(ports_in_structs) {
#pragma weft network
  {
    const struct ports first = {weft_open("a", 4), weft_open("b", 4)};
    const struct ports second = {first.out, weft_open("c", 4)};
    count_to(first.in, 4);
    by_value(first);
    by_pointer(&second);
    print_sum(second.out);
  }
}

static weft_channel *wires[2];

#pragma weft process
static void by_global(void) {
  for (int value; get(wires[0], &value);)
    put(wires[1], -value);
}

/* verdict: proved
 * prints: -10 */
CASE(ports_in_globals) {
#pragma weft network
  {
    wires[0] = weft_open("in", 4);
    wires[1] = weft_open("out", 4);
    count_to(wires[0], 4);
    by_global();
    print_sum(wires[1]);
  }
}

#pragma weft process
static void stage(weft_channel *in, weft_channel *next, weft_channel *result, bool is_last) {
  for (int value; get(in, &value);)
    if (is_last)
      put(result, value);
    else
      put(next, value + 1);
}

/* All are given the result's channel, but only one writes it.
 * verdict: proved
 * prints: 12 */
CASE(roles) {
#pragma weft network
  {
    weft_channel *links[4] = {weft_open("link", 4), weft_open("link", 4), weft_open("link", 4)};
    weft_channel *result = weft_open("result", 4);
    count_to(links[0], 3);
    for (int i = 0; i < 3; i++)
      stage(links[i], links[i + 1], result, i == 2);
    print_sum(result);
  }
}

/* verdict: proved
 * prints: 6 */
CASE(on_one_line) {
  // clang-format off
  _Pragma("weft network")
  { weft_channel *link = weft_open("link", 4); count_to(link, 3); print_sum(link); }
  // clang-format on
}

#pragma weft process
static void defined_later(weft_channel *in, weft_channel *out);

static weft_channel *doubled(weft_channel *in) {
  weft_channel *out = weft_open("doubled", 4);
  defined_later(in, out);
  return out;
}

/* verdict: proved
 * prints: 24 24 */
CASE(helpers_and_loops) {
  for (int turn = 0; turn < 2; turn++) {
#pragma weft network
    {
      weft_channel *in = weft_open("in", 4);
      count_to(in, 3);
      print_sum(doubled(doubled(in)));
    }
  }
}

static void defined_later(weft_channel *in, weft_channel *out) {
  for (int value; get(in, &value);)
    put(out, 2 * value);
}

#pragma weft process
static void with_inner_network(weft_channel *in, weft_channel *out) {
#pragma weft network
  {
    weft_channel *middle = weft_open("middle", 4);
    defined_later(in, middle);
    defined_later(middle, out);
  }
}

/* prints: 24 */
CASE(nested) {
#pragma weft network
  {
    weft_channel *in = weft_open("in", 4), *out = weft_open("out", 4);
    count_to(in, 3);
    with_inner_network(in, out);
    print_sum(out);
  }
}

/* prints: 6 */
CASE(early_return) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    count_to(link, 3);
    print_sum(link);
    if (at_run_time(1))
      return;
  }
  puts("not reached");
}

/* prints: 1 2 */
CASE(the_block_reads) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    count_to(link, 2);
    for (int value; get(link, &value);)
      printf("%d\n", value);
  }
}

static bool receive(weft_channel *in, void *data, size_t size) {
  return weft_read(in, data, size);
}

#pragma weft process
static void lend(weft_channel *out, int *counter) {
  for (int i = 0; i < 1000; i++)
    weft_write(out, &counter, sizeof counter);
}

#pragma weft process
static void count_through(weft_channel *in, weft_channel *out) {
  for (int *counter; receive(in, &counter, sizeof counter);)
    put(out, ++*counter);
}

#pragma weft process
static void take_one(weft_channel *in) {
  get(in, &(int){0});
}

/* A write through a pointer that has come as bytes is an effect, so the process is not stopped.
 * prints: 1000 */
CASE(effects_behind_a_channel) {
  int counter = 0;
#pragma weft network
  {
    weft_channel *pointers = weft_open("pointers", 8), *counts = weft_open("counts", 4);
    lend(pointers, &counter);
    count_through(pointers, counts);
    take_one(counts);
  }
  printf("%d\n", counter);
}

#pragma weft process
static void keep_errno(weft_channel *in, int *kept) {
  errno = EDOM;
  for (int value; get(in, &value);)
    *kept += errno == EDOM;
}

/* says: 'keep_errno' has a thread of its own
 * prints: 1000 */
CASE(errno_stays) {
  int kept = 0;
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    count_to(link, 1000);
    keep_errno(link, &kept);
  }
  printf("%d\n", kept);
}

static int by_result, by_heap, by_message;

struct mark {
  int *place;
};

static void find_mark(int **place) {
  *place = &by_result;
}

static struct mark *new_mark(void) {
  struct mark *mark = malloc(sizeof *mark);
  mark->place = &by_heap;
  return mark;
}

static bool get_bytes(weft_channel *in, void *data, size_t size) {
  return weft_read(in, data, size);
}

static void count_on(weft_channel *out, int *count) {
  for (int i = 0; i < 50; i++)
    put(out, ++*count);
}

#pragma weft process
static void mark_by_result(weft_channel *out) {
  int own, *place = &own;
  find_mark(&place);
  count_on(out, place);
}

#pragma weft process
static void mark_by_heap(weft_channel *out) {
  struct mark *mark = new_mark();
  count_on(out, mark->place);
  free(mark);
}

#pragma weft process
static void mark_by_message(weft_channel *in, weft_channel *out) {
  int own;
  struct mark mark = {&own};
  get_bytes(in, &mark, sizeof mark);
  count_on(out, mark.place);
}

#pragma weft process
static void mark_by_cursor(weft_channel *out, const char *text) {
  char own[1], *end = own;
  for (int i = 0; i < 50; i++)
    put(out, (int)strtol(text, &end, 10));
  *end = '!';
}

/* None may be stopped when its reader returns, though only a callee shows what it writes.
 * prints: 50 50 50 7! */
CASE(effects_through_handed_pointers) {
  char text[] = "7?";
#pragma weft network
  {
    weft_channel *links[4], *where = weft_open("where", 8);
    weft_write(where, &(struct mark){&by_message}, sizeof(struct mark));
    for (int i = 0; i < 4; i++)
      links[i] = weft_open("link", 4);
    mark_by_result(links[0]);
    mark_by_heap(links[1]);
    mark_by_message(where, links[2]);
    mark_by_cursor(links[3], text);
    for (int i = 0; i < 4; i++)
      take_one(links[i]);
  }
  printf("%d %d %d %s\n", by_result, by_heap, by_message, text);
}

#pragma weft process
static void drop_multiples(weft_channel *in, weft_channel *out, int prime) {
  for (int value; get(in, &value);)
    if (value % prime)
      put(out, value);
}

#pragma weft process
static void sieve(weft_channel *in);

static void sieve(weft_channel *in) {
  int prime;
  if (!get(in, &prime))
    return;
  printf("%d\n", prime);
#pragma weft network
  {
    weft_channel *rest = weft_open("rest", 4);
    drop_multiples(in, rest, prime);
    sieve(rest);
  }
}

/* prints: 2 3 5 7 11 13 */
CASE(a_process_that_starts_itself) {
#pragma weft network
  {
    weft_channel *numbers = weft_open("numbers", 64);
    for (int i = 2; i < 16; i++)
      put(numbers, i);
    sieve(numbers);
  }
}

static void copy_bytes(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = ((const char *)from)[i];
}

#pragma weft process
static void mark_by_copy(weft_channel *out, int *count) {
  int own, *place = &own;
  copy_bytes(&place, &count, sizeof place);
  count_on(out, place);
}

/* prints: 50 */
CASE(a_pointer_copied_by_bytes) {
  int count = 0;
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    mark_by_copy(link, &count);
    take_one(link);
  }
  printf("%d\n", count);
}

static weft_channel *chain[4], **heap_chain;

#pragma weft process
static void total_in_chain(int stage) {
  int total = 1;
  for (int value; get(chain[stage], &value);)
    total += value;
  put(chain[stage + 1], total);
}

/* prints: 18 3 */
CASE(only_the_block_writes_a_global_channel) {
  for (int count = 5; count >= 0; count -= 5) {
#pragma weft network
    {
      for (int i = 0; i <= at_run_time(3); i++)
        chain[i] = weft_open("link", 64);
      for (int i = 1; i <= count; i++)
        put(chain[0], i);
      for (int i = 0; i < at_run_time(3); i++)
        total_in_chain(i);
      print_sum(chain[at_run_time(3)]);
    }
  }
}

#pragma weft process
static void double_in_heap_chain(int stage) {
  for (int value; get(heap_chain[stage], &value);)
    put(heap_chain[stage + 1], 2 * value);
}

/* prints: 56 */
CASE(only_the_block_writes_a_channel_behind_a_global) {
  const int length = at_run_time(3);
  heap_chain = calloc(8, sizeof *heap_chain);
#pragma weft network
  {
    for (int i = 0; i <= length; i++)
      heap_chain[i] = weft_open("link", 64);
    put(heap_chain[0], 7);
    for (int i = 0; i < length; i++)
      double_in_heap_chain(i);
    print_sum(heap_chain[length]);
  }
  free(heap_chain);
}

#pragma weft process
static void double_at_half(int twice_the_stage) {
  for (int value; get(chain[twice_the_stage / 2], &value);)
    put(chain[twice_the_stage / 2 + 1], 2 * value);
}

/* prints: 28 */
CASE(only_the_block_writes_and_no_index_has_a_bound) {
#pragma weft network
  {
    for (int i = 0; i < 3; i++)
      chain[i] = weft_open("link", 64);
    put(chain[0], 7);
    double_at_half(0);
    double_at_half(2);
    print_sum(chain[2]);
  }
}

#pragma weft process
static void send_to_vendor(weft_channel *out) {
  put(out, 1);
  stream_send('7');
}

/* says: 'send_to_vendor' has a thread of its own
 * prints: 7 */
CASE(a_name_like_libcs) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    send_to_vendor(link);
    take_one(link);
  }
}

#pragma weft process
static void announce(int number) {
  printf("%d\n", number);
}

static void start_sum(int limit, bool is_alone) {
#pragma weft off
  if (is_alone)
    announce(limit);
  if (!is_alone) {
    weft_channel *link = weft_open("link", 4);
    count_to(link, limit);
    print_sum(link);
  }
}

/* A call under `off` is a plain one, and the rest of its function still starts processes.
 * prints: 7 5050 */
CASE(off_on_a_first_statement) {
  start_sum(7, true);
#pragma weft network
  {
    start_sum(100, false);
  }
}

#pragma weft process
static void emit_both(weft_channel *out, int first, __typeof__(first) second) {
  put(out, first);
  put(out, second);
}

/* verdict: proved
 * prints: 7 */
CASE(parameter_with_the_type_of_another) {
#pragma weft network
  {
    weft_channel *out = weft_open("out", 4);
    emit_both(out, 3, 4);
    print_sum(out);
  }
}
