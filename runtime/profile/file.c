#include "runtime/profile/file.h"

#include "runtime/profile/safe_file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void part_printer(FILE *);

static _Atomic(part_printer *) parts[WEFT_PROFILE_PARTS];
static pid_t first_process;

/* ---- JSON ---- */

/* The bytes of the UTF-8 character that starts with a byte above ASCII; 0 if it is not valid. */
static int character_length(const unsigned char *text) {
  static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  if (*text < 0xc0 || *text >= 0xf8)
    return 0;
  const int length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
  uint32_t code = *text & 0x7f >> length;
  for (int index = 1; index < length; index++) {
    if ((text[index] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[index] & 0x3f);
  }
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* Bytes that are not UTF-8 are taken for Latin-1. */
void weft_print_string(FILE *file, const char *string) {
  fputc('"', file);
  for (const unsigned char *text = (const unsigned char *)string; *text;) {
    const int length = *text >= 0x80 ? character_length(text) : *text >= ' ';
    if (*text == '"' || *text == '\\')
      fputc('\\', file);
    if (length)
      fwrite(text, 1, length, file);
    else
      fprintf(file, "\\u%04x", *text);
    text += length ? length : 1;
  }
  fputc('"', file);
}

void weft_print_decimal(FILE *file, double number) {
  const unsigned long long thousandths =
      number < 1e15 ? (unsigned long long)(number * 1000 + 0.5) : 1000000000000000000;
  fprintf(file, "%llu.%03llu", thousandths / 1000, thousandths % 1000);
}

void weft_print_field(FILE *file, const char *field, double number) {
  fprintf(file, ", \"%s\": ", field);
  weft_print_decimal(file, number);
}

/* ---- The file ---- */

void weft_add_profile_part(enum weft_profile_part part, void (*print)(FILE *)) {
  parts[part] = print;
}

static void print_profile(FILE *file) {
  fputs("{\"version\": 1", file);
  for (int part = 0; part < WEFT_PROFILE_PARTS; part++)
    if (parts[part])
      parts[part](file);
  fputs("}\n", file);
}

__attribute__((constructor)) static void note_first_process(void) {
  first_process = getpid();
}

/* A destructor runs after the program's own exit handlers, which may reach regions too. */
__attribute__((destructor)) static void write_profile(void) {
  if (!(parts[WEFT_TASK_REGIONS] || parts[WEFT_NETWORKS]) || getpid() != first_process)
    return;
  const char *const setting = secure_getenv("WEFT_PROFILE");
  const char *const path = setting && *setting ? setting : "weft-profile.json";
  if (!weft_write_safely(path, print_profile))
    fprintf(stderr, "weft: warning: cannot write the profile %s: %s\n", path, strerror(errno));
}
