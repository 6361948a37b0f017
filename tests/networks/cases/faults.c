/* Networks that Weft refuses or warns of, at the lines that say so; and their harmless likes. */
#include "tests/networks/cases/common.h"

#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <time.h>

#pragma weft process
static void add_up(weft_channel *in, int *sum) {
  for (int value; get(in, &value);)
    *sum += value; /* error: two instances of 'add_up' share 'sum', which both write */
}

#pragma weft process
static void repeat(weft_channel *out, const int *value) {
  put(out, *value);
}

CASE(no_reader) {
#pragma weft network
  {
    count_to(weft_open("lost", 4), 3); /* error: the channel 'lost' has no reader */
    print_sum(weft_open("dry", 4));    /* error: the channel 'dry' has no writer */
    weft_open("idle", 4);              /* warning: the channel 'idle' has no writer and no reader */
  }
}

CASE(two_writers) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    count_to(link, 3);
    count_to(link, 4); /* error: 'link' has two writers, 'count_to_0' and 'count_to_1' */
    print_sum(link);
  }
}

CASE(shared_argument) {
  int sum = 0, sums[2] = {0};
#pragma weft network
  {
    for (int i = 0; i < at_run_time(2); i++) {
      weft_channel *link = weft_open("link", 4), *other = weft_open("other", 4);
      count_to(link, 3);
      add_up(link, &sum);
      count_to(other, 3);
      add_up(other, &sums[i]);
    }
  }
}

static struct {
  int written, read, apart;
} shared;

#pragma weft process
static void write_members(void) {
  shared.written = shared.read;
  shared.apart = rand();
}

#pragma weft process
static void read_members(weft_channel *out) {
  put(out, shared.read);
  put(out, shared.written); /* error: 'write_members' and 'read_members' share 'shared' */
  put(out, rand());         /* error: share 'rand()', which both write */
}

#pragma weft process
static void read_one_member(weft_channel *out) {
  put(out, shared.read);
}

CASE(shared_global) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    write_members();
    read_members(link);
    print_sum(link);
  }
}

CASE(members_apart) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    write_members();
    read_one_member(link);
    print_sum(link);
  }
}

#pragma weft process
static void with_static(weft_channel *in) {
  static int calls;
  for (int value; get(in, &value);) {
    calls++;             /* error: two instances of 'with_static' share 'calls' */
    printf("%d", value); /* warning: share stdout: each call stays whole */
  }
  if (calls > 9)
    exit(1); /* warning: if the process 'with_static' exits here */
}

CASE(shared_static) {
#pragma weft network
  {
    for (int i = 0; i < 2; i++) {
      weft_channel *link = weft_open("link", 4);
      count_to(link, 3);
      with_static(link);
    }
  }
}

CASE(the_block_touches) {
  int sum = 0, value = 1;
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    repeat(link, &value);
    add_up(link, &sum);
    value = 2;           /* error: this changes 'value', which the process 'repeat' reads */
    printf("%d\n", sum); /* error: this reads 'sum', which the process 'add_up' writes */
  }
}

CASE(lives_end) {
  int values[2], sums[2] = {0};
#pragma weft network
  {
    weft_channel *first = weft_open("first", 4), *second = weft_open("second", 4);
    int *const heap = calloc(1, sizeof *heap);
    {
      const int brief = 1;
      repeat(first, &brief);
    } /* error: this ends the life of 'brief' */
    add_up(first, heap);
    free(heap); /* error: this ends the life of 'heap' */
    for (int i = 0; i < 2; i++) {
      weft_channel *link = i ? second : weft_open("third", 4);
      values[i] = i;
      repeat(link, &values[i]);
      add_up(link, &sums[i]);
    }
  }
}

CASE(opened_outside) {
  weft_channel *link = weft_open("link", 4); /* error: open this one inside the block */
#pragma weft network
  {
    count_to(link, 3);
    print_sum(link);
  }
}

CASE(called_through_a_pointer) {
  void (*const source)(weft_channel *, int) = count_to;
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    source(link, 3); /* error: 'count_to' is a process, so it must be called by its name */
    print_sum(link);
  }
}

