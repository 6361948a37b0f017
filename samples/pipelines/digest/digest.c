/* Lists files with their lines, their words and their CRC-32, and then the totals.
 *
 *   digest FILE...
 */
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas" /* for a build without Weft */

struct contents {
  unsigned char *bytes; /* NULL if the file cannot be read */
  size_t size;
};

struct digest {
  long lines, words;
  uint32_t checksum;
};

static struct contents load(const char *path) {
  struct contents contents = {NULL, 0};
  FILE *file = fopen(path, "rb");
  if (!file)
    return contents;
  const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (size >= 0 && fseek(file, 0, SEEK_SET) == 0)
    contents.bytes = malloc((size_t)size + 1);
  if (contents.bytes)
    contents.size = fread(contents.bytes, 1, (size_t)size, file);
  fclose(file);
  return contents;
}

static struct digest summarize(struct contents contents) {
  struct digest digest = {0, 0, UINT32_MAX};
  for (size_t at = 0; at < contents.size; at++) {
    const unsigned char byte = contents.bytes[at];
    digest.lines += byte == '\n';
    digest.words += !isspace(byte) && (at == 0 || isspace(contents.bytes[at - 1]));
    digest.checksum ^= byte;
    for (int bit = 0; bit < 8; bit++)
      digest.checksum = digest.checksum >> 1 ^ (digest.checksum & 1 ? 0xEDB88320 : 0);
  }
  digest.checksum = ~digest.checksum;
  return digest;
}

int main(int argc, char **argv) {
  long lines = 0, words = 0;
  int unread = 0;

#pragma weft pipeline
  for (int number = 1; number < argc; number++) {
#pragma weft stage name(load)
    const struct contents contents = load(argv[number]);
    if (!contents.bytes) {
      fprintf(stderr, "digest: cannot read %s\n", argv[number]);
      unread++;
      continue;
    }
#pragma weft stage name(summarize) replicate(2)
    const struct digest digest = summarize(contents);
    free(contents.bytes);
#pragma weft stage name(list)
    printf("%8ld %8ld %08x %s\n", digest.lines, digest.words, digest.checksum, argv[number]);
    lines += digest.lines;
    words += digest.words;
  }

  printf("%8ld %8ld\n", lines, words);
  return unread > 0;
}
