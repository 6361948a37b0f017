#include "analyzer/effects/system.h"

#include "analyzer/effects/library.h"

#include <string.h>

enum { OUTSIDE = HABIT_BLOCKS | HABIT_ACTS, TYPE_DEPTH_LIMIT = 4 };

#define QUIET(function, letters) {function, letters, NULL, 0, 0, false}
#define SIZED(function, letters, habits) {function, letters, NULL, habits, 2, false}
#define ALLOCATOR(function) {function, "w", NULL, 0, 0, true}
#define WITH(function, letters, habits) {function, letters, NULL, habits, 0, false}
#define STATEFUL(function, letters, state, habits) {function, letters, state, habits, 0, false}

static const struct system_function FUNCTIONS[] = {
    SIZED("weft_read*", "iw-", HABIT_TALKS),
    SIZED("weft_write*", "or-", HABIT_TALKS),
    WITH("weft_open", "-", HABIT_TALKS),
    SIZED("weft_dol_read", "iw-", HABIT_TALKS),
    SIZED("weft_dol_write", "or-", HABIT_TALKS),
    QUIET("weft_dol_port", "-"),
    QUIET("weft_dol_index*", "-"),
    WITH("weft_dol_*", "-w", HABIT_TALKS),
    SIZED("memcpy", "wr", HABIT_KEEPS),
    SIZED("memmove", "wr", HABIT_KEEPS),
    SIZED("memset", "w", 0),
    STATEFUL("strtok", "w", "strtok()", 0),
    QUIET("strsep", "w"),
    QUIET("memcmp", "w"),
    QUIET("memchr", "w"),
    QUIET("memrchr", "w"),
    QUIET("memmem", "w"),
    QUIET("mempcpy", "w"),
    QUIET("memccpy", "w"),
    QUIET("memalign", "w"),
    QUIET("strlen", "w"),
    QUIET("strlc*", "w"),
    QUIET("strc*", "w"),
    QUIET("strn*", "w"),
    QUIET("strdup*", "w"),
    QUIET("strrchr", "w"),
    QUIET("strspn", "w"),
    QUIET("strstr", "w"),
    QUIET("strpbrk", "w"),
    QUIET("strto*", "w"),
    QUIET("strerror*", "w"),
    QUIET("strftime", "w"),
    QUIET("strptime", "w"),
    QUIET("strxfrm", "w"),
    QUIET("sprintf", "wr"),
    QUIET("snprintf", "wr"),
    QUIET("vsnprintf", "wr"),
    QUIET("sscanf", "w"),
    QUIET("atoi", "r"),
    QUIET("atol", "r"),
    QUIET("atoll", "r"),
    QUIET("atof", "r"),
    QUIET("abs", "-"),
    QUIET("labs", "-"),
    QUIET("llabs", "-"),
    QUIET("div", "-"),
    QUIET("ldiv", "-"),
    QUIET("llround*", "-"),
    QUIET("llrint*", "-"),
    QUIET("sincos*", "w"),
    QUIET("creal*", "-"),
    QUIET("cimag*", "-"),
    QUIET("cabs*", "-"),
    QUIET("cexp*", "-"),
    QUIET("conj*", "-"),
    QUIET("frexp*", "w"),
    QUIET("modf*", "w"),
    QUIET("hton*", "-"),
    QUIET("ntoh*", "-"),
    QUIET("rand_r", "w"),
    QUIET("qsort", "w"),
    QUIET("bsearch", "r"),
    QUIET("free", "w"),
    QUIET("abort", "-"),
    QUIET("__assert_fail", "-"),
    ALLOCATOR("malloc"),
    ALLOCATOR("calloc"),
    ALLOCATOR("realloc"),
    ALLOCATOR("aligned_alloc"),
    ALLOCATOR("alloca"),
    ALLOCATOR("freia_common_create_data"),
    QUIET("freia_common_destruct_data", "w"),
    QUIET("freia_aipo_*", "w"),
    QUIET("freia_cipo_*", "w"),
    STATEFUL("rand", "-", "rand()", 0),
    STATEFUL("srand*", "-", "rand()", 0),
    STATEFUL("random", "-", "rand()", 0),
    STATEFUL("drand48", "-", "rand()", 0),
    STATEFUL("lrand48", "-", "rand()", 0),
    STATEFUL("mrand48", "-", "rand()", 0),
    STATEFUL("gmtime", "r", "localtime()", OUTSIDE),
    STATEFUL("localtime", "r", "localtime()", OUTSIDE),
    STATEFUL("asctime", "r", "localtime()", OUTSIDE),
    STATEFUL("ctime", "r", "localtime()", OUTSIDE),
    STATEFUL("getopt*", "w", "getopt()", OUTSIDE | HABIT_DELVES),
    STATEFUL("printf", "r", "stdout", OUTSIDE),
    STATEFUL("vprintf", "r", "stdout", OUTSIDE),
    STATEFUL("puts", "r", "stdout", OUTSIDE),
    STATEFUL("putchar*", "r", "stdout", OUTSIDE),
    STATEFUL("scanf", "w", "stdin", OUTSIDE),
    STATEFUL("getchar*", "w", "stdin", OUTSIDE),
    WITH("fprintf", "pr", OUTSIDE),
    WITH("vfprintf", "pr", OUTSIDE),
    WITH("fputs*", "rp", OUTSIDE),
    WITH("fputc*", "rp", OUTSIDE),
    WITH("putc*", "rp", OUTSIDE),
    WITH("fwrite*", "r--p", OUTSIDE),
    WITH("dprintf", "r", OUTSIDE),
    WITH("syslog", "r", OUTSIDE),
    WITH("warn*", "r", OUTSIDE),
    WITH("fflush", "-", OUTSIDE),
    WITH("flockfile", "-", OUTSIDE),
    WITH("funlockfile", "-", OUTSIDE),
    WITH("pthread_create", "---c", OUTSIDE),
    WITH("thrd_create", "--c", OUTSIDE),
    WITH("pthread_*", "-", OUTSIDE),
    WITH("sem_*", "-", OUTSIDE),
    WITH("mtx_*", "-", OUTSIDE),
    WITH("cnd_*", "-", OUTSIDE),
    WITH("__errno_location", "-", HABIT_BLOCKS),
    WITH("__ctype_*", "-", HABIT_BLOCKS),
    WITH("isal*", "-", HABIT_BLOCKS),
    WITH("isascii", "-", HABIT_BLOCKS),
    WITH("isatty", "-", HABIT_BLOCKS),
    WITH("isblank", "-", HABIT_BLOCKS),
    WITH("iscntrl", "-", HABIT_BLOCKS),
    WITH("isdigit", "-", HABIT_BLOCKS),
    WITH("isgraph", "-", HABIT_BLOCKS),
    WITH("islower", "-", HABIT_BLOCKS),
    WITH("isprint", "-", HABIT_BLOCKS),
    WITH("ispunct", "-", HABIT_BLOCKS),
    WITH("isspace", "-", HABIT_BLOCKS),
    WITH("isupper", "-", HABIT_BLOCKS),
    WITH("isw*", "-", HABIT_BLOCKS),
    WITH("isxdigit", "-", HABIT_BLOCKS),
    WITH("tolower", "-", HABIT_BLOCKS),
    WITH("toupper", "-", HABIT_BLOCKS),
    WITH("usleep", "-", HABIT_BLOCKS),
    WITH("sleep", "-", HABIT_BLOCKS),
    WITH("nanosleep", "w", HABIT_BLOCKS),
    WITH("exit", "-", OUTSIDE | HABIT_EXITS),
    WITH("_exit", "-", OUTSIDE | HABIT_EXITS),
    WITH("_Exit", "-", OUTSIDE | HABIT_EXITS),
    WITH("quick_exit", "-", OUTSIDE | HABIT_EXITS),
};