static _Thread_local int gain;

#pragma weft process
static void use_gain(weft_channel *out) {
  put(out, gain); /* error: each process has its own 'gain' */
}

CASE(thread_local_value) {
  gain = 3;
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    use_gain(link);
    print_sum(link);
  }
}

static _Thread_local int tally;

#pragma weft process
static void use_tally(void) {
  tally++; /* warning: each process has its own 'tally', apart from */
}

CASE(thread_local_result) {
#pragma weft network
  {
    use_tally();
  }
  printf("%d\n", tally);
}

struct sums {
  int first, second;
};

struct context {
  struct sums *sums;
};

#pragma weft process
static void add_to_first(const struct context *context) {
  context->sums->first++; /* error: two instances of 'add_to_first' share 'context->...' */
}

#pragma weft process
static void add_to_second(const struct context *context) {
  context->sums->second++;
}

void pointers_from_outside(const struct context *context);
void pointers_from_outside(const struct context *context) {
#pragma weft network
  {
    add_to_first(context);
    add_to_second(context);
    add_to_first(context);
  }
#pragma weft network
  {
    add_to_second(context);
    free(context->sums); /* error: this ends the life of 'context->...' */
  }
}

static int visits;
static void visit(int depth);

static void visit_less(int depth) {
  if (depth)
    visit(depth - 1);
}

static void visit(int depth) {
  visits++; /* error: 'enter_first' and 'enter_second' share 'visits' */
  visit_less(depth);
}

#pragma weft process
static void enter_first(void) {
  visit(2);
}

#pragma weft process
static void enter_second(void) {
  visit_less(2);
}

CASE(a_cycle_of_calls_in_an_else) {
#pragma weft network
  {
    enter_first();
    if (at_run_time(0))
      puts("no second");
    else
      enter_second();
  }
}

#pragma weft process
static void clear(int *value) {
  *value = 0; /* warning: two instances of 'clear' may share 'value' */
}

CASE(branches_that_exclude_each_other) {
  int value;
  const int choice = at_run_time(0);
#pragma weft network
  {
    if (choice)
      clear(&value);
    if (!choice)
      clear(&value);
  }
}

static int results[2];

#pragma weft process
static void fill_own(const int *number) {
  results[*number] = 1; /* warning: two instances of 'fill_own' may share 'results' */
}

#pragma weft process
static void log_year(FILE *file, time_t when) {
  fprintf(file, "%d", gmtime(&when)->tm_year); /* error: share 'localtime()' */
}

CASE(the_librarys_memory) {
  const int numbers[] = {0, 1};
#pragma weft network
  {
    FILE *file = tmpfile();
    assert(file);
    fill_own(&numbers[0]);
    fill_own(&numbers[1]);
    log_year(file, 0);
    log_year(stdout, 1);
    fclose(file); /* error: this ends the life of 'file' */
  }
}

#pragma weft process
static int answer(void) {
  return 1;
}

void calls_that_start_nothing(jmp_buf out);
void calls_that_start_nothing(jmp_buf out) {
  const struct {
    int (*answer)(int);
  } table = {abs};
#pragma weft network
  {
    (answer)();             /* error: must be called by its bare name */
    (*answer)();            /* error: must be called by its bare name */
    table.answer(1);        /* error: this 'answer' would be taken for the process */
    printf("%d", answer()); /* error: it has no result here */
    (table.answer)(1);
    (void)answer();
    if (at_run_time(0))
      longjmp(out, 1); /* error: 'longjmp' would leave the block */
    exit(0);           /* error: 'exit' never lets it */
  }
}

static void start_and_run(void) {
  answer(); /* error: 'start_and_run' has a network of its own */
#pragma weft network
  {
    answer();
  }
}

CASE(a_helper_with_a_network) {
#pragma weft network
  {
    start_and_run();
  }
}

CASE(a_jump_into_the_block) {
  if (at_run_time(0))
    goto inside;
#pragma weft network
  {
    answer();
  inside: /* error: a jump from outside enters the network's block here */
    answer();
  }
}

