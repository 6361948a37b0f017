#include "analyzer/effects/functions.h"

#include <string.h>

const char FILE_SYSTEM[] = "the file system";

/* Each kind of row ends with its habits, and then any of the details below. */
#define LOOSE(function, letters, ...)                                                              \
  {.system.name = (function), .system.arguments = (letters), .system.habits = __VA_ARGS__}
#define PURE(function, letters, does, ...)                                                         \
  LOOSE(function, letters, __VA_ARGS__, .contract.name = (function),                               \
        .contract.arguments = (letters), .contract.behaviour = (does))
#define ACTING(...) PURE(__VA_ARGS__, .contract.acts = true)
#define ON_FILE(function, letters) ACTING(function, letters, COMPUTES, ANY)
#define NUMBERS(function) PURE(function, "-", COMPUTES, QUIET)
#define BY_LOCALE(function) PURE(function, "-", COMPUTES, HABIT_BLOCKS)
#define MATH(function, ...)                                                                        \
  PURE(function, "-", COMPUTES, QUIET, .math = {function, __VA_ARGS__}),                           \
      PURE(function "f", "-", COMPUTES, QUIET, .math = {function, __VA_ARGS__})
#define EXACT(function, bounds) MATH(function, false, false, 500, bounds)
#define SLOW(function) MATH(function, true, true, 10000, MATH_UNBOUNDED)

#define SIZE(argument) .contract.size_argument = (argument)
#define ITEMS(size, count) SIZE(size), .contract.count_argument = (count)
/* Stages keep to the source's order on any state. Processes must not share the second kind. */
#define CHANGES(what) .contract.state = (what), .contract.changes_state = true
#define STATE(what) CHANGES(what), .system.state = (what)
#define RANDOM(function)                                                                           \
  PURE(function, "-", COMPUTES, QUIET, STATE("rand()"), .contract.lender = "initstate")
#define PLAIN .summary.uses = (USE_READS | USE_WRITES)
#define IMAGES(argument_uses, calls)                                                               \
  .summary.uses = (argument_uses), .summary.reach = (REACH_IMAGE | (calls))
#define PIXELS(calls) IMAGES(USE_READS | USE_WRITES, calls), .summary.outputs_unread = true

