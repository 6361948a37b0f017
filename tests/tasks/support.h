/* Data and printing for the cases, in what C89 and C++ have in common. */
#ifndef TESTS_TASKS_SUPPORT_H
#define TESTS_TASKS_SUPPORT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define SHOW(object) show(#object, &(object), sizeof(object))
#define PRINT(value) printf("%s = %.17g\n", #value, (double)(value))

/* Makes a call on fresh data, and prints digests of all the data; TRY_VALUE prints its value too.
 */
#define TRY(call) (refill(), (call), show_data(#call))
#define TRY_VALUE(call) (refill(), PRINT(call), show_data(#call))

#define SIZE 4096
static float floats[4][SIZE];  /* from -1 to 1 */
static int ints[4][SIZE];      /* from 0 to 999, so that extremes come several times */
static uint8_t bytes[2][SIZE]; /* of any value */

static __inline__ uint32_t next_random(uint32_t *state) {
  *state = *state * 1664525 + 1013904223;
  return *state >> 8;
}

static __inline__ void fill_floats(float *values, int count, uint32_t seed) {
  while (count--)
    *values++ = (float)next_random(&seed) / 8388608 - 1;
}

static __inline__ void fill_doubles(double *values, int count, uint32_t seed) {
  while (count--)
    *values++ = (double)next_random(&seed) / 8388593 - 1;
}

static __inline__ void fill_ints(int *values, int count, uint32_t seed) {
  while (count--)
    *values++ = (int)(next_random(&seed) % 1000);
}

static __inline__ void fill_bytes(uint8_t *values, int count, uint32_t seed) {
  while (count--)
    *values++ = (uint8_t)(next_random(&seed) >> 16);
}

static __inline__ void refill(void) {
  static uint32_t seed;
  int index;
  for (index = 0; index < 4; index++) {
    fill_floats(floats[index], SIZE, ++seed);
    fill_ints(ints[index], SIZE, ++seed);
  }
  fill_bytes(bytes[0], SIZE, ++seed);
  fill_bytes(bytes[1], SIZE, ++seed);
}

static __inline__ unsigned digest(const void *object, size_t size) {
  const unsigned char *byte = (const unsigned char *)object;
  uint32_t sum = 2166136261U;
  while (size--)
    sum = (sum ^ *byte++) * 16777619;
  return sum;
}

static __inline__ void show(const char *name, const void *object, size_t size) {
  printf("%s = %08x\n", name, digest(object, size));
}

static __inline__ void show_data(const char *call) {
  printf("%s: floats %08x, ints %08x, bytes %08x\n", call, digest(floats, sizeof floats),
         digest(ints, sizeof ints), digest(bytes, sizeof bytes));
}

/* With no trips, one, fewer than threads, and many. (w + 3) * (h + 2) is within SIZE. */
static __inline__ void for_each_size(void (*trial)(int w, int h)) {
  static const int sizes[][2] = {{67, 45}, {0, 0}, {1, 1}, {1, 37}, {53, 1}, {17, 3}, {0, 9}};
  int index;
  for (index = 0; index < COUNT(sizes); index++) {
    printf("%d x %d\n", sizes[index][0], sizes[index][1]);
    trial(sizes[index][0], sizes[index][1]);
  }
}

/* On stderr, for a case that demands `workers`. */
static __inline__ void report_threads(void) {
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  if (!status)
    abort();
  while (fgets(line, sizeof line, status))
    if (strncmp(line, "Threads:", 8) == 0)
      fputs(line, stderr);
  fclose(status);
}

#endif
