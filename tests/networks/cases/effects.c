/* Sources that lose their reader at once. Each has an effect that is hard to see, and so must not
 * be stopped. The program prints how often each effect took place. */
#include "tests/networks/cases/common.h"

#include <freia.h>

enum { TRIPS = 200 };

typedef int lanes __attribute__((vector_size(16)));
typedef int comparison(const void *, const void *);
typedef void logger(const char *, ...);

struct counter {
  int *count;
};

static int compared, logged, found;

static void count_in_turn(struct counter first, struct counter second, int depth) {
  if (depth)
    count_in_turn(second, first, depth - 1);
  else
    ++*first.count;
}

static int *count_what_returns(int depth) {
  if (!depth)
    return &found;
  ++*count_what_returns(depth - 1);
  return NULL;
}

static int count_comparison(const void *first, const void *second) {
  compared += first != second;
  return 0;
}

static int count_second(const void *first, const void *second) {
  *((const struct counter *)second)->count += first != second;
  return 0;
}

static void count_message(const char *format, ...) {
  logged += *format;
}

static void copy_bytes(char *to, const char *from, size_t size) {
  while (size--)
    *to++ = *from++;
}

static void count_through_copy(int *count) {
  int own = 0, *place = &own;
  copy_bytes((char *)&place, (const char *)&count, sizeof place);
  ++*place;
}

static void brighten_view(freia_data2d view) {
  freia_aipo_add_const(&view, &view, 1);
}

#pragma weft process
static void by_recursion(weft_channel *out, int *count) {
  for (int trip = 0, own = 0; trip < TRIPS; put(out, trip++))
    count_in_turn((struct counter){&own}, (struct counter){count}, 1);
}

#pragma weft process
static void by_result(weft_channel *out) {
  for (int trip = 0; trip < TRIPS; put(out, trip++))
    count_what_returns(1);
}

#pragma weft process
static void by_callback(weft_channel *out, comparison *compare) {
  for (int trip = 0; trip < TRIPS; put(out, trip++))
    qsort((int[]){1, 2}, 2, sizeof(int), compare);
}

#pragma weft process
static void by_element(weft_channel *out, int *count) {
  for (int trip = 0; trip < TRIPS; put(out, trip++))
    qsort((struct counter[]){{count}, {count}}, 2, sizeof(struct counter), count_second);
}

#pragma weft process
static void by_logger(weft_channel *out, logger *log) {
  for (int trip = 0; trip < TRIPS; put(out, trip++))
    log("\1", 1, 2);
}

#pragma weft process
static void by_bytes(weft_channel *out, int *count) {
  for (int trip = 0; trip < TRIPS; put(out, trip++))
    count_through_copy(count);
}

#pragma weft process
static void by_lane(weft_channel *out, lanes *counts) {
  for (int trip = 0; trip < TRIPS; put(out, trip++))
    (*counts)[1] += 1;
}

#pragma weft process
static void by_view(weft_channel *out, freia_data2d *image) {
  for (int trip = 0; trip < TRIPS; put(out, trip++))
    brighten_view(*image);
}

#pragma weft process
static void by_cursor(weft_channel *out, char *text) {
  for (int trip = 0; trip < TRIPS; put(out, trip++))
    strtok_r(NULL, " ", &text);
}

#pragma weft process
static void take_one(weft_channel *in) {
  get(in, &(int){0});
}

static weft_channel *short_lived(void) {
  weft_channel *link = weft_open("link", 4);
  take_one(link);
  return link;
}

static int ignore(const char *text, int first, int second) {
  return *text + first + second;
}

/* It takes as many arguments as the logger gets. */
int (*decoy)(const char *, int, int) = ignore;

int main(void) {
  int counts[3] = {0}, cuts = 0;
  lanes vector = {0};
  char text[2 * TRIPS + 1] = "";
  freia_data2d *image = freia_common_create_data(8, 2, 2);
  for (size_t trip = 0; trip < TRIPS; trip++)
    text[2 * trip] = 'a', text[2 * trip + 1] = ' ';
#pragma weft network
  {
    by_recursion(short_lived(), &counts[0]);
    by_result(short_lived());
    by_callback(short_lived(), count_comparison);
    by_logger(short_lived(), count_message);
    by_lane(short_lived(), &vector);
    by_view(short_lived(), image);
    by_cursor(short_lived(), text);
  }
#pragma weft network
  {
    by_element(short_lived(), &counts[1]);
    by_bytes(short_lived(), &counts[2]);
  }
  for (int trip = 0; trip < TRIPS; trip++)
    cuts += !text[2 * trip + 1];
  printf("%d %d %d %d %d %d %d %d %d\n", counts[0], counts[1], counts[2], found, compared, logged,
         vector[1], freia_common_get(image, 0, 0), cuts);
  freia_common_destruct_data(image);
}
