/* Each of these must stay on rank 0, and says why.
 * away: 1 */
#include "tests/networks/cases/common.h"

#include <stdint.h>

struct node {
  const struct node *next;
  int value;
};

static int total;
static const int cells[] = {4, 5, 6};

#pragma weft process
static void tally(weft_channel *in, weft_channel *out) {
  for (int value; get(in, &value); put(out, value))
    total += value; /* stays: writes memory that outlives it */
}

#pragma weft process
static void keep_last(weft_channel *in, weft_channel *out, int *last) {
  for (int value; get(in, &value); put(out, value))
    *last = value; /* stays: writes memory that outlives it */
}

#pragma weft process
static void point(weft_channel *in, weft_channel *out) {
  for (int value; get(in, &value);) {
    const int *const cell = &cells[value % 3];
    weft_write(out, &cell, sizeof cell); /* stays: passes pointers through a channel */
  }
}

#pragma weft process
static void disguise(weft_channel *in, weft_channel *out) {
  for (const int *cell; weft_read(in, &cell, sizeof cell);) /* stays: passes pointers */
    put(out, *cell);
}

#pragma weft process
static void subtract(weft_channel *in, weft_channel *out, const int *cell) {
  for (int value; get(in, &value);)
    put(out, value + ((uintptr_t)cell == (uintptr_t)cells)); /* stays: an address for a number */
}

#pragma weft process
static void identify(weft_channel *in, weft_channel *out, const int *cell) {
  for (int value; get(in, &value);)
    put(out, value + (cell == &cells[1])); /* stays: compares pointers */
}

#pragma weft process
static void walk(weft_channel *in, weft_channel *out, const struct node *list) {
  for (int value; get(in, &value);)
    put(out, value + list->next->next->value); /* stays: how many pointers */
}

#pragma weft process
static void unwrap(weft_channel *in, weft_channel *out, const void *context) {
  const struct node *const list = context; /* stays: another type */
  for (int value; get(in, &value);)
    put(out, value + list->next->value);
}

#pragma weft process
static void shake(weft_channel *in, weft_channel *out) {
  for (int value; get(in, &value);)
    put(out, value + rand() % 8); /* stays: the state of rand() */
}

int main(void) {
  const struct node third = {NULL, 30}, second = {&third, 20}, first = {&second, 10};
  int last = 0;
  srand(7);
#pragma weft network
  {
    weft_channel *link[10];
    for (int i = 0; i < 10; i++)
      link[i] = weft_open("link", 32);
    count_to(link[0], 50);
    tally(link[0], link[1]);
    keep_last(link[1], link[2], &last);
    point(link[2], link[3]);
    disguise(link[3], link[4]);
    subtract(link[4], link[5], cells);
    identify(link[5], link[6], cells + 1);
    walk(link[6], link[7], &first);
    unwrap(link[7], link[8], &first);
    shake(link[8], link[9]);
    print_sum(link[9]);
  }
  printf("%d %d\n", total, last);
  return 0;
}
