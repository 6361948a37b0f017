/* Runs filter(). Prints a digest of the result, and then the bytes of all the FIFOs that were
 * opened. Link with --wrap=weft_open.
 *
 *   PROGRAM WIDTH HEIGHT */
#include <stdio.h>
#include <stdlib.h>

static size_t fifo_bytes;

void *open_really(const char *name, size_t capacity) __asm__("__real_weft_open");
void *open_and_count(const char *name, size_t capacity) __asm__("__wrap_weft_open");
void *open_and_count(const char *name, size_t capacity) {
  fifo_bytes += capacity;
  return open_really(name, capacity);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  const uint32_t width = strtoul(argv[1], NULL, 10), height = strtoul(argv[2], NULL, 10);
  freia_data2d *in = freia_common_create_data(16, width, height);
  freia_data2d *out = freia_common_create_data(16, width, height);
  uint32_t digest = 1;
  for (uint32_t row = 0; row < height; row++)
    for (uint32_t column = 0; column < width; column++)
      ((int16_t *)in->row[row])[column] = (int16_t)((digest = digest * 69069 + 1) >> 16);
  filter(out, in);
  for (uint32_t row = 0; row < height; row++)
    for (uint32_t column = 0; column < width; column++)
      digest = digest * 31 + (uint16_t)((int16_t *)out->row[row])[column];
  printf("%u %zu\n", digest, fifo_bytes);
  freia_common_destruct_data(in);
  freia_common_destruct_data(out);
  return 0;
}
