/* Pictures and printing for the cases, in C89. No image escapes through these functions. */
#ifndef TESTS_PROGRAMS_SUPPORT_H
#define TESTS_PROGRAMS_SUPPORT_H

#include <freia.h>

#define WIDTH 37
#define HEIGHT 21

#define SHOW(image) printf("%s: %s = %08x\n", __extension__ __func__, #image, checksum(image))
#define PRINT(value) printf("%s: %s = %ld\n", __extension__ __func__, #value, (long)(value))

/* The function, called so that Weft cannot see which it is: its own regions must run. */
#define APART(function) (unknown(1) ? (function) : 0)

static __inline__ int unknown(int value) {
  volatile int hidden = value;
  return hidden;
}

static __inline__ freia_data2d *blank(void) {
  return freia_common_create_data(8, WIDTH, HEIGHT);
}

static __inline__ freia_data2d *sized_picture(uint32_t seed, uint32_t bpp, int width, int height) {
  freia_data2d *image = freia_common_create_data(bpp, width, height);
  int index;
  for (index = 0; index < width * height; index++) {
    seed = seed * 1664525 + 1013904223;
    freia_common_set(image, index % width, index / width, (int32_t)(seed >> 25) + index % 101);
  }
  return image;
}

static __inline__ freia_data2d *picture(uint32_t seed) {
  return sized_picture(seed, 8, WIDTH, HEIGHT);
}

/* Of the working area. */
static __inline__ uint32_t checksum(const freia_data2d *image) {
  uint32_t sum = 0;
  int32_t x, y;
  for (y = 0; y < (int32_t)image->heightWa; y++)
    for (x = 0; x < (int32_t)image->widthWa; x++)
      sum = sum * 31 + (uint32_t)freia_common_get(image, x, y);
  return sum;
}

#endif
