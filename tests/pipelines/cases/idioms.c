/* Ways of filling a buffer that Weft must see through. */
#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

static size_t read_fully(int file, void *buffer, size_t size) {
  size_t done = 0;
  while (done < size) {
    const ssize_t count = read(file, (char *)buffer + done, size - done);
    if (count < 0 && errno == EINTR)
      continue;
    if (count <= 0)
      break;
    done += (size_t)count;
  }
  return done;
}

static void pixels(int width, int height) {
  const size_t size = (size_t)width * height * 3;
  uint8_t *colours = malloc(size), *out = calloc(width, height);
  register int x;
#pragma weft pipeline
  while (read_fully(STDIN_FILENO, colours, size) == size) {
#pragma weft stage replicate(2)
    for (size_t at = 0; at < size; at += 3)
      colours[at + 2] = colours[at] ^ colours[at + 1];
    for (int top = 0; top < height; top += 4)
      for (int y = top; y < top + 4 && y < height; y++)
        for (x = 0; x < width; x++) {
          if (x == 0 || y == 0)
            continue;
          out[y * width + x] = colours[3 * (y * width + x) - 1];
        }
#pragma weft stage
    fwrite(out, width, height, stdout);
  }
  free(colours);
  free(out);
}

static void fields(FILE *file) {
  char line[200], message[40], *starts[8];
  int count, first, length;
#pragma weft pipeline
  while (fgets(line, sizeof line, file)) {
    static int number;
    number++;
    const int own = number;
#pragma weft stage replicate(2)
    if (sscanf(line, "%d", &first) != 1)
      continue;
    count = 0;
    starts[count++] = line;
    for (char *at = line; *at; at++)
      if (*at == ' ' && count < 8) {
        *at = '\0';
        starts[count++] = at + 1;
      }
    length = snprintf(message, sizeof message, "%d: %d of %d, ", own, first, count);
#pragma weft stage
    fwrite(message, 1, (size_t)length, stdout);
    puts(starts[count - 1]);
  }
}

static void reversed(FILE *file) {
  char line[100];
#pragma weft pipeline
  while (fgets(line, sizeof line, file)) {
    fflush(stderr);
#pragma weft stage
    size_t length = strlen(line);
    while (length && isspace((unsigned char)line[length - 1]))
      line[--length] = '\0';
    for (size_t i = 0; i < length / 2; i++) {
      const char spare = line[i];
      line[i] = line[length - 1 - i];
      line[length - 1 - i] = spare;
    }
    long sum = 0;
    for (const char *word = strtok(line, " "); word; word = strtok(NULL, " "))
      sum += atol(word);
#pragma weft stage
    printf("%ld %s\n", sum, line);
  }
}

static void sort(int *items, int count) {
  for (int i = 1; i < count; i++) {
    const int item = items[i];
    int j = i - 1;
    for (; j >= 0 && items[j] > item; j--)
      items[j + 1] = items[j];
    items[j + 1] = item;
  }
}

static void medians(FILE *file) {
  int items[50], results[400] = {0}, next = 0;
  size_t count;
#pragma weft pipeline
  while (next < 400 && (count = fread(items, sizeof *items, 50, file)) > 0) {
    const int own = next++;
#pragma weft stage replicate(3)
    sort(items, (int)count);
    results[own] = items[count / 2];
  }
  fwrite(results, sizeof *results, (size_t)next, stdout);
}

static void flipping(FILE *file, size_t size) {
  uint8_t *frames[2] = {calloc(size, 1), calloc(size, 1)}, *out = malloc(size);
  int current = 0;
#pragma weft pipeline
  while (fread(frames[current], 1, size, file) == size) {
#pragma weft stage replicate(2)
    const uint8_t *now = frames[current], *end = now + size, *before = frames[1 - current];
    for (uint8_t *to = out; now < end;)
      *to++ = *now++ - *before++;
#pragma weft stage
    fwrite(out, 1, size, stdout);
    current ^= 1;
  }
  printf("%d %d %d\n", current, frames[0][3], frames[1][4]);
  free(frames[0]);
  free(frames[1]);
  free(out);
}

static void stepping(const char *text) {
  const size_t size = strlen(text);
  size_t position = 0, length;
#pragma weft pipeline
  while (position < size) {
    length = strcspn(text + position, " ");
#pragma weft stage
    printf("%.*s|", (int)length, text + position);
    position += length + 1;
  }
}

int main(int argc, char **argv) {
  FILE *file = fopen(argv[1], "r");
  flipping(file, (size_t)argc * 30);
  rewind(file);
  medians(file);
  stepping("the warp and the weft");
  rewind(file);
  fields(file);
  rewind(file);
  reversed(file);
  pixels(argc * 3, 7);
  return fclose(file);
}
