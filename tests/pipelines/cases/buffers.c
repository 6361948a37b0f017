/* Arrays, and buffers behind pointers. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

static void scramble(uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    bytes[i] = (uint8_t)(bytes[i] * 7 + i);
}

static void in_place(FILE *file) {
  uint8_t block[300];
  size_t count;
#pragma weft pipeline
  while ((count = fread(block, 1, sizeof block, file)) > 0) {
#pragma weft stage
    block[0] ^= 1;
#pragma weft stage replicate(2)
    scramble(block, count);
#pragma weft stage
    fwrite(block, 1, count, stdout);
  }
}

static size_t encode(const uint8_t *in, size_t count, uint8_t *out) {
  size_t length = 0;
  for (size_t i = 0; i < count;) {
    size_t run = 1;
    while (i + run < count && in[i + run] == in[i] && run < 255)
      run++;
    if (run > 1) {
      out[length++] = 0;
      out[length++] = (uint8_t)run;
    }
    out[length++] = in[i];
    i += run;
  }
  return length;
}

static void compress(const char *path, size_t size) {
  const int input = open(path, O_RDONLY);
  uint8_t *in = malloc(size), *out = malloc(2 * size);
  ssize_t count;
  size_t length;
  fflush(stdout);
#pragma weft pipeline
  while ((count = read(input, in, size)) > 0) {
#pragma weft stage replicate(3)
    length = encode(in, (size_t)count, out);
#pragma weft stage
    length -= (size_t)write(STDOUT_FILENO, out, length);
  }
  free(in);
  free(out);
  close(input);
}

static int clamp(int value, int limit) {
  return value < 0 ? 0 : value >= limit ? limit - 1 : value;
}

static void blur(const uint8_t *in, uint16_t *rows, uint8_t *out, int width, int height) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      rows[y * width + x] =
          in[y * width + clamp(x - 1, width)] + in[y * width + clamp(x + 1, width)];
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      *out++ = (uint8_t)((rows[clamp(y - 1, height) * width + x] + rows[y * width + x]) / 4);
}

/* It leaves the border alone. */
static void edges(const uint8_t *in, uint8_t *out, int width, int height) {
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++) {
      if (in[y * width + x] > in[(y - 1) * width + x + 1])
        out[y * width + x] = 'x';
      else
        out[y * width + x] = '.';
    }
}

static void frames(FILE *file, int width, int height) {
  const size_t size = (size_t)width * (size_t)height;
  uint8_t *in = malloc(size), *soft = malloc(size), *out = malloc(size);
  uint16_t *rows = malloc(size * sizeof *rows);
  memset(out, '+', size);
#pragma weft pipeline
  while (fread(in, 1, size, file) == size) {
#pragma weft stage
    in[0] = 0;
#pragma weft stage replicate(2)
    blur(in, rows, soft, width, height);
#pragma weft stage replicate(2)
    edges(soft, out, width, height);
#pragma weft stage
    fwrite(out, size, 1, stdout);
  }
  printf("%d %d %d %d\n", in[0], in[size - 1], soft[9], out[width + 2]);
  free(in);
  free(soft);
  free(rows);
  free(out);
}

struct frame {
  int length, number;
  uint8_t *data;
};

struct context {
  FILE *file;
  struct frame frame;
  int histogram[16];
  long total;
};

static int next_frame(FILE *file, struct frame *frame) {
  if (fread(frame->data, 1, 100, file) != 100)
    return 0;
  frame->length = 100;
  frame->number++;
  return 1;
}

static void members(struct context *context) {
#pragma weft pipeline
  while (next_frame(context->file, &context->frame)) {
#pragma weft stage replicate(2)
    scramble(context->frame.data, (size_t)context->frame.length);
    memset(context->histogram, 0, sizeof context->histogram);
    for (int i = 0; i < context->frame.length; i++)
      context->histogram[context->frame.data[i] / 16]++;
#pragma weft stage
    context->total += (long)context->histogram[3] * context->frame.number;
  }
}

static uint8_t source[256], target[256];
static int filled;

static int fill(FILE *file) {
  filled = (int)fread(source, 1, sizeof source, file);
  return filled;
}

static void reverse(void) {
  for (int i = 0; i < filled; i++)
    target[i] = source[filled - 1 - i];
}

static void drain(void);

static void globals(FILE *file) {
#pragma weft pipeline
  while (fill(file)) {
#pragma weft stage replicate(2)
    reverse();
#pragma weft stage
    drain();
  }
}

static void drain(void) {
  fwrite(target, 1, (size_t)filled, stdout);
}

static void rotates(FILE *file) {
  uint8_t first[64] = {0}, second[64] = {0}, difference[64];
  uint8_t *current = first, *previous = second;
#pragma weft pipeline
  while (fread(current, 64, 1, file) == 1) {
#pragma weft stage replicate(2)
    for (int i = 0; i < 64; i++)
      difference[i] = (uint8_t)(current[i] - previous[i]);
#pragma weft stage
    fwrite(difference, 1, 64, stdout);
    uint8_t *spare = previous; /* explains: runs in 'header' */
    previous = current;
    current = spare;
  }
  printf("%d %d %d\n", current == first, first[5], second[60]);
}

static void reads_ahead(FILE *file) {
  uint8_t block[90];
  size_t count = fread(block, 1, sizeof block, file);
#pragma weft pipeline
  while (count > 0) {
#pragma weft stage replicate(2)
    scramble(block, count);
#pragma weft stage
    fwrite(block, 1, count, stdout);
    count = fread(block, 1, sizeof block, file);
  }
}

/* Neither pointer is known to start a block, so the bounds on their uses give their sizes. */
static void halves(FILE *file, uint8_t *in, uint8_t *out, int count) {
#pragma weft pipeline
  while (fread(in, 1, (size_t)count, file) == (size_t)count) {
#pragma weft stage replicate(2)
    for (int i = count - 1; i >= 0; i--)
      out[i] = in[i] ^ 3;
#pragma weft stage
    fwrite(out, 1, (size_t)count, stdout);
  }
}

static void overlapping(FILE *file, uint8_t *in, uint8_t *out, int count) {
#pragma weft pipeline
  while (fread(in, 1, (size_t)count, file) == (size_t)count) { /* falls back: overlap */
#pragma weft stage replicate(2)
    for (int i = 0; i < count; i++)
      out[i] = in[i] ^ 3;
#pragma weft stage
    fwrite(out, 1, (size_t)count, stdout);
  }
}

int main(int argc, char **argv) {
  FILE *file = fopen(argv[argc > 1], "r");
  struct context context = {file, {.data = malloc(100)}, {0}, 0};
  uint8_t pool[200] = {0};
  in_place(file);
  compress(argv[1], 200);
  rewind(file);
  frames(file, 23, 11);
  rewind(file);
  members(&context);
  printf("%ld %d %d\n", context.total, context.frame.number, context.histogram[2]);
  free(context.frame.data);
  rewind(file);
  globals(file);
  rewind(file);
  rotates(file);
  rewind(file);
  reads_ahead(file);
  rewind(file);
  halves(file, pool + 10, pool + 100, 90);
  rewind(file);
  overlapping(file, pool + 10, pool + 50, 90);
  fwrite(pool, 1, sizeof pool, stdout);
  return fclose(file);
}