/* The first that fits counts. */
// clang-format off
static const struct function_row FUNCTIONS[] = {
    /* FREIA */
    PURE("freia_aipo_global_*", "me", COMPUTES, QUIET, PIXELS(REACH_OPERATION)),
    PURE("freia_aipo_fast_correlation", "m", COMPUTES, QUIET, PIXELS(REACH_OPERATION)),
    PURE("freia_aipo_cast", "m", CONVERTS, QUIET, PIXELS(REACH_OPERATION)),
    PURE("freia_aipo_convolution", "m", CONVOLVES, QUIET, PIXELS(REACH_OPERATION)),
    PURE("freia_aipo_*", "m", OPERATES, QUIET, PIXELS(REACH_OPERATION)),
    LOOSE("freia_cipo_*", "*", QUIET),
    PURE("freia_common_create_data", "-", MAKES_IMAGE, QUIET, IMAGES(0, REACH_LIFETIME),
         .summary.creates = true, .system.allocates = true),
    PURE("freia_common_destruct_data", "x", COMPUTES, QUIET, IMAGES(USE_RESHAPES, REACH_LIFETIME)),
    ACTING("freia_common_rx_image", "mt", RECEIVES_FRAME, ANY, PIXELS(0)),
    ACTING("freia_common_tx_image", "mt", COMPUTES, ANY, PIXELS(0)),
    PURE("freia_common_import*", "mR", OPERATES, ANY, PIXELS(0)),
    PURE("freia_common_export", "*m", EXPORTS, ANY, PIXELS(0)),
    PURE("freia_common_export_*", "Wm", COMPUTES, ANY, PIXELS(0)),
    PURE("freia_common_draw_*", "m", DRAWS, ANY, PIXELS(0)),
    PURE("freia_common_get_wa", "he", COMPUTES, ANY, IMAGES(USE_WRITES, 0)),
    PURE("freia_common_get*", "m", COMPUTES, ANY, PIXELS(0)),
    PURE("freia_common_set_wa", "u-", COMPUTES, ANY, IMAGES(USE_RESHAPES, 0)),
    PURE("freia_common_reset_wa", "u", COMPUTES, ANY, IMAGES(USE_RESHAPES, 0)),
    PURE("freia_common_set*", "m", DRAWS, ANY, PIXELS(0)),
    PURE("freia_common_check_*", "h", COMPUTES, ANY, IMAGES(0, 0)),
    LOOSE("freia_common_print_data", "*", ANY, PIXELS(0)),
    LOOSE("freia_common_open_*", "*", ANY, IMAGES(USE_READS | USE_WRITES, 0)),
    LOOSE("freia_common_close_*", "*", ANY, IMAGES(USE_READS | USE_WRITES, 0)),
    LOOSE("freia_debug_*", "*", ANY, PLAIN),
    PURE("freia_common_alloc", "-", ALLOCATES, ANY, SIZE(1)),
    PURE("freia_common_free", "x", COMPUTES, ANY),
    NUMBERS("freia_common_protect_coord"),

    /* Channels */
    LOOSE("weft_read*", "i*-", HABIT_TALKS, .system.size_argument = 2),
    LOOSE("weft_write*", "or-", HABIT_TALKS, .system.size_argument = 2),
    LOOSE("weft_open", "-", HABIT_TALKS),
    LOOSE("weft_dol_read", "i*-", HABIT_TALKS, .system.size_argument = 2),
    LOOSE("weft_dol_write", "or-", HABIT_TALKS, .system.size_argument = 2),
    LOOSE("weft_dol_port", "-", QUIET),
    LOOSE("weft_dol_index*", "-", QUIET),
    LOOSE("weft_dol_*", "-*", HABIT_TALKS),

    /* Memory */
    PURE("memcpy", "wr-", COPIES_BYTES, HABIT_KEEPS, SIZE(3), .system.size_argument = 2),
    PURE("memmove", "wr-", COPIES_BYTES, HABIT_KEEPS, SIZE(3), .system.size_argument = 2),
    PURE("memset", "w-", GIVES_ARGUMENT, QUIET, SIZE(3), .system.size_argument = 2),
    PURE("bzero", "w-", COMPUTES, QUIET, SIZE(2)),
    PURE("memcmp", "rr-", COMPUTES, QUIET, SIZE(3)),
    PURE("memchr", "r-", FINDS, QUIET, SIZE(3)),
    PURE("memrchr", "r-", FINDS, QUIET, SIZE(3)),
    PURE("memmem", "R-R-", FINDS, QUIET),
    LOOSE("mempcpy", "*", QUIET),
    LOOSE("memccpy", "*", QUIET),
    PURE("qsort", "W--b", SORTS, QUIET, ITEMS(2, 3)),
    PURE("bsearch", "RR--b", FINDS, QUIET),
    PURE("malloc", "-", ALLOCATES, QUIET, SIZE(1), .system.allocates = true),
    PURE("calloc", "-", ALLOCATES, QUIET, ITEMS(1, 2), .system.allocates = true),
    PURE("aligned_alloc", "-", ALLOCATES, QUIET, SIZE(2), .system.allocates = true),
    PURE("realloc", "x-", ALLOCATES, QUIET, SIZE(2), .system.allocates = true),
    LOOSE("alloca", "-", QUIET, .system.allocates = true),
    LOOSE("memalign", "-", QUIET),
    PURE("posix_memalign", "*", ALLOCATES_INTO, ANY),
    PURE("free", "x", COMPUTES, QUIET),

    /* Strings */
    PURE("strlen", "s", MEASURES, QUIET, PLAIN),
    PURE("strnlen", "s", MEASURES, QUIET),
    PURE("strspn", "s", MEASURES, QUIET),
    PURE("strcspn", "s", MEASURES, QUIET),
    PURE("strchr+", "s", FINDS, QUIET),
    PURE("strrchr", "s", FINDS, QUIET),
    PURE("strstr", "s", FINDS, QUIET),
    PURE("strcasestr", "s", FINDS, QUIET),
    PURE("strpbrk", "s", FINDS, QUIET),
    PURE("strcmp", "s", COMPUTES, QUIET, PLAIN),
    PURE("strncmp", "s", COMPUTES, QUIET),
    PURE("strcasecmp", "s", COMPUTES, QUIET),
    PURE("strncasecmp", "s", COMPUTES, QUIET),
    PURE("strcoll", "s", COMPUTES, QUIET),
    PURE("strcpy", "*s", PUTS_STRING, QUIET),
    PURE("stpcpy", "*s", PUTS_STRING, QUIET),
    PURE("strcat", "*s", PUTS_STRING, QUIET),
    PURE("strncat", "*s", PUTS_STRING, QUIET),
    PURE("strncpy", "ws", GIVES_ARGUMENT, QUIET, SIZE(3)),
    PURE("strdup", "s", ALLOCATES, QUIET),
    PURE("strndup", "s", ALLOCATES, QUIET),
    PURE("sprintf", "*s", PUTS_STRING, QUIET, PLAIN),
    PURE("__sprintf_chk", "*s", PUTS_STRING, QUIET),
    PURE("vsprintf", "*s", PUTS_STRING, QUIET),
    PURE("snprintf", "*s", PUTS_STRING, QUIET, SIZE(2), PLAIN),
    PURE("__snprintf_chk", "*s", PUTS_STRING, QUIET, SIZE(2)),
    PURE("vsnprintf", "*s", PUTS_STRING, QUIET, SIZE(2)),
    PURE("asprintf", "*s", ALLOCATES_INTO, ANY),
    PURE("strftime", "W-sR", COMPUTES, QUIET),
    PURE("sscanf", "ssv", SCANS, QUIET),
    PURE("strsep", "*s", SEPARATES, QUIET),
    PURE("strtok_r", "*s*", TOKENISES, QUIET),
    PURE("strtok", "*s", TOKENISES, QUIET, .contract.state = "strtok()",
         .system.state = "strtok()"),
    PURE("strto+", "s*", PARSES, QUIET),
    PURE("ato+", "s", COMPUTES, QUIET, PLAIN),
    PURE("strerror", "-", GIVES_MESSAGE, QUIET),
    PURE("regexec", "Rs-W-", COMPUTES, ANY),
    LOOSE("strc*", "*", QUIET),
    LOOSE("strn*", "*", QUIET),
    LOOSE("strlc*", "*", QUIET),
    LOOSE("strto*", "*", QUIET),
    LOOSE("strerror*", "*", QUIET),
    LOOSE("strptime", "*", QUIET),
    LOOSE("strxfrm", "*", QUIET),

    /* What is the thread's own */
    PURE("__errno_location", "-", GIVES_ERRNO, HABIT_BLOCKS),
    BY_LOCALE("__ctype_get_mb_cur_max"),
    PURE("__ctype_*", "-", GIVES_CONSTANT, HABIT_BLOCKS),
    BY_LOCALE("isalnum"),
    BY_LOCALE("isalpha"),
    BY_LOCALE("isascii"),
    BY_LOCALE("isblank"),
    BY_LOCALE("iscntrl"),
    BY_LOCALE("isdigit"),
    BY_LOCALE("isgraph"),
    BY_LOCALE("islower"),
    BY_LOCALE("isprint"),
    BY_LOCALE("ispunct"),
    BY_LOCALE("isspace"),
    BY_LOCALE("isupper"),
    BY_LOCALE("isxdigit"),
    BY_LOCALE("tolower"),
    BY_LOCALE("toupper"),
    LOOSE("isw*", "-", HABIT_BLOCKS),
    LOOSE("isatty", "-", HABIT_BLOCKS),

    /* Streams */
    ACTING("fread+", "*--f", READS_ITEMS, ANY, ITEMS(3, 2)),
    ACTING("fgets+", "*-f", READS_LINE, ANY, SIZE(2)),
    ACTING("getline", "**f", GROWS_LINE, ANY),
    ACTING("getdelim", "**-f", GROWS_LINE, ANY),
    ACTING("fscanf", "fsv", SCANS, ANY),
    ACTING("fwrite+", "r--p", COMPUTES, OUTSIDE, ITEMS(2, 3)),
    ACTING("fprintf", "ps", COMPUTES, OUTSIDE, PLAIN),
    ACTING("__fprintf_chk", "ps", COMPUTES, OUTSIDE),
    ACTING("vfprintf", "ps", COMPUTES, OUTSIDE),
    ACTING("fputs+", "sp", COMPUTES, OUTSIDE, PLAIN),
    ACTING("fputc+", "-p", COMPUTES, OUTSIDE, PLAIN),
    ACTING("putc+", "-p", COMPUTES, OUTSIDE),
    ACTING("fflush+", "l", COMPUTES, OUTSIDE, PLAIN),
    ON_FILE("ungetc", "-f"),
    ON_FILE("fgetc+", "f"),
    ON_FILE("getc", "f"),
    ON_FILE("getc_unlocked", "f"),
    ON_FILE("feof+", "f"),
    ON_FILE("ferror+", "f"),
    ON_FILE("clearerr+", "f"),
    ON_FILE("ftell+", "f"),
    ON_FILE("ftello", "f"),
    ON_FILE("rewind", "f"),
    ON_FILE("fclose", "f"),
    ON_FILE("pclose", "f"),
    ON_FILE("fseek+", "f-"),
    ON_FILE("fseeko", "f-"),
    PURE("fileno", "*", NUMBERS_FILE, ANY),
    LOOSE("flockfile", "-", OUTSIDE),
    LOOSE("funlockfile", "-", OUTSIDE),
    ACTING("printf", "s", COMPUTES, OUTSIDE, STATE("stdout"), PLAIN),
    ACTING("__printf_chk", "s", COMPUTES, OUTSIDE, STATE("stdout")),
    ACTING("vprintf", "s", COMPUTES, OUTSIDE, STATE("stdout")),
    ACTING("puts", "s", COMPUTES, OUTSIDE, STATE("stdout"), PLAIN),
    ACTING("putchar+", "-", COMPUTES, OUTSIDE, STATE("stdout"), PLAIN),
    ACTING("getchar+", "-", COMPUTES, OUTSIDE, STATE("stdin")),
    ACTING("scanf", "sv", SCANS, OUTSIDE, STATE("stdin")),
    ACTING("warnx", "s", COMPUTES, OUTSIDE, CHANGES("stderr")),
    ACTING("warn", "s", COMPUTES, OUTSIDE, CHANGES("stderr"), .contract.reads_errno = true),
    ACTING("perror", "s", COMPUTES, ANY, CHANGES("stderr"), .contract.reads_errno = true, PLAIN),
    LOOSE("syslog", "s", OUTSIDE),

    /* Descriptors and files */
    ACTING("read", "d*", READS_BYTES, ANY, SIZE(3)),
    ACTING("pread", "d*", READS_BYTES, ANY, SIZE(3)),
    ACTING("recv", "d*", READS_BYTES, ANY, SIZE(3)),
    ACTING("write", "dr-", COMPUTES, ANY, SIZE(3)),
    ACTING("pwrite", "dr-", COMPUTES, ANY, SIZE(3)),
    ACTING("send", "dr-", COMPUTES, ANY, SIZE(3)),
    ACTING("dprintf", "ds", COMPUTES, OUTSIDE),
    ON_FILE("lseek", "d-"),
    ON_FILE("fstat", "dv"),
    ON_FILE("fsync", "d"),
    ON_FILE("close", "d"),
    ACTING("fopen", "s", OPENS, ANY, .contract.state = FILE_SYSTEM),
    ACTING("open", "s", OPENS, ANY, .contract.state = FILE_SYSTEM),
    ACTING("popen", "s", OPENS, ANY, CHANGES(FILE_SYSTEM)),
    ACTING("stat", "sv", COMPUTES, ANY, .contract.state = FILE_SYSTEM),
    ACTING("lstat", "sv", COMPUTES, ANY, .contract.state = FILE_SYSTEM),
    ACTING("access", "s", COMPUTES, ANY, .contract.state = FILE_SYSTEM),
    ACTING("remove", "s", COMPUTES, ANY, CHANGES(FILE_SYSTEM)),
    ACTING("unlink", "s", COMPUTES, ANY, CHANGES(FILE_SYSTEM)),
    ACTING("rename", "s", COMPUTES, ANY, CHANGES(FILE_SYSTEM)),
    ACTING("mkdir", "s", COMPUTES, ANY, CHANGES(FILE_SYSTEM)),
    ACTING("opendir", "s", OPENS, ANY),
    ACTING("readdir", "k", GIVES_BUFFER, ANY, .contract.state = FILE_SYSTEM),
    ON_FILE("closedir", "x"),
    ACTING("mmap", "*---d-", OPENS, ANY),
    ON_FILE("munmap", "x-"),

    /* Time */
    PURE("clock", "-", COMPUTES, ANY, PLAIN),
    PURE("clock_gettime", "-e", COMPUTES, ANY, PLAIN),
    PURE("gettimeofday", "ev", COMPUTES, ANY, PLAIN),
    PURE("timespec_get", "e-", COMPUTES, ANY),
    PURE("time", "e", COMPUTES, ANY),
    PURE("gmtime_r", "Re", GIVES_SECOND, ANY),
    PURE("localtime_r", "Re", GIVES_SECOND, ANY),
    PURE("gmtime", "R", GIVES_BUFFER, OUTSIDE, .system.state = "localtime()"),
    PURE("localtime", "R", GIVES_BUFFER, OUTSIDE, .system.state = "localtime()"),
    LOOSE("asctime", "R", OUTSIDE, .system.state = "localtime()"),
    LOOSE("ctime", "R", OUTSIDE, .system.state = "localtime()"),
    PURE("mktime", "u", COMPUTES, ANY),
    PURE("timegm", "u", COMPUTES, ANY),
    ACTING("usleep", "-", COMPUTES, HABIT_BLOCKS),
    ACTING("sleep", "-", COMPUTES, HABIT_BLOCKS),
    ACTING("nanosleep", "Rv", COMPUTES, HABIT_BLOCKS),
    ACTING("clock_nanosleep", "--Rv", COMPUTES, ANY),
    ACTING("sched_yield", "-", COMPUTES, ANY),

    /* The process and its threads */
    PURE("getenv", "s", GIVES_CONSTANT, ANY, .contract.lender = "putenv"),
    PURE("getpid", "-", COMPUTES, ANY),
    LOOSE("getopt*", "*", ANY, .system.state = "getopt()"),
    LOOSE("pthread_create", "---c", OUTSIDE),
    LOOSE("thrd_create", "--c", OUTSIDE),
    LOOSE("pthread_once", "-", OUTSIDE),
    LOOSE("pthread_cond_*", "-", OUTSIDE),
    LOOSE("pthread_mutex_*", "-*", OUTSIDE),
    LOOSE("pthread_rwlock_*", "-*", OUTSIDE),
    LOOSE("pthread_spin_*", "-", OUTSIDE),
    LOOSE("pthread_barrier_*", "-", OUTSIDE),
    LOOSE("pthread_*", "*", OUTSIDE),
    LOOSE("sem_*", "-*", OUTSIDE),
    LOOSE("mtx_*", "-", OUTSIDE),
    LOOSE("cnd_*", "-", OUTSIDE),
    ACTING("exit", "-", EXITS, OUTSIDE | HABIT_EXITS),
    ACTING("_exit", "-", EXITS, OUTSIDE | HABIT_EXITS),
    ACTING("_Exit", "-", EXITS, OUTSIDE | HABIT_EXITS),
    ACTING("quick_exit", "-", EXITS, OUTSIDE | HABIT_EXITS),
    ACTING("abort", "-", EXITS, QUIET),
    ACTING("trap", "-", EXITS, QUIET),
    ACTING("__assert_fail", "-", EXITS, QUIET),
    ACTING("err", "-s", EXITS, ANY, .contract.reads_errno = true),
    ACTING("errx", "-s", EXITS, ANY),
    ACTING("error", "--s", MAY_EXIT, ANY, CHANGES("stderr")),

    /* Random numbers */
    RANDOM("rand"),
    RANDOM("random"),
    RANDOM("srand"),
    RANDOM("srandom"),
    PURE("drand48", "-", COMPUTES, QUIET, STATE("drand48()")),
    PURE("lrand48", "-", COMPUTES, QUIET, STATE("drand48()")),
    PURE("mrand48", "-", COMPUTES, QUIET, STATE("drand48()")),
    PURE("srand48", "-", COMPUTES, QUIET, STATE("drand48()")),
    LOOSE("seed48", "R", QUIET, .system.state = "drand48()"),
    LOOSE("lcong48", "R", QUIET, .system.state = "drand48()"),
    LOOSE("initstate", "*", ANY, .system.state = "rand()"),
    LOOSE("setstate", "*", ANY, .system.state = "rand()"),
    PURE("rand_r", "u", COMPUTES, QUIET),
    PURE("erand48", "W", COMPUTES, QUIET),

    /* Functions of reals that generated code may call */
    EXACT("floor", MATH_ROUNDS),
    EXACT("ceil", MATH_ROUNDS),
    EXACT("trunc", MATH_ROUNDS),
    EXACT("round", MATH_ROUNDS),
    EXACT("rint", MATH_ROUNDS),
    EXACT("nearbyint", MATH_ROUNDS),
    EXACT("fmin", MATH_LEAST),
    EXACT("fmax", MATH_GREATEST),
    EXACT("fabs", MATH_MAGNITUDE),
    EXACT("copysign", MATH_UNBOUNDED),
    EXACT("isnan", MATH_UNBOUNDED),
    EXACT("isinf", MATH_UNBOUNDED),
    EXACT("isinf_sign", MATH_UNBOUNDED),
    EXACT("isfinite", MATH_UNBOUNDED),
    EXACT("isnormal", MATH_UNBOUNDED),
    EXACT("signbit", MATH_UNBOUNDED),
    EXACT("inf", MATH_UNBOUNDED),
    EXACT("huge_val", MATH_UNBOUNDED),
    EXACT("isgreater", MATH_UNBOUNDED),
    EXACT("isless", MATH_UNBOUNDED),
    EXACT("isgreaterequal", MATH_UNBOUNDED),
    EXACT("islessequal", MATH_UNBOUNDED),
    EXACT("isunordered", MATH_UNBOUNDED),
    MATH("lround", true, false, 3000, MATH_ROUNDS),
    MATH("lrint", true, false, 1000, MATH_ROUNDS),
    MATH("sqrt", true, false, 2000, MATH_UNBOUNDED),
    SLOW("sin"), SLOW("cos"), SLOW("tan"), SLOW("asin"), SLOW("acos"), SLOW("atan"), SLOW("atan2"),
    SLOW("sinh"), SLOW("cosh"), SLOW("tanh"), SLOW("asinh"), SLOW("acosh"), SLOW("atanh"),
    SLOW("exp"), SLOW("exp2"), SLOW("expm1"), SLOW("log"), SLOW("log2"), SLOW("log10"),
    SLOW("log1p"), SLOW("pow"), SLOW("cbrt"), SLOW("hypot"), SLOW("erf"), SLOW("erfc"),
    SLOW("tgamma"), SLOW("fmod"), SLOW("remainder"), SLOW("fdim"), SLOW("fma"), SLOW("ldexp"),
    SLOW("scalbn"), SLOW("nextafter"),

    /* Other arithmetic, and the compiler's own */
    PURE("abs", "-", COMPUTES, QUIET, .summary.is_arithmetic = true),
    PURE("labs", "-", COMPUTES, QUIET, .summary.is_arithmetic = true),
    PURE("expect", "-", GIVES_ARGUMENT, QUIET, .summary.is_arithmetic = true),
    PURE("nan+", "s", COMPUTES, QUIET),
    PURE("frexp+", "-e", COMPUTES, QUIET),
    PURE("modf+", "-e", COMPUTES, QUIET),
    PURE("sincos+", "-e", COMPUTES, QUIET),
    PURE("add_overflow", "--e", COMPUTES, QUIET),
    PURE("sub_overflow", "--e", COMPUTES, QUIET),
    PURE("mul_overflow", "--e", COMPUTES, QUIET),
    PURE("va_start", "*", COMPUTES, QUIET),
    PURE("va_copy", "*", COMPUTES, QUIET),
    PURE("va_end", "*", COMPUTES, QUIET),
    NUMBERS("llabs"), NUMBERS("div"), NUMBERS("ldiv"), NUMBERS("llround+"),
    NUMBERS("llrint+"), NUMBERS("hton+"), NUMBERS("ntoh+"), NUMBERS("popcount+"),
    NUMBERS("clz+"), NUMBERS("ctz+"), NUMBERS("ffs+"), NUMBERS("parity+"),
    NUMBERS("bswap+"), NUMBERS("__bswap_*"), NUMBERS("__uint*"),
    NUMBERS("inf+"), NUMBERS("huge_val+"), NUMBERS("fpclassify"), NUMBERS("difftime"),
    NUMBERS("toascii"), NUMBERS("exp10+"), NUMBERS("ilogb+"), NUMBERS("logb+"),
    NUMBERS("sqrtl"), NUMBERS("fabsl"), NUMBERS("powl"), NUMBERS("expl"), NUMBERS("logl"),
    NUMBERS("sinl"), NUMBERS("cosl"), NUMBERS("creal+"), NUMBERS("cimag+"),
    NUMBERS("cabs+"), NUMBERS("carg+"), NUMBERS("cexp+"), NUMBERS("conj+"),
    NUMBERS("constant_p"), NUMBERS("prefetch"), NUMBERS("unreachable"),
    NUMBERS("object_size"), NUMBERS("dynamic_object_size"),
};
// clang-format on

