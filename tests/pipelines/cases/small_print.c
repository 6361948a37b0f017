/* What the library touches beyond the plain use of a call. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <error.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <wchar.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

enum { COUNT = 300 };

__attribute__((format(printf, 2, 3))) static void write_text(char *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, 32, format, arguments);
  va_end(arguments);
}

static void stored_by_calls(void) {
  char text[32];
  wchar_t wide[32] = {0};
  int width = 0, last = 0;
  struct timeval now;
  struct timezone zone = {5, 5};
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) {
    write_text(text, "%d%n", i * i, &width);
    sscanf(text, "%ls", wide);
    if (i == COUNT / 2)
      gettimeofday(&now, &zone);
    if (MB_CUR_MAX > 0)
      last = i;
#pragma weft stage
    printf("%d %d %d %d\n", width, (int)wide[1], zone.tz_dsttime, last);
  }
}

static void count_in_a_byte(void) {
  char width = 0;
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) { /* refused: 'width' is written */
    const int number = i * width;
#pragma weft stage
    printf("%d%hhn\n", number, &width);
  }
}

static void searched(char *name, size_t most) {
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) { /* falls back: the size of name is not known */
    name[0] = (char)('a' + i % 26);
    name[1] = 0;
#pragma weft stage
    printf("%c %d\n", *name, memchr(name, 0, most) == name + 1);
  }
}

static void own_numbers(void) {
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) { /* refused: 'strerror()' */
    errno = 1000 + i;
    const char *message = strerror(errno);
#pragma weft stage
    puts(message);
  }
}

static void lent(void) {
  static char setting[] = "LETTER=a";
  putenv(setting);
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) { /* refused: has given to 'putenv' */
    setting[7] = (char)('a' + i % 26);
#pragma weft stage
    puts(getenv("LETTER"));
  }
}

static void lent_to_the_dice(void) {
  static int state[8];
  initstate(1, (char *)state, sizeof state);
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) { /* refused: has given to 'initstate' */
    const long number = random();
#pragma weft stage
    printf("%ld %d\n", number, state[1]);
  }
}

static void counted_errors(void) {
#pragma weft pipeline
  for (int i = 0; i < 3; i++) { /* refused: may change 'error_message_count' */
    error(0, 0, "%d", i);
#pragma weft stage
    printf("%u\n", error_message_count);
  }
}

int main(int argc, char **argv) {
  char names[2][8];
  (void)argv;
  stored_by_calls();
  count_in_a_byte();
  searched(names[1], (size_t)argc << 24);
  own_numbers();
  lent();
  lent_to_the_dice();
  counted_errors();
  return 0;
}
