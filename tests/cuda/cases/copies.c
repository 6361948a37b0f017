/* Data moves by field and range, and only when its other copy is stale. */
#include "tests/tasks/support.h"

#include <pthread.h>
#include <sys/mman.h>

enum { LENGTH = 1000, PAGE = 4096 };

struct model {
  int input[LENGTH], unused[LENGTH], middle[LENGTH], output[LENGTH];
};

static struct model model;

/* copies: 400 400 */
#pragma weft tasks
static void part_of_a_field(struct model *m) {
  for (int i = 0; i < 100; i++) /* kernel */
    m->output[i] = m->input[i + 500];
}

/* What the first kernel makes is never uploaded, and the input only once.
 * copies: 4000 8000 */
#pragma weft tasks
static void chain(struct model *m) {
  for (int i = 0; i < LENGTH; i++) /* kernel */
    m->middle[i] = m->input[i] * 3;
  for (int i = 0; i < LENGTH; i++) /* kernel */
    m->output[i] = m->middle[LENGTH - 1 - i] - m->input[i];
}

/* What is written twice comes back once.
 * copies: 4000 8000 */
#pragma weft tasks
static void there_and_back(struct model *m) {
  for (int i = 0; i < LENGTH; i++) /* kernel */
    m->middle[i] = m->input[i] + 1;
  for (int i = 0; i < LENGTH; i++) /* kernel */
    m->output[i] = m->middle[LENGTH - 1 - i];
  for (int i = 0; i < LENGTH; i++) /* kernel */
    m->middle[i] = m->output[LENGTH - 1 - i] * 2;
}

/* Only what the core has changed goes up again.
 * copies: 4040 8000 */
#pragma weft tasks
static void core_between(struct model *m) {
  for (int i = 0; i < LENGTH; i++) /* kernel */
    m->middle[i] = m->input[i] + 1;
  for (int i = 1; i <= 10; i++) /* serial */
    m->middle[i] += m->middle[i - 1];
  for (int i = 0; i < LENGTH; i++) /* kernel */
    m->output[i] = m->middle[LENGTH - 1 - i];
}

/* A trip that reads back what it has stored needs nothing of the host's; one that may not have
 * stored does.
 * copies: 8000 8000 */
#pragma weft tasks
static void read_back(struct model *m) {
  for (int i = 0; i < LENGTH; i++) { /* kernel */
    if (m->input[i] % 2)
      m->output[i] = 1;
    else
      m->output[i] = m->input[i];
    if (m->input[i] % 3)
      m->output[i] += m->middle[i] = 5;
    m->middle[i] += m->output[i];
  }
}

/* Stores that fill their bounds together need no marks.
 * copies: 2000 4000 */
#pragma weft tasks
static void interleave(struct model *m) {
  for (long i = 0; i < LENGTH / 2; i++) { /* kernel */
    m->output[2 * i] = m->input[i];
    m->output[2 * i + 1] = -m->input[i];
  }
}

/* The gaps are neither read nor written: a bit for each byte says which to store.
 * copies: 4000 4500 */
#pragma weft tasks
static void some(int *out, const int *in) {
  for (int i = 0; i < LENGTH; i++) /* kernel */
    if (in[i] % 2)
      out[i] = in[i];
}

/* A trip that ends early leaves a gap too.
 * copies: 4000 4500 */
#pragma weft tasks
static void all_but_some(int *out, const int *in) {
  for (int i = 0; i < LENGTH; i++) { /* kernel */
    if (in[i] % 2)
      continue;
    out[i] = in[i];
  }
}

#pragma weft tasks
static void odd_ones(int *out, int value) {
  for (int i = 1; i < SIZE; i += 2) /* kernel */
    out[i] = value;
}

static void *count_in_the_gaps(void *memory) {
  for (int round = 0; round < 2000; round++)
    for (int i = 0; i < SIZE; i += 2)
      ((volatile int *)memory)[i]++;
  return NULL;
}

static void share_an_array(void) {
  pthread_t other;
  pthread_create(&other, NULL, count_in_the_gaps, ints[0]);
  for (int round = 0; round < 5; round++)
    odd_ones(ints[0], round);
  pthread_join(other, NULL);
}

/* on cores: memory that is not there */
#pragma weft tasks
static void look_up(int *restrict out, const int *restrict table, const uint8_t *restrict in) {
  for (int i = 0; i < LENGTH; i++) /* kernel */
    out[i] = table[in[i]];
}

/* The table ends where its mapping does, well before the greatest index that a byte could hold. */
static void look_up_at_the_edge(void) {
  char *const pages =
      mmap(NULL, 2L * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int *const table = (int *)(pages + PAGE) - 16;
  fill_ints(table, 16, 1);
  mprotect(pages + PAGE, PAGE, PROT_NONE);
  for (int i = 0; i < LENGTH; i++)
    bytes[0][i] %= 16;
  look_up(ints[0], table, bytes[0]);
}

int main(void) {
  void (*const steps[])(struct model *) = {part_of_a_field, chain,     there_and_back,
                                           core_between,    read_back, interleave};
  /* The host changes inputs and outputs alike between the steps. */
  for (int turn = 0; turn < 3 * COUNT(steps); turn++) {
    fill_ints(model.input, LENGTH, (uint32_t)turn);
    fill_ints(model.middle, LENGTH, (uint32_t)turn + 100);
    steps[turn / 3](&model);
    SHOW(model);
  }
  TRY(some(ints[0], ints[1]));
  TRY(all_but_some(ints[0], ints[1]));
  TRY(share_an_array());
  TRY(look_up(ints[0], ints[1], bytes[0]));
  TRY(look_up_at_the_edge());
}