bool fits_pattern(const char *pattern, const char *name) {
  static const char *const variants[] = {"",     "_unlocked", "nul", "d",  "f",  "i",
                                         "l",    "s",         "ld",  "ll", "ul", "ull",
                                         "imax", "umax",      "16",  "32", "64"};
  for (; *pattern && *pattern == *name; pattern++)
    name++;
  return *pattern == '+' ? IS_AMONG(name, variants) : *pattern == '*' || *pattern == *name;
}

bool is_only_built_in(const char *name) {
  static const char *const patterns[] = {"expect",
                                         "trap",
                                         "unreachable",
                                         "prefetch",
                                         "constant_p",
                                         "object_size",
                                         "dynamic_object_size",
                                         "add_overflow",
                                         "sub_overflow",
                                         "mul_overflow",
                                         "popcount+",
                                         "clz+",
                                         "ctz+",
                                         "parity+",
                                         "bswap+",
                                         "inf+",
                                         "huge_val+",
                                         "isinf_sign"};
  for (size_t index = 0; index < COUNT(patterns); index++)
    if (fits_pattern(patterns[index], name))
      return true;
  return false;
}

const struct function_row *find_function_row(const char *name) {
  for (size_t index = 0; name && index < COUNT(FUNCTIONS); index++)
    if (fits_pattern(FUNCTIONS[index].system.name, name))
      return &FUNCTIONS[index];
  return NULL;
}

char letter_at(const char *letters, size_t index) {
  const size_t last = strlen(letters) - 1;
  return letters[index < last ? index : last];
}