static int *current;

#pragma weft process
static void write_current(int *value) {
  current = value;
  *current = 1; /* error: 'repeat' and 'write_current' share 'value' */
}

CASE(through_a_global_pointer) {
  int value = 0;
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    repeat(link, &value);
    write_current(&value);
    print_sum(link);
  }
}

struct job {
  int input, result;
};

struct desk {
  weft_channel *out;
  long done;
  struct job jobs[2];
};

#pragma weft process
static void work_at(struct desk *desk) {
  for (int i = 0; i < 2; i++)
    desk->jobs[i].result = desk->jobs[i].input;
  put(desk->out, 1);
  desk->done++;
}

static int input_at(const struct desk *desks, int desk, int job) {
  return desks[desk].jobs[job].input;
}

#pragma weft process
static void oversee(const struct desk *desks, int count) {
  for (int i = 0, value; i < count; i++)
    for (int job = 0; job < 2; job++)
      if (get(desks[i].out, &value))
        printf("%d\n", input_at(desks, i, job));
}

static void *allocate(size_t size) {
  void *memory = calloc(1, size);
  if (!memory)
    exit(1); /* warning: if the process 'borrow' exits here */
  return memory;
}

static struct desk *office;

#pragma weft process
static void oversee_office(void) {
  for (int i = 0, value; i < 3; i++)
    get(office[i].out, &value);
}

static void staff(struct desk *desks) {
  for (int i = 0; i < 3; i++) {
    desks[i].out = weft_open("out", 4);
    work_at(&desks[i]);
  }
}

CASE(members_of_elements_apart) {
  struct desk desks[3] = {0};
#pragma weft network
  {
    staff(desks);
    oversee(desks, 3);
  }
#pragma weft network
  {
    office = allocate(sizeof desks);
    staff(office);
    oversee_office();
  }
}

#pragma weft process
static void peek_at_counts(const struct desk *desks, long *sum) {
  for (int i = 0; i < 3; i++)
    *sum += desks[i].done; /* error: 'work_at' and 'peek_at_counts' share 'heap' */
}

#pragma weft process
static void peek_at_results(const struct desk *desks, long *sum) {
  for (int i = 0; i < 3; i++)
    for (int job = 0; job < 2; job++)
      *sum += desks[i].jobs[job].result; /* error: share 'desks' */
}

#pragma weft process
static void peek_across_members(const struct desk *desks, long *sum) {
  for (int i = 0; i < 3; i++) {
    long two[2];
    memcpy(two, &desks[i], sizeof two); /* error: share 'desks' */
    *sum += two[1];
  }
}

#pragma weft process
static void peek_in_other_steps(const struct desk *desks, long *sum) {
  const struct triple {
    long first, others[2];
  } *const triples = (const void *)desks;
  for (int i = 0; i < 4; i++)
    *sum += triples[i].first; /* error: share 'desks' */
}

#pragma weft process
static void peek_backwards(const struct desk *end, long *sum) {
  for (int i = 1; i <= 3; i++)
    *sum += (end - i)->done; /* error: share 'desks' */
}

static void staff_and_oversee(struct desk *desks) {
  staff(desks);
  oversee(desks, 3);
}

CASE(members_of_elements_shared) {
  struct desk desks[3] = {0}, *heap = allocate(sizeof desks);
  long sum = 0;
#pragma weft network
  {
    staff_and_oversee(heap);
    peek_at_counts(heap, &sum);
  }
#pragma weft network
  {
    staff_and_oversee(desks);
    peek_at_results(desks, &sum);
  }
#pragma weft network
  {
    staff_and_oversee(desks);
    peek_across_members(desks, &sum);
  }
#pragma weft network
  {
    staff_and_oversee(desks);
    peek_in_other_steps(desks, &sum);
  }
#pragma weft network
  {
    staff_and_oversee(desks);
    peek_backwards(desks + 3, &sum);
  }
#pragma weft network
  {
    staff_and_oversee(desks);
    desks[1].jobs[1].input = 1; /* error: this changes 'desks' */
  }
  free(heap);
}

