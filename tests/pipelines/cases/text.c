/* What makes it hard to compile a stage's text at another place. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wvla"

#define CELL(k) cells[(k) % 4]
#define NAMED(suffix) table_##suffix
#define STAGE _Pragma("weft stage")

struct frame {
  int frame, cells[4];
  unsigned low : 3, high : 5;
  union {
    int whole;
    unsigned char bytes[4];
  } parts;
};

static int table_one[4];

static void set_table(int value) {
  for (int k = 0; k < 4; k++)
    NAMED(one)[k] = value + k;
}

static void names(int count, const int weights[count]) {
  struct frame frame = {0};
  int cells[4] = {0}, unused[3], varying[count];
  memset(varying, 0, sizeof varying);
#pragma weft pipeline
  for (int i = 0; i < 300; i++) {
    frame.frame = i;
    frame.low = i & 7;
    frame.parts.whole = i * 1001;
    CELL(i) = i * weights[i % count];
    varying[i % count] += i;
    set_table(i);
    STAGE
#ifdef NEVER
    puts("never");
#else
    const size_t size = sizeof varying + sizeof unused;
#endif
    {
      int frame = 3; /* it hides the struct */
      printf("%d ", frame);
    }
    printf("%d %d %d %d %d %d %zu\n", frame.frame, frame.low, frame.parts.bytes[1], CELL(i + 1),
           varying[1], NAMED(one)[2], size);
  }
}

static void labelled(void) {
  int grid[3][3] = {{0}};
#define AT(k) grid[(k) % 3][(k) / 3 % 3]
#pragma weft pipeline
  for (int i = 0; i < 40; i++) {
    AT(i) += i;
#pragma weft stage
    if (i % 5 == 0)
      goto next;
    printf("%d ", AT(i + 1));
  next:;
  }
}

static int compare(const void *first, const void *second) {
  return *(const int *)first - *(const int *)second;
}

static long fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static int twice(int value) {
  return 2 * value;
}

static bool calls(int (*change)(int)) {
  int values[16];
#pragma weft pipeline
  for (unsigned seed = 1, round = 0; round < 200; round++) {
    for (int k = 0; k < 16; k++)
      values[k] = (int)((seed = seed * 69069 + 1) >> 20);
    if (round == 190)
      return seed;
#pragma weft stage replicate(2)
    qsort(values, 16, sizeof *values, compare);
    const long median = fibonacci(values[8] % 12) + change(values[0]);
#pragma weft stage
    printf("%ld %d\n", median, values[15]);
  }
  return false;
}

/* Weft has no contract for swab(), so the clauses speak for it. */
void swab(const void *, void *, ssize_t);

static void vouched(char *in, char *out, int size) {
#pragma weft pipeline
  while (fread(in, 1, (size_t)size, stdin) == (size_t)size) {
#pragma weft stage replicate(2) in(in[0 : size])out(out[0 : size])
    swab(in, out, size);
#pragma weft stage
    fwrite(out, 1, (size_t)size, stdout);
  }
}

/* Nor has it one for getw(). The header belongs to the first stage, and so to its clauses. */
static void vouched_header(FILE *file) {
  int word;
  char in[4], out[4] = "";
#pragma weft pipeline
  while ((word = getw(file)) != EOF) {
#pragma weft stage out(in)
    memcpy(in, &word, sizeof in);
#pragma weft stage replicate(2) in(in)out(out)
    if (word % 3 == 0)
      continue;
    swab(in, out, sizeof in);
#pragma weft stage
    fwrite(out, 1, sizeof out, stdout);
  }
}

struct job {
  struct job *next;
  const char *name;
};

static void nested(const struct job *jobs) {
  static float samples[40000];
  double total = 0;
  for (int pass = 0; pass < 3; pass++)
#pragma weft pipeline
    for (const struct job *job = jobs; job; job = job->next) {
      const size_t length = strlen(job->name);
#pragma weft stage
#pragma weft tasks
      for (int k = 0; k < 40000; k++)
        samples[k] = (float)(k % 9) / (float)(length + (size_t)pass);
#pragma weft stage
      total += samples[length * 100 + 1];
    }
  printf("%.9g\n", total);
}

int main(void) {
  static const int weights[] = {3, 1, 4};
  char pool[64];
  struct job third = {NULL, "heddle"}, second = {&third, "warp"}, first = {&second, "shuttle"};
  names(3, weights);
  labelled();
  printf("%d\n", calls(twice));
  vouched(pool + 2, pool + 32, 30);
  rewind(stdin);
  vouched_header(stdin);
  nested(&first);
  return 0;
}
