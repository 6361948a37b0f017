/* An option that only the loop's function has, and that its stages would lack. */
#include <limits.h>
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

#ifndef __clang__
__attribute__((optimize("wrapv")))
#endif
static void
overflow(int addend) {
#pragma weft pipeline
  for (int i = 0; i < 20; i++) { /* refused: sets 'wrapv' with gcc's 'optimize' */
    const int overflows = i + addend < addend;
#pragma weft stage
    printf("%d\n", overflows);
  }
}

int main(int argc, char **argv) {
  (void)argv;
  overflow(INT_MAX - argc);
  return 0;
}
