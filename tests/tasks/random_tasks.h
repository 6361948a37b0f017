/* What the programs of random_tasks.py share with their driver. */
#ifndef TESTS_TASKS_RANDOM_TASKS_H
#define TESTS_TASKS_RANDOM_TASKS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* No index reaches SIZE, and no pointer starts more than SLACK into its array. */
enum { SIZE = 640, SLACK = 16 };

struct side {
  uint32_t words[SIZE + SLACK];
  float reals[SIZE + SLACK];
};

struct state {
  struct side left, right;
  uint8_t bytes[SIZE + SLACK];
  int16_t shorts[SIZE + SLACK];
  double doubles[SIZE + SLACK];
  uint32_t count, results[8];
  int counter;
};

extern struct state g;

struct program {
  const char *name;
  void (*run)(struct state *s, uint32_t *p, uint32_t *q, float *f, int n, int w, int h, int stride);
};

/* The last has no name. */
extern const struct program programs[];

static inline float limited(float value) {
  if (value > 256)
    return 256;
  return value < -256 ? -256 : value;
}

static inline uint32_t stirred(uint32_t value) {
  value ^= value >> 15;
  return value * 2654435761U;
}

static inline uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

#endif