#pragma weft process
static void borrow(void) {
  free(allocate(1));
}

#pragma weft process
static void borrow_or_leave(int leaves) {
  free(allocate(2));
  if (leaves)
    exit(0); /* warning: if the process 'borrow_or_leave' exits here */
}

CASE(one_warning_for_each_exit) {
#pragma weft network
  {
    borrow();
    borrow_or_leave(0);
  }
}

static void unmarked_source(weft_channel *out, int count) {
  for (int i = 0; i < count; i++)
    put(out, i);
}

static void unmarked_sink(weft_channel *in) {
  for (int value; get(in, &value);)
    continue;
}

CASE(forgotten_process_pragmas) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 8);
    unmarked_source(link, 3); /* warning: 'unmarked_source' runs as a part of the block */
    print_sum(link);
  }
#pragma weft network
  {
    weft_channel *link = weft_open("link", 8);
    unmarked_source(link, at_run_time(3)); /* warning: may wait for ever for 'print_sum' */
    print_sum(link);
  }
#pragma weft network
  {
    weft_channel *link = weft_open("link", 8);
    unmarked_sink(link); /* warning: put '#pragma weft process' before it */
    count_to(link, 3);
  }
}

CASE(helpers_that_may_use_channels) {
#pragma weft network
  {
    weft_channel *first = weft_open("first", 8), *second = weft_open("second", 8);
    unmarked_source(first, 2);
    print_sum(first);
    count_to(second, 3);
    unmarked_sink(second);
  }
}

/* ---- Pointers that a run decides, or that a process moves ---- */

struct buffers {
  int *front, *back;
  const int *text, *cursor;
};

static struct buffers shelf;

#pragma weft process
static void set_third(int *values) {
  values[2] = 1;
}

#pragma weft process
static void set_from(int *values) {
  values[0] = 1; /* warning: may share 'by_block' */
}

#pragma weft process
static void set_before(int *end) {
  end[-at_run_time(2)] = 1; /* warning: may share 'backwards' */
}

#pragma weft process
static void swap_and_set(struct buffers *buffers) {
  int *const front = buffers->front;
  buffers->front = buffers->back;
  buffers->back = front;
  buffers->front[2] = 1; /* warning: may share 'swapped' */
}

#pragma weft process
static void copy_and_set(struct buffers *buffers) {
  memcpy(buffers, buffers + 1, sizeof *buffers);
  buffers->back[2] = 1; /* warning: may share 'copied' */
}

#pragma weft process
static void step_and_set(struct buffers *buffers) {
  for (int i = 0; i < 2; i++)
    buffers[i].front++;
  buffers[1].front[1] = 1; /* warning: may share 'stepped' */
}

#pragma weft process
static void shelve_and_set(int *values) {
  shelf.front = values;
  shelf.front[2] = 1; /* warning: may share 'shelved' */
}

CASE(moving_pointers) {
  static int by_block[4], backwards[4], swapped[4], copied[4], stepped[4], shelved[4], spare[3][4];
  struct buffers one = {spare[0], swapped, NULL, NULL};
  struct buffers two[2] = {{.back = spare[1]}, {.back = copied}};
  struct buffers more[2] = {{.front = spare[2]}, {.front = stepped}};
#pragma weft network
  {
    set_third(by_block);
    set_from(by_block + at_run_time(2));
    set_third(backwards);
    set_before(backwards + 4);
    set_third(shelved);
    shelve_and_set(shelved);
  }
#pragma weft network
  {
    set_third(swapped);
    swap_and_set(&one);
  }
#pragma weft network
  {
    set_third(copied);
    copy_and_set(two);
  }
#pragma weft network
  {
    set_third(stepped);
    step_and_set(more);
  }
}

#pragma weft process
static void scan_text(struct buffers *buffers) {
  buffers->cursor = buffers->text;
  *buffers->front = *buffers->cursor++;
}

