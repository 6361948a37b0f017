/* video WIDTH HEIGHT <PICTURE >FRAMES
 *
 * Tiles a square of bare 8-bit pixels into three bare frames, each two pixels further left. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 512, FRAME_COUNT = 3 };

int main(int argc, char **argv) {
  static unsigned char picture[SIDE][SIDE];
  if (argc != 3 || fread(picture, sizeof picture, 1, stdin) != 1)
    return EXIT_FAILURE;
  const long width = strtol(argv[1], NULL, 10), height = strtol(argv[2], NULL, 10);
  /* A small frame would get only the sky of a photograph's corner. */
  const long start = SIDE / 3;
  for (long frame = 0; frame < FRAME_COUNT; frame++)
    for (long y = 0; y < height; y++)
      for (long x = 0; x < width; x++)
        putchar_unlocked(picture[(start + y) % SIDE][(start + x + 2 * frame) % SIDE]);
  return fflush(stdout) != 0 || ferror(stdout);
}
