/* Output, volatile objects and unknown code keep their order, and see what came before them. */
#include "tests/tasks/support.h"

static volatile unsigned port;
static int shared[SIZE];

#pragma weft tasks
static void prints_between(int *a, int *b, int n) {
  printf("before: %d\n", a[n - 1]);
  for (int i = 0; i < n; i++) /* split */
    a[i] += i;
  printf("between: %d %d\n", a[n - 1], b[n - 1]);
  for (int i = 0; i < n; i++) /* split */
    b[i] += i;
  printf("after: %d\n", b[n - 1]);
}

#pragma weft tasks
static void prints_inside(int *a, int n) {
  for (int i = 0; i < n; i++) { /* untouched */
    a[i] *= 3;
    if (i % 500 == 0)
      printf("%d: %d\n", i, a[i]);
  }
}

#pragma weft tasks
static void volatile_between(int *a, int *b, int n) {
  port = 1;
  for (int i = 0; i < n; i++) /* split */
    a[i] += i;
  port = port * 31 + (unsigned)a[n - 1];
  for (int i = 0; i < n; i++) /* split */
    b[i] -= i;
  port = port * 31 + (unsigned)b[n - 1];
}

#pragma weft tasks
static void volatile_inside(volatile int *device, int *a, int n) {
  for (int i = 0; i < n; i++) /* untouched */
    device[i] = a[i];
  for (int i = 0; i < n; i++) /* untouched */
    port += (unsigned)a[i];
  for (int i = 0; i < n; i++) /* untouched */
    a[i] = (int)(port & 255);
}

#pragma weft tasks
static void unknown_between(int *out, void (*unknown)(void)) {
  for (int i = 0; i < SIZE; i++) /* split */
    shared[i] = i;
  unknown();
  for (int i = 0; i < SIZE; i++) /* split */
    out[i] = shared[i];
}

#pragma weft tasks
static void random_inside(long *out, int n) {
  for (int i = 0; i < n; i++) /* untouched */
    out[i] = random();
}

#pragma weft tasks
static void exits_between(int *a, int *b, int n) {
  for (int i = 0; i < n; i++) /* split */
    a[i] = i;
  if (a[n - 1] > SIZE / 2)
    exit(0);
  for (int i = 0; i < n; i++) /* split */
    b[i] = -i;
}

static void meddle(void) {
  SHOW(shared);
  shared[SIZE - 1] = -1;
}

static void at_exit(void) {
  show_data("at exit");
}

int main(void) {
  static long drawn[SIZE];
  TRY(prints_between(ints[0], ints[1], SIZE));
  TRY(prints_inside(ints[0], SIZE));
  TRY(volatile_between(ints[0], ints[1], SIZE));
  TRY(volatile_inside(ints[0], ints[1], SIZE));
  PRINT(port);
  TRY(unknown_between(ints[0], meddle));
  random_inside(drawn, SIZE);
  SHOW(drawn);
  atexit(at_exit);
  TRY(exits_between(ints[0], ints[1], 100));
  TRY(exits_between(ints[0], ints[1], SIZE));
  return 1;
}