CASE(moving_pointers_that_only_read) {
  int text[4] = {0}, copies[2];
  struct buffers each[2] = {{.front = copies, .text = text}, {.front = copies + 1, .text = text}};
#pragma weft network
  {
    scan_text(&each[0]);
    scan_text(&each[1]);
  }
}

/* ---- Pointers that the block picks by a value that only a run knows ---- */

#pragma weft process
static void set_picked(int *values) {
  values[2] = 1; /* warning: may share 'picked' */
}

#pragma weft process
static void set_assigned(int *values) {
  values[2] = 1; /* warning: may share 'assigned' */
}

#pragma weft process
static void set_exchanged(int *values) {
  values[2] = 1; /* warning: may share 'exchanged' */
}

#pragma weft process
static void set_returned(int *values) {
  values[2] = 1; /* warning: may share 'returned' */
}

#pragma weft process
static void set_listed(int *values) {
  values[2] = 1; /* warning: may share 'listed' */
}

static int *either(int *first, int *second) {
  return at_run_time(0) ? first : second;
}

CASE(picked_pointers) {
  int picked[4], assigned[4], exchanged[4], returned[4], listed[4], spare[4];
  int *front = spare, *back = exchanged, *chosen = spare, *table[2];
  const int choice = at_run_time(0);
#pragma weft network
  {
    set_third(picked);
    set_picked(choice > 1 ? spare : choice ? picked : front);
  }
#pragma weft network
  {
    if (choice)
      chosen = assigned;
    set_third(assigned);
    set_assigned(chosen);
  }
#pragma weft network
  {
    if (choice) {
      int *const old = front;
      front = back;
      back = old;
    }
    set_third(exchanged);
    set_exchanged(front);
    (void)back;
  }
#pragma weft network
  {
    set_third(returned);
    set_returned(either(spare, returned));
  }
#pragma weft network
  {
    for (int i = 0; i < 2; i++)
      table[i] = i ? listed : spare;
    set_third(listed);
    set_listed(table[choice]);
  }
}

#pragma weft process
static void set_stored(int **slots) {
  slots[1][2] = 1; /* warning: may share 'stored' */
}

#pragma weft process
static void set_kept(int **slots) {
  slots[1][2] = 1; /* warning: may share 'kept' */
}

#pragma weft process
static void set_member(struct buffers buffers) {
  buffers.back[2] = 1; /* warning: may share 'member' */
}

CASE(stored_pointers) {
  int stored[4], kept[4], member[4], spare[4], *slots[2] = {spare, spare},
                                               *others[2] = {spare, kept};
  struct buffers each[2] = {{.back = kept}, {.back = kept}};
  const int index = at_run_time(0);
#pragma weft network
  {
    slots[index] = stored;
    set_third(stored);
    set_stored(slots);
  }
#pragma weft network
  {
    others[index] = spare;
    set_third(kept);
    set_kept(others);
  }
#pragma weft network
  {
    for (int i = 0; i < index; i++)
      each[i] = (struct buffers){spare, member, NULL, NULL};
    set_third(spare);
    set_third(member);
    set_member(each[index]);
  }
}

#pragma weft process
static void copy_first(const struct buffers *buffers) {
  *buffers->front = *buffers->text;
}

CASE(picked_pointers_that_stay_apart) {
  static int text[4];
  int first[4], second[4], third[4], fourth[4], *chosen;
  const int count = at_run_time(2);
  static struct buffers each[8];
#pragma weft network
  {
    for (int i = 0; i < count; i++) {
      each[i].text = text;
      each[i].front = malloc(sizeof(int));
    }
    for (int i = 0; i < count; i++)
      copy_first(&each[i]);
  }
#pragma weft network
  {
    struct buffers left = {first, NULL, text, NULL}, right = {second, NULL, text, NULL};
    struct buffers last = {third, NULL, text, NULL};
    copy_first(count ? &left : &right);
    copy_first(&last);
  }
#pragma weft network
  {
    chosen = count ? first : second;
    set_third(chosen);
    chosen = count ? third : fourth;
    set_third(chosen);
  }
}

