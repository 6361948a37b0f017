#include "runtime/profile/json.h"

#include <stdbool.h>
#include <stdint.h>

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
static void print_string(FILE *file, const char *string) {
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

void weft_print_text_field(FILE *file, const char *before, const char *field, const char *text) {
  fprintf(file, "%s\"%s\": ", before, field);
  print_string(file, text);
}
