#include "analyzer/base/dice.h"

/* The upper half of a linear congruential generator, with Knuth's constants. */
static uint32_t next_bits(struct dice *dice) {
  dice->state = dice->state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(dice->state >> 32);
}

int roll(struct dice *dice, int sides) {
  return (int)((uint64_t)next_bits(dice) * (uint64_t)sides >> 32);
}

double roll_chance(struct dice *dice) {
  return (next_bits(dice) + 1.0) / 0x1p32;
}
