/* The library's own numbers have constant texts, which may pass from stage to stage. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

int main(void) {
#pragma weft pipeline
  for (int i = 0; i < 50; i++) {
    errno = 0;
    const long number = strtol(i % 3 ? "7" : "99999999999999999999", NULL, 10);
    const char *message = strerror(errno);
#pragma weft stage
    printf("%ld %s\n", number, message);
  }
  return 0;
}
