/* Random numbers that are the same on every machine. */
#ifndef ANALYZER_BASE_DICE_H
#define ANALYZER_BASE_DICE_H

#include <stdint.h>

/* Any value is a seed. */
struct dice {
  uint64_t state;
};

/* From 0 to `sides` - 1. */
int roll(struct dice *dice, int sides);
/* Above 0, and at most 1. */
double roll_chance(struct dice *dice);

#endif
