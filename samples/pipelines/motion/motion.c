/* A video filter between two ffmpeg pipes. It outlines whatever has moved since the last frame.
 *
 *   motion INPUT OUTPUT WIDTH HEIGHT
 */
#include <freia.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas" /* for a build without Weft */

enum { CONNEXITY = 8, LEAST_CHANGE = 24, COMMAND_SIZE = 256 };

static void outline_motion(freia_data2d *out, const freia_data2d *frame,
                           const freia_data2d *previous) {
  freia_aipo_absdiff(out, frame, previous);
  freia_aipo_threshold(out, out, LEAST_CHANGE, 255, true);
  freia_cipo_close(out, out, CONNEXITY, 4);
  freia_cipo_open(out, out, CONNEXITY, 2);
  freia_cipo_gradient(out, out, CONNEXITY, 1);
  freia_aipo_sup(out, out, frame);
}

static long filter(FILE *decoder, FILE *encoder, uint32_t width, uint32_t height) {
  const size_t size = (size_t)width * height;
  freia_data2d *frame = freia_common_create_data(8, width, height);
  freia_data2d *previous = freia_common_create_data(8, width, height);
  freia_data2d *out = freia_common_create_data(8, width, height);
  long written = 0;
  if (!frame || !previous || !out)
    exit(1);

#pragma weft pipeline
  while (fread(frame->raw, size, 1, decoder) == 1) {
#pragma weft stage name(outline) replicate(2)
    outline_motion(out, frame, previous);
#pragma weft stage name(encode)
    written += (long)fwrite(out->raw, size, 1, encoder);
    freia_data2d *spare = previous;
    previous = frame;
    frame = spare;
  }

  freia_common_destruct_data(frame);
  freia_common_destruct_data(previous);
  freia_common_destruct_data(out);
  return written;
}

/* The paths go through the environment, so that the shell reads nothing into them. */
int main(int argc, char **argv) {
  const long width = argc == 5 ? strtol(argv[3], NULL, 10) : 0;
  const long height = argc == 5 ? strtol(argv[4], NULL, 10) : 0;
  char decode[COMMAND_SIZE], encode[COMMAND_SIZE];
  if (width <= 0 || height <= 0 || setenv("INPUT", argv[1], 1) || setenv("OUTPUT", argv[2], 1)) {
    fputs("usage: motion INPUT OUTPUT WIDTH HEIGHT\n", stderr);
    return 2;
  }
  snprintf(decode, sizeof decode,
           "ffmpeg -v error -nostdin -i \"$INPUT\" -s %ldx%ld -f rawvideo -pix_fmt gray -", width,
           height);
  snprintf(encode, sizeof encode,
           "ffmpeg -v error -f rawvideo -pix_fmt gray -s %ldx%ld -i - -y \"$OUTPUT\"", width,
           height);
  FILE *decoder = popen(decode, "r"), *encoder = popen(encode, "w");
  if (!decoder || !encoder)
    return 1;
  printf("%ld frames\n", filter(decoder, encoder, (uint32_t)width, (uint32_t)height));
  const int decoded = pclose(decoder), encoded = pclose(encoder);
  return decoded || encoded;
}
