/* Pointers into one array keep their distance, and a process may keep pointers of its own.
 * away: 2 */
#include "tests/networks/cases/common.h"

#pragma GCC diagnostic ignored "-Wvla"

#pragma weft process
static void between(weft_channel *out, const int *begin, const int *end) { /* moves */
  put(out, (int)(end - begin));
  while (begin < end)
    put(out, *begin++);
}

static int compare(const void *first, const void *second) {
  return *(const int *)first - *(const int *)second;
}

static void *allocate(size_t size) {
  void *const memory = malloc(size);
  if (!memory)
    abort();
  return memory;
}

#pragma weft process
static void sort_rows(weft_channel *in, weft_channel *out[], int height, int width) { /* moves */
  int **const rows = allocate((size_t)height * sizeof *rows);
  for (int y = 0; y < height; y++) {
    rows[y] = allocate((size_t)width * sizeof **rows);
    weft_read(in, rows[y], (size_t)width * sizeof **rows);
    qsort(rows[y], (size_t)width, sizeof **rows, compare);
  }
  for (int y = 0; y < height; y++) {
    int(*const halves)[width / 2] = (void *)rows[y];
    for (const int *cell = halves[0]; cell < halves[1]; cell++)
      put(out[0], *cell * y);
    free(rows[y]);
  }
  free(rows);
}

int main(void) {
  static int numbers[4096];
  for (int i = 0; i < 4096; i++)
    numbers[i] = i * i % 1013;
#pragma weft network
  {
    weft_channel *a = weft_open("a", 100), *b = weft_open("b", 8);
    between(a, numbers + 96, numbers + 4096);
    sort_rows(a, &b, 40, 100);
    print_sum(b);
  }
  return 0;
}
