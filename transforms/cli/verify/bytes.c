#include "transforms/cli/verify/bytes.h"

#include "transforms/rewrite/files.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool copy_rest(int source, int target) {
  char bytes[CHUNK_SIZE];
  ssize_t count;
  do
    count = read(source, bytes, sizeof bytes);
  while (count > 0 && write_all(target, bytes, (size_t)count));
  return count == 0;
}

bool copy_file(const char *source, const char *target) {
  int from = open(source, O_RDONLY | O_CLOEXEC);
  if (from < 0)
    return false;
  const int to = open(target, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  const bool copied = to >= 0 && copy_rest(from, to);
  close_descriptor(&from);
  return to >= 0 && close(to) == 0 && copied;
}

size_t read_part(const char *path, off_t offset, void *bytes, size_t size) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  const ssize_t count = descriptor < 0 ? -1 : pread(descriptor, bytes, size, offset);
  close_descriptor(&descriptor);
  return count < 0 ? 0 : (size_t)count;
}

static size_t common_length(const char *first, const char *second, size_t limit) {
  if (memcmp(first, second, limit) == 0)
    return limit;
  size_t length = 0;
  while (length < limit && first[length] == second[length])
    length++;
  return length;
}

static int64_t count_lines(const char *bytes, size_t size) {
  int64_t count = 0;
  for (const char *at = bytes; (at = memchr(at, '\n', size - (size_t)(at - bytes))); at++)
    count++;
  return count;
}

static struct divergence compare_streams(FILE *first, FILE *second) {
  struct divergence divergence = {.line = 1};
  for (;;) {
    char one[CHUNK_SIZE], other[CHUNK_SIZE];
    const size_t size = fread(one, 1, sizeof one, first);
    const size_t other_size = fread(other, 1, sizeof other, second);
    const size_t common = common_length(one, other, size < other_size ? size : other_size);
    divergence.offset += (off_t)common;
    divergence.line += count_lines(one, common);
    divergence.found = common < size || common < other_size;
    if (divergence.found || size < CHUNK_SIZE || other_size < CHUNK_SIZE)
      return divergence;
  }
}

struct divergence find_divergence(struct diagnostics *diagnostics, const char *first,
                                  const char *second) {
  FILE *one = fopen(first, "rbe");
  FILE *other = one ? fopen(second, "rbe") : NULL;
  struct divergence divergence = other ? compare_streams(one, other) : (struct divergence){0};
  if (!other || ferror(one) || ferror(other))
    divergence.found = file_error(diagnostics, "read", !one || ferror(one) ? first : second);
  if (one)
    fclose(one);
  if (other)
    fclose(other);
  return divergence;
}

/* Every bit of the result depends on every bit of the value, so sums of results do not cancel. */
static uint64_t scramble(uint64_t value) {
  for (int round = 0; round < 2; round++)
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15;
  return value ^ value >> 32;
}

/* A sum of hashes does not depend on the order, and unlike sorting it needs no memory. */
static bool sum_lines(const char *path, uint64_t *sum) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return false;
  uint64_t hash = 0;
  *sum = 0;
  for (int byte; (byte = getc_unlocked(file)) != EOF;) {
    hash = scramble(hash + (uint64_t)byte + 1);
    if (byte == '\n') {
      *sum += hash;
      hash = 0;
    }
  }
  *sum += hash;
  const bool is_whole = !ferror(file);
  fclose(file);
  return is_whole;
}

bool have_same_lines(const char *first, const char *second) {
  uint64_t one, other;
  return sum_lines(first, &one) && sum_lines(second, &other) && one == other;
}
