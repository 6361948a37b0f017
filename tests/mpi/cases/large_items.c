/* Transfers of all sizes, on both sides of where rings wrap and bytes skip them.
 * away: 3 */
#include "tests/networks/cases/common.h"

enum { TOTAL = 24 << 20, LARGEST = 700000 };

static size_t next_size(unsigned *state, size_t left) {
  static const size_t sizes[] = {1, 64, 5000, 16384, 65536, 65536, 100001, LARGEST};
  *state = *state * 1103515245 + 12345;
  const size_t size = sizes[*state >> 29];
  return size < left ? size : left;
}

#pragma weft process
static void produce(weft_channel *out, unsigned state) { /* moves */
  unsigned char *const item = malloc(LARGEST);
  for (size_t done = 0, size; (size = next_size(&state, TOTAL - done)) > 0; done += size) {
    for (size_t i = 0; i < size; i++)
      item[i] = (unsigned char)((done + i) * 2654435761U >> 13);
    weft_write(out, item, size);
  }
  free(item);
}

#pragma weft process
static void relay(weft_channel *in, weft_channel *out, unsigned state) { /* moves */
  unsigned char *const item = malloc(LARGEST);
  for (size_t done = 0, size; (size = next_size(&state, TOTAL - done)) > 0; done += size) {
    weft_read(in, item, size);
    weft_write(out, item, size);
  }
  free(item);
}

#pragma weft process
static void digest(weft_channel *in) {
  unsigned hash = 0;
  for (unsigned words[1 << 14]; weft_read(in, words, sizeof words);)
    for (int i = 0; i < 1 << 14; i++)
      hash = (hash ^ words[i]) * 16777619U;
  printf("%u\n", hash); /* stays: I/O */
}

int main(void) {
#pragma weft network
  {
    weft_channel *a = weft_open("a", 1000003), *b = weft_open("b", 0), *c = weft_open("c", 70000);
    produce(a, 1);
    relay(a, b, 1);
    relay(b, c, 2);
    digest(c);
  }
  return 0;
}
