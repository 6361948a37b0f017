/* Calls of the library that give pointers, move them, or have effects that no argument shows.
 * modes: plain error */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

enum { COUNT = 300, DAY = 86400 };

static void dates(void) {
  struct tm parts;
  char stamp[40];
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) {
    const time_t moment = (time_t)i * DAY;
    const struct tm *date = gmtime_r(&moment, &parts);
#pragma weft stage
    strftime(stamp, sizeof stamp, "%F", gmtime(&moment));
#pragma weft stage
    printf("%d %s\n", date->tm_yday, stamp);
  }
#pragma weft pipeline
  for (time_t moment = 0; moment < COUNT; moment++) { /* refused: '*gmtime()' */
    const time_t copy = moment;
    const struct tm *date = gmtime(&copy);
#pragma weft stage
    printf("%d\n", date->tm_sec);
  }
}

static int compare_names(const void *first, const void *second) {
  return strcmp(*(char *const *)first, *(char *const *)second);
}

static void sorted(void) {
  char name[16], middle[] = "200";
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) {
    char *names[2];
    sprintf(name, "%d", i);
    names[0] = middle;
    names[1] = name;
    qsort(names, 2, sizeof *names, compare_names);
#pragma weft stage
    puts(names[0]);
  }
}

static void fields(void) {
  char line[1000], marked[1010];
#pragma weft pipeline
  for (int i = 0; i < COUNT && fgets(line, sizeof line, stdin); i++) {
#pragma weft stage replicate(2)
    char *rest = line;
    const char *first = strsep(&rest, " ");
    stpcpy(stpcpy(marked, "> "), first);
#pragma weft stage
    puts(marked);
    if (rest)
      fputs(rest, stdout);
  }
}

static void scanned_words(void) {
  char *word;
#pragma weft pipeline
  for (int i = 0; i < COUNT && scanf("%ms", &word) == 1; i++) {
    word[0] ^= 1;
#pragma weft stage
    puts(word);
    free(word);
  }
}

/* As O_DIRECT needs them. */
static void aligned_sectors(void) {
  _Alignas(512) char sector[512];
#pragma weft pipeline
  for (int i = 0; i < 20; i++) {
    memset(sector, i, sizeof sector);
#pragma weft stage
    const volatile size_t address = (size_t)sector;
    printf("%d %zu\n", sector[i], address % sizeof sector);
  }
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}

static void conversions(void) {
  char text[40];
  int width = 0;
  errno = ENOENT;
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) {
    sprintf(text, "%d%n.", i * i, &width);
#pragma weft stage
    say("%d %s %m\n", width, text);
  }
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) { /* refused: 'strerror()' */
    const char *message = strerror(i);
#pragma weft stage
    puts(message);
  }
}

static void any_stream(void) {
#pragma weft pipeline
  for (int i = 0; i < 20; i++) { /* refused: 'stdout' is used on line */
    const int count = dprintf(1 + i % 2, "first\n");
#pragma weft stage
    dprintf(STDOUT_FILENO, "%d\n", count);
  }
#pragma weft pipeline
  for (int i = 0; i < 20; i++) { /* refused: 'stdout' is used on line */
    const int count = printf("%d\n", i);
#pragma weft stage
    if (count > 2)
      fflush(NULL);
  }
}

static void file_or_input(const char *path) {
#pragma weft pipeline
  for (int i = 0; i < 20; i++) { /* refused: 'stdin' is used on line */
    const int file = i % 3 ? STDIN_FILENO : open(path, O_RDONLY);
#pragma weft stage replicate(2)
    char start[8] = {0};
    const ssize_t count = read(file, start, sizeof start - 1);
    if (file != STDIN_FILENO)
      close(file);
#pragma weft stage
    printf("%zd %s\n", count, start);
  }
}

static void on_memory(void) {
  char *text;
  size_t length;
  FILE *memory = open_memstream(&text, &length);
#pragma weft pipeline
  for (int i = 0; i < COUNT; i++) { /* falls back: memory is a stream on memory */
    fprintf(memory, "%d", i);
    fflush(memory);
#pragma weft stage
    printf("%zu\n", length);
  }
  fclose(memory);
  free(text);
}

static void in_own_locale(void) {
  const locale_t wide = newlocale(LC_ALL_MASK, "C.UTF-8", NULL), previous = uselocale(wide);
#pragma weft pipeline
  for (int i = 0; i < 20; i++) {
    const unsigned letter = 0xe0U + i;
#pragma weft stage
    printf("%lc\n", letter);
  }
  uselocale(previous);
  if (wide)
    freelocale(wide);
}

static volatile sig_atomic_t is_stopped;

static void stop(int number) {
  is_stopped = number;
}

static void until_interrupted(void) {
  sigaction(SIGINT, &(struct sigaction){.sa_handler = stop}, NULL);
#pragma weft pipeline
  for (int i = 0; i < 20 && !is_stopped; i++) { /* falls back: without SA_RESTART */
    const int square = i * i;
#pragma weft stage
    printf("%d\n", square);
  }
}

static void until_error(void) {
  char block[64];
  ssize_t count;
  int number = 0;
#pragma weft pipeline
  while ((count = read(fileno(stdin), block, sizeof block)) > 0) {
    if (++number % 100 == 0)
      error(number / COUNT, 0, "block %d", number);
#pragma weft stage
    fwrite(block, 1, count, stdout);
  }
}

int main(int argc, char **argv) {
  if (*argv[argc - 1] == 'e')
    until_error();
  dates();
  sorted();
  fields();
  scanned_words();
  aligned_sectors();
  conversions();
  any_stream();
  file_or_input(argv[1]);
  on_memory();
  in_own_locale();
  until_interrupted();
  return 0;
}