/* ---- Indices and pointers that leave their first bounds ---- */

#pragma weft process
static void skip_ahead(int *values) {
  for (int i = 0; i < 2; i++) {
    i += 2;
    values[i] = 1; /* warning: may share 'skipped' */
  }
}

#pragma weft process
static void set_further(int *values, int index) {
  index += 2;
  values[index] = 1; /* warning: may share 'raised' */
}

#pragma weft process
static void set_through_a_pointer(int *values) {
  int index = 0, *alias = &index;
  *alias = 2;
  values[index] = 1; /* warning: may share 'aliased' */
}

#pragma weft process
static void align_and_set(struct buffers *buffers) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the number hides where the pointer came from
  buffers->front = (int *)(((uintptr_t)buffers->front + 7) / 8 * 8);
  *buffers->front = 1; /* warning: may share 'aligned' */
}

CASE(changed_indices) {
  int skipped[4], raised[4], aliased[4], aligned[4];
  struct buffers buffers = {.front = aligned + 1};
#pragma weft network
  {
    set_third(skipped);
    skip_ahead(skipped);
    set_third(raised);
    set_further(raised, 0);
    set_third(aliased);
    set_through_a_pointer(aliased);
    set_third(aligned);
    align_and_set(&buffers);
  }
}

#pragma weft process
static void set_up_to(int *values, int last) {
  for (int i = 0; i <= last; i++)
    values[i] = 1; /* error: share 'reached' */
}

CASE(an_inclusive_limit) {
  int reached[4], missed[4];
#pragma weft network
  {
    set_third(reached);
    set_up_to(reached, 2);
    set_third(missed);
    set_up_to(missed, 1);
  }
}

/* ---- %n ---- */

#pragma weft process
static void measure(int *shown, int *counted) {
  char text[64];
  snprintf(text, sizeof text, "%%n%p%n", shown, counted); /* error: share 'counted' */
}

CASE(a_count_that_printf_stores) {
  int shown, counted;
#pragma weft network
  {
    measure(&shown, &counted);
    measure(&shown, &counted);
  }
}

/* ---- Further arguments, and callbacks ---- */

__attribute__((format(printf, 1, 2))) static void log_message(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
}

__attribute__((format(scanf, 1, 2))) static void scan_one(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsscanf("1", format, arguments);
  va_end(arguments);
}

#pragma weft process
static void log_and_scan(char *logged, char *scanned, int *length) {
  log_message("%s%n", logged, length); /* warning: may share 'length' */
  scan_one("%c", scanned);             /* warning: may share 'scanned' */
}

CASE(further_arguments) {
  char logged[] = "name", scanned;
  int length;
#pragma weft network
  {
    log_and_scan(logged, &scanned, &length);
    log_and_scan(logged, &scanned, &length);
  }
}

static int additions;

static void add_to(int *total, int amount) {
  *total += amount + additions++;
}

/* It takes two arguments, but cannot compare. */
void (*adder)(int *, int) = add_to;

#pragma weft process
static void sort_by(int (*compare)(const void *, const void *)) {
  qsort((int[]){1, 2}, 2, sizeof(int), compare);
}

static int by_value(const void *first, const void *second) {
  return *(const int *)first - *(const int *)second;
}

CASE(a_comparison_by_pointer) {
#pragma weft network
  {
    sort_by(by_value);
    sort_by(by_value);
  }
}

/* ---- '#pragma weft off' ---- */

void calls_plainly(int *values);
void calls_plainly(int *values) {
#pragma weft off
  set_third(values);
}

static void starts_only_the_second(int *first, int *second) {
#pragma weft off
  set_third(first); /* error: keeps it from starting the process 'set_third' */
  set_third(second);
}

CASE(calls_under_off) {
  int first[4], second[4];
#pragma weft network
  {
    starts_only_the_second(first, second);
  }
#pragma weft network
  { /* error: the statement there has a pragma */
#pragma weft off
    first[0] = 0;
    int own[4];
    set_third(own);
  }
}
