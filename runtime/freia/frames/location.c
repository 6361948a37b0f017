/* From a channel's number to the names of its files. */
#include "runtime/freia/frames/location.h"

#include "runtime/freia/failure.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FDESCIO_SIZE_LIMIT = 1 << 20 };

static bool read_fdescio(FILE *file, const char *block, struct location *location) {
  char *text = malloc(FDESCIO_SIZE_LIMIT + 1);
  if (!text)
    return FAIL(false, "fdescio", "out of memory");
  const size_t size = fread(text, 1, FDESCIO_SIZE_LIMIT + 1, file);
  bool found = false;
  if (ferror(file))
    weft_freia_complain("fdescio", "%s", strerror(errno));
  else if (size > FDESCIO_SIZE_LIMIT)
    weft_freia_complain("fdescio", "larger than %d bytes", FDESCIO_SIZE_LIMIT);
  else
    found = weft_parse_fdescio(text, size, block, location);
  free(text);
  return found;
}

bool weft_locate_channel(bool is_input, uint32_t channel, struct location *location) {
  char variable[32], block[32];
  snprintf(variable, sizeof variable, "FREIA_%s%u", is_input ? "IN" : "OUT", channel);
  snprintf(block, sizeof block, "fd%s%u", is_input ? "in" : "out", channel);
  const char *name = getenv(variable);
  if (name && *name) {
    *location = (struct location){0};
    if (snprintf(location->file, PATH_MAX, "%s", name) >= PATH_MAX)
      return FAIL(false, variable, "%s", strerror(ENAMETOOLONG));
    return true;
  }
  FILE *file = fopen("fdescio", "rbe");
  if (!file)
    return FAIL(false, variable, "set it to a PGM or PNG file, or describe %s in ./fdescio (%s)",
                block, strerror(errno));
  const bool found = read_fdescio(file, block, location);
  fclose(file);
  return found;
}

/* ---- Numbered patterns. They look like formats, but never reach printf as one. ---- */

/* The length of the %d, %4d or %04d (or %i, or %u) that starts here, or 0. */
static size_t number_length(const char *text) {
  if (*text != '%')
    return 0;
  const size_t letter = 1 + strspn(text + 1, "0123456789");
  return text[letter] && strchr("diu", text[letter]) ? letter + 1 : 0;
}

static bool is_escaped_percent(const char *text) {
  return text[0] == '%' && text[1] == '%';
}

static int count_numbers(const char *pattern) {
  int count = 0;
  for (const char *at = pattern; *at; at += is_escaped_percent(at) ? 2 : 1)
    count += number_length(at) > 0;
  return count;
}

bool weft_is_numbered(const struct location *location) {
  return count_numbers(location->file) > 0;
}

/* Writes the pattern from path[length] on, and gives the new length, as snprintf would. */
static size_t expand(char path[PATH_MAX], size_t length, const char *pattern, uint64_t number) {
  while (*pattern && length < PATH_MAX) {
    const size_t taken = number_length(pattern);
    if (taken == 0) {
      length += snprintf(path + length, PATH_MAX - length, "%c", *pattern);
      pattern += is_escaped_percent(pattern) ? 2 : 1;
      continue;
    }
    const unsigned long width = strtoul(pattern + 1, NULL, 10);
    if (width >= PATH_MAX)
      return PATH_MAX;
    length += snprintf(path + length, PATH_MAX - length,
                       pattern[1] == '0' ? "%0*" PRIu64 : "%*" PRIu64, (int)width, number);
    pattern += taken;
  }
  return length;
}

bool weft_frame_path(const struct location *location, uint64_t number, char path[PATH_MAX]) {
  const char *file = location->file;
  const int numbers = count_numbers(file);
  if (numbers > 1)
    return FAIL(false, file, "a pattern has one number; write %%%% for a percent sign");
  const bool in_directory = *location->directory && *file != '/' && strcmp(file, "-") != 0;
  size_t length = snprintf(path, PATH_MAX, "%s%s%s", in_directory ? location->directory : "",
                           in_directory ? "/" : "", numbers == 0 ? file : "");
  if (numbers == 1)
    length = expand(path, length, file, number);
  return length < PATH_MAX || FAIL(false, file, "%s", strerror(ENAMETOOLONG));
}
