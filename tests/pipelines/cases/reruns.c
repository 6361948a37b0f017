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

int main(void) {
  for (int width = LENGTH; width > 0; width -= 20)
    over_the_last_line(width, width / 3);
  return 0;
}
