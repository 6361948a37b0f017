/* A loop that runs again, and reads what its last run left in a buffer that nothing else reads. */
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

enum { LENGTH = 64 };

static char line[LENGTH];

/* The iteration that ends the loop writes the line too. */
static void over_the_last_line(int width, int count) {
#pragma weft pipeline
  for (int number = 0;; number++) {
    for (int i = 0; i < width; i++)
      line[i] = (char)('a' + (number + i) % 26);
    if (number == count)
      break;
#pragma weft stage
    fwrite(line, 1, LENGTH, stdout);
  }
}

/* Only a jump leads from the loop to the read. */
static void read_above_the_loop(void) {
  int powers[2] = {0}, rounds = 0;
again:
  printf("%d %d\n", powers[0], powers[1]);
  if (rounds++ == 2)
    return;
#pragma weft pipeline
  for (int i = 0; i < 50; i++) {
    powers[0] = i + rounds;
    powers[1] = powers[0] * powers[0];
#pragma weft stage
    printf("%d\n", powers[1] - powers[0]);
  }
  goto again;
}

static void read_in_the_next_round(void) {
  int powers[2] = {0};
  for (int round = 0; round < 3; round++) {
    printf("%d %d\n", powers[0], powers[1]);
#pragma weft pipeline
    for (int i = 0; i < 50; i++) {
      powers[0] = i + round;
      powers[1] = powers[0] * powers[0];
#pragma weft stage
      printf("%d\n", powers[1] - powers[0]);
    }
  }
}

static int latest[2];

__attribute__((destructor)) static void print_latest(void) {
  printf("%d %d\n", latest[0], latest[1]);
}

static void read_by_a_destructor(void) {
#pragma weft pipeline
  for (int i = 0; i < 50; i++) {
    latest[0] = i;
    latest[1] = i * i;
#pragma weft stage
    printf("%d\n", latest[1] - latest[0]);
  }
}

int main(void) {
  for (int width = LENGTH; width > 0; width -= 20)
    over_the_last_line(width, width / 3);
  read_above_the_loop();
  read_in_the_next_round();
  read_by_a_destructor();
  return 0;
}
