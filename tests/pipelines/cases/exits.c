/* Every way out of a loop. What is left of the input shows that nothing was read too early.
 * modes: plain exit abort helper errno */
#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

static unsigned mix(unsigned x) {
  for (int round = 0; round < 2000; round++)
    x = (x ^ x >> 7) * 2654435761U + 1;
  return x;
}

__attribute__((format(printf, 1, 2))) static void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  exit(3);
}

static int checked(int c, long count) {
  if (count == 333)
    die("too far at %ld\n", count);
  return c;
}

static void breaks(void) {
  long count = 0, kept = 0;
  unsigned last = 0;
  int c;
#pragma weft pipeline
  while ((c = getchar()) != EOF) {
    count++;
    if (c == ' ')
      continue;
#pragma weft stage replicate(2)
    if (c == 'e')
      continue;
    if (count > 400 && c == '\n')
      break; /* explains: this exit costs overlap */
    last = mix((unsigned)c);
#pragma weft stage
    kept++;
    printf("%u\n", last);
  }
  printf("%ld %ld %u %d %ld\n", count, kept, last, c, ftell(stdin));
}

/* The first two stages are harmless, so they run ahead of the exit. */
static unsigned searches(unsigned wanted) {
  unsigned state = 0, hash = 0;
#pragma weft pipeline
  for (;;) {
    state += 3;
#pragma weft stage replicate(3)
    hash = mix(state);
#pragma weft stage
    if (hash % 512 == wanted)
      break;
  }
  return state ^ hash;
}

/* Beyond the exit, the next iteration would divide by zero, or follow a null pointer. */
static int would_fault(const int *const *items) {
  int total = 0;
#pragma weft pipeline
  for (int i = 0;; i++) {
    const int value = 1000 / *items[i];
#pragma weft stage
    total += value + (int)(mix((unsigned)value) % 2);
    if (value == 250)
      return total;
  }
  return -1;
}

static const char *jumps(int limit, int *found) {
  int i = 0;
#pragma weft pipeline
  while (i < 200) {
    i++;
    if (i == limit)
      return "early";
#pragma weft stage replicate(2)
    const unsigned hash = mix((unsigned)i);
    if (hash % 97 == (unsigned)limit)
      goto matched;
#pragma weft stage
    switch (hash % 3) {
    case 0:
      continue;
    case 1:
      break;
    default:
      printf("%d ", i);
    }
    ++*found;
  }
  return "none";
matched:
  printf("at %d ", i);
  return "matched";
}

/* No overlap is left, so one thread runs the stages. */
static int checks_output(void) {
  char line[30];
  int count = 0;
#pragma weft pipeline
  while (fgets(line, sizeof line, stdin)) {
    count++;
#pragma weft stage replicate(2)
    const unsigned hash = mix((unsigned)line[0]);
#pragma weft stage
    if (printf("%u\n", hash) < 0 || count == 40)
      return count; /* explains: this exit costs overlap */
  }
  return 0;
}

static void ends_program(const char *mode) {
  const int exits = !strcmp(mode, "exit"), aborts = !strcmp(mode, "abort");
  const int by_helper = !strcmp(mode, "helper"), complains = !strcmp(mode, "errno");
  long count = 0;
  int c;
  errno = ENOENT;
#pragma weft pipeline
  while ((c = getchar()) != EOF) {
    count++;
    if (exits && count == 200)
      exit(2);
    if (complains && count % 1000 == 0)
      perror("so far");
#pragma weft stage replicate(2)
    assert(!aborts || count < 250);
    const unsigned hash = mix((unsigned)(by_helper ? checked(c, count) : c));
    if (hash % 16 == 0 && count < 900)
      fprintf(stderr, "odd one at %ld\n", count);
#pragma weft stage
    if (count == 1500)
      close(-1);
    printf("%u\n", hash);
    fflush(stdout);
  }
}

int main(int argc, char **argv) {
  static const int one = 1, two = 2, four = 4;
  const int *items[] = {&one, &two, &one, &four, NULL};
  breaks();
  printf("%d\n", checks_output());
  printf("%u %d\n", searches(5), would_fault(items));
  for (int limit = 5; limit < 400; limit += 45) {
    int found = 0;
    const char *how = jumps(limit, &found);
    printf("%s %d\n", how, found);
  }
  ends_program(argv[argc - 1]);
  return 0;
}
