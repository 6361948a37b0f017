#include "transforms/cli/compiler/identity.h"

#include "transforms/cli/compiler/words.h"
#include "transforms/cli/programs/workspace.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct strings compiler_words(struct arena *arena) {
  const char *chosen = getenv("WEFT_CC");
  struct strings words = split_words(arena, chosen ? chosen : "");
  if (!words.count)
    ADD_WORDS(arena, &words, "cc");
  return words;
}

static long macro_value(const char *definitions, const char *start) {
  const char *definition = strstr(definitions, start);
  return definition ? strtol(definition + strlen(start), NULL, 10) : 0;
}

static long gcc_version[3];        /* zero for any other compiler */
static char gcc_headers[PATH_MAX]; /* its own folder, which has some that clang lacks: omp.h */

static void ask_for_headers(struct arena *arena) {
  struct strings command = compiler_words(arena);
  ADD_WORDS(arena, &command, "-print-file-name=include");
  const char *folder = output_of_program(arena, command);
  if (*folder == '/')
    snprintf(gcc_headers, sizeof gcc_headers, "%.*s", (int)strcspn(folder, "\n"), folder);
}

static void ask_compiler(void) {
  struct arena scratch = {0};
  struct strings command = compiler_words(&scratch);
  ADD_WORDS(&scratch, &command, "-E", "-dM", "-x", "c", "/dev/null");
  const char *definitions = output_of_program(&scratch, command);
  if (!macro_value(definitions, "#define __clang__ ")) {
    gcc_version[0] = macro_value(definitions, "#define __GNUC__ ");
    gcc_version[1] = macro_value(definitions, "#define __GNUC_MINOR__ ");
    gcc_version[2] = macro_value(definitions, "#define __GNUC_PATCHLEVEL__ ");
  }
  if (gcc_version[0])
    ask_for_headers(&scratch);
  arena_free(&scratch);
}

struct strings pass_for_compiler(struct arena *arena) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, ask_compiler);
  struct strings flags = {0};
  if (gcc_version[0])
    ADD_WORDS(arena, &flags, "-include", "weft/as_gcc.h",
              format(arena, "-fgnuc-version=%ld.%ld.%ld", gcc_version[0], gcc_version[1],
                     gcc_version[2]));
  if (*gcc_headers)
    ADD_WORDS(arena, &flags, "-idirafter", gcc_headers);
  return flags;
}