const struct system_function *find_system_function(const struct program *program,
                                                   const struct function *function) {
  static const struct system_function arithmetic = QUIET("", "w"),
                                      other = WITH("", "w", OUTSIDE | HABIT_DELVES);
  static const struct system_function unseen = WITH("", "c", OUTSIDE | HABIT_KEEPS | HABIT_DELVES);
  const char *name = function ? standard_name(program, function) : NULL;
  if (!name)
    return &unseen;
  if (find_math_function(name))
    return &arithmetic;
  for (size_t index = 0; index < COUNT(FUNCTIONS); index++)
    if (fits_pattern(FUNCTIONS[index].name, name))
      return &FUNCTIONS[index];
  return name != function->name ? &arithmetic : &other; /* the former is the compiler's own */
}

unsigned usage_of_argument(const struct system_function *function, size_t index,
                           const struct type *type) {
  const size_t last = strlen(function->arguments) - 1;
  const bool is_writable = type->kind == TYPE_POINTER && !is_const(type->element);
  const unsigned of_memory = USAGE_READS | (is_writable ? USAGE_WRITES : 0);
  if (!may_hold_pointer(type))
    return 0;
  switch (function->arguments[index < last ? index : last]) {
  case 'r':
    return USAGE_READS;
  case 'w':
    return of_memory;
  case 'p':
    return USAGE_PRINTS;
  case 'i':
    return USAGE_RECEIVES;
  case 'o':
    return USAGE_SENDS;
  case 'c':
    return leads_to_channel(type) ? USAGE_OF_CHANNEL : of_memory | USAGE_IS_LOOSE;
  default:
    return 0;
  }
}

bool is_channel(const struct type *type) {
  return type->kind == TYPE_POINTER && type->element->kind == TYPE_STRUCT &&
         equal(type->element->tag, "weft_channel");
}

static bool leads_within(const struct type *type, int depth) {
  if (is_channel(type) || depth == TYPE_DEPTH_LIMIT)
    return is_channel(type);
  EACH (field, type->fields)
    if (leads_within(field->type, depth))
      return true;
  return type->element && leads_within(type->element, depth + (type->kind == TYPE_POINTER));
}

bool leads_to_channel(const struct type *type) {
  return leads_within(type, 0);
}
