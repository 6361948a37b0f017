cat >app.c <<END
#include <stdio.h>
static size_t compress(const char *block, size_t count, char *packed) {
  for (size_t i = 0; i < count / 2; i++)
    packed[i] = block[2 * i];
  return count / 2;
}
int main(void) {
  FILE *in = fopen("app.c", "r"), *out = stdout;
  char block[64], packed[64];
  size_t count, length, total = 0;
$(cat example-1)
  return total == 0;
}
END
weft cc -O2 --require-regions app.c -o app
weft verify -- ./app
