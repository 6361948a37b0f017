/* usage: PROGRAM NAME apart|overlapping
 *
 * Calls one random program with many sizes, and prints digests of all that each call leaves. */
#include "tests/tasks/random_tasks.h"

#include <stdbool.h>
#include <stdio.h>

struct state g;
static struct state other, first, second;

/* n is at most 150, w and h at most 12, and the stride at most 16. */
static const struct sizes {
  int n, w, h, stride;
} all_sizes[] = {{150, 12, 12, 16}, {0, 0, 0, 0},   {1, 1, 1, 1}, {2, 7, 0, 7},
                 {3, 1, 11, 2},     {37, 9, 1, 12}, {5, 0, 4, 3}, {101, 7, 10, 7}};

static uint32_t next_random(void) {
  static uint32_t seed;
  seed = seed * 1664525 + 1013904223;
  return stirred(seed);
}

static void fill(struct state *state) {
  for (int i = 0; i < SIZE + SLACK; i++) {
    state->left.words[i] = next_random();
    state->right.words[i] = next_random() >> 27;
    state->left.reals[i] = (float)(next_random() >> 20) / 17 - 120;
    state->right.reals[i] = (float)(next_random() >> 28) - 8;
    state->bytes[i] = (uint8_t)(next_random() >> 24);
    state->shorts[i] = (int16_t)(next_random() >> 16);
    state->doubles[i] = (double)(next_random() >> 12) / 4099;
  }
  state->count = next_random();
}

static void show(const char *name, const struct state *state) {
  uint64_t sum = 0;
  for (size_t offset = 0; offset < sizeof *state; offset += sizeof sum) {
    uint64_t word;
    memcpy(&word, (const char *)state + offset, sizeof word);
    sum = (sum ^ sum >> 29 ^ word) * 0x9e3779b97f4a7c15;
  }
  printf(" %s=%08x", name, (unsigned)(sum >> 32));
}

/* In layout 0 nothing overlaps. */
static void trial(const struct program *program, struct sizes sizes, int layout) {
  fill(&g);
  fill(&other);
  fill(&first);
  fill(&second);
  uint32_t *const words = first.left.words;
  uint32_t *const ps[] = {words, words, words + 1, words, g.left.words + 2, words, words};
  uint32_t *const qs[] = {
      second.right.words, words, words, words + 3, other.right.words, second.right.words,
      second.right.words};
  const int stride = layout == 6 ? sizes.w / 2 : sizes.stride;
  float *const f = layout == 4 ? g.left.reals + 1 : first.left.reals;
  program->run(layout == 5 ? &g : &other, ps[layout], qs[layout], f, sizes.n, sizes.w, sizes.h,
               stride);
  printf("layout %d, n %d, w %d, h %d, stride %d:", layout, sizes.n, sizes.w, sizes.h, stride);
  show("g", &g);
  show("s", &other);
  show("p,f", &first);
  show("q", &second);
  putchar('\n');
}

int main(int argc, char **argv) {
  const struct program *program = programs;
  while (argc == 3 && program->name && strcmp(program->name, argv[1]) != 0)
    program++;
  if (argc != 3 || !program->name)
    return 2;
  const bool is_apart = strcmp(argv[2], "apart") == 0;
  const size_t count = sizeof all_sizes / sizeof *all_sizes;
  for (size_t index = 0; is_apart && index < count; index++)
    trial(program, all_sizes[index], 0);
  for (int layout = 1; !is_apart && layout <= 6; layout++)
    trial(program, all_sizes[layout % 2 ? count - 1 : 0], layout);
  return 0;
}
