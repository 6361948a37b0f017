#include "analyzer/effects/contracts.h"

#include "analyzer/effects/library.h"

#include <string.h>

const char FILE_SYSTEM[] = "the file system";

enum { ACTS = CONTRACT_ACTS, CHANGES = CONTRACT_CHANGES_STATE, ERRNO = CONTRACT_READS_ERRNO };

#define PURE(function, letters, kind) {function, letters, kind, 0, 0, 0, NULL}
#define SIZED(function, letters, kind, size, count) {function, letters, kind, size, count, 0, NULL}
#define ACTING(function, letters, kind, size, count)                                               \
  {function, letters, kind, size, count, ACTS, NULL}
#define ON_FILE(function, letters) ACTING(function, letters, COMPUTES, 0, 0)
#define WITH(function, letters, kind, state, traits) {function, letters, kind, 0, 0, traits, state}
#define STANDARD(function, letters, stream)                                                        \
  WITH(function, letters, COMPUTES, stream, ACTS | CHANGES)
#define RANDOM(function, state) WITH(function, "-", COMPUTES, state, CHANGES)

/* The first that fits counts. */
static const struct contract CONTRACTS[] = {
    SIZED("memcpy", "wr-", COPIES_BYTES, 3, 0),
    SIZED("memmove", "wr-", COPIES_BYTES, 3, 0),
    SIZED("memset", "w-", GIVES_ARGUMENT, 3, 0),
    SIZED("bzero", "w-", COMPUTES, 2, 0),
    SIZED("memcmp", "rr-", COMPUTES, 3, 0),
    SIZED("memchr", "r-", FINDS, 3, 0),
    SIZED("memrchr", "r-", FINDS, 3, 0),
    PURE("memmem", "R-R-", FINDS),
    PURE("strlen", "s", MEASURES),
    PURE("strnlen", "s", MEASURES),
    PURE("strspn", "s", MEASURES),
    PURE("strcspn", "s", MEASURES),
    PURE("strchr*", "s", FINDS),
    PURE("strrchr", "s", FINDS),
    PURE("strstr", "s", FINDS),
    PURE("strcasestr", "s", FINDS),
    PURE("strpbrk", "s", FINDS),
    PURE("strcmp", "s", COMPUTES),
    PURE("strncmp", "s", COMPUTES),
    PURE("strcasecmp", "s", COMPUTES),
    PURE("strncasecmp", "s", COMPUTES),
    PURE("strcoll", "s", COMPUTES),
    PURE("strcpy", "-s", PUTS_STRING),
    SIZED("strncpy", "ws", GIVES_ARGUMENT, 3, 0),
    PURE("stpcpy", "-s", PUTS_STRING),
    PURE("strcat", "-s", PUTS_STRING),
    PURE("strncat", "-s", PUTS_STRING),
    PURE("sprintf", "-s", PUTS_STRING),
    PURE("__sprintf_chk", "-s", PUTS_STRING),
    SIZED("__snprintf_chk", "-s", PUTS_STRING, 2, 0),
    PURE("vsprintf", "-s", PUTS_STRING),
    SIZED("snprintf", "-s", PUTS_STRING, 2, 0),
    SIZED("vsnprintf", "-s", PUTS_STRING, 2, 0),
    PURE("strftime", "W-sR", COMPUTES),
    PURE("sscanf", "ssv", SCANS),
    PURE("strsep", "-s", SEPARATES),
    PURE("strtok_r", "-s-", TOKENISES),
    WITH("strtok", "-s", TOKENISES, "strtok()", 0),
    PURE("strto*", "s-", PARSES),
    PURE("ato*", "s", COMPUTES),
    PURE("strerror", "-", GIVES_MESSAGE),
    PURE("getenv", "s", GIVES_CONSTANT),
    PURE("__ctype_*", "-", GIVES_CONSTANT),
    PURE("__errno_location", "-", GIVES_ERRNO),
    SIZED("qsort", "W--c", SORTS, 2, 3),
    PURE("bsearch", "RR--c", FINDS),
    PURE("regexec", "Rs-W-", COMPUTES),
    PURE("add_overflow", "--o", COMPUTES),
    PURE("sub_overflow", "--o", COMPUTES),
    PURE("mul_overflow", "--o", COMPUTES),
    PURE("erand48", "W", COMPUTES),
    PURE("rand_r", "u", COMPUTES),
    PURE("frexp*", "-o", COMPUTES),
    PURE("modf*", "-o", COMPUTES),
    PURE("sincos*", "-o", COMPUTES),
    PURE("gmtime_r", "Ro", GIVES_SECOND),
    PURE("localtime_r", "Ro", GIVES_SECOND),
    PURE("gmtime", "R", GIVES_BUFFER),
    PURE("localtime", "R", GIVES_BUFFER),
    PURE("mktime", "u", COMPUTES),
    PURE("timegm", "u", COMPUTES),
    PURE("object_size", "-", COMPUTES),
    PURE("dynamic_object_size", "-", COMPUTES),
    PURE("va_copy", "-", COMPUTES),
    PURE("va_start", "-", COMPUTES),
    PURE("va_end", "-", COMPUTES),
    PURE("expect", "-", GIVES_ARGUMENT),

    SIZED("malloc", "-", ALLOCATES, 1, 0),
    SIZED("freia_common_alloc", "-", ALLOCATES, 1, 0),
    SIZED("calloc", "-", ALLOCATES, 1, 2),
    SIZED("aligned_alloc", "-", ALLOCATES, 2, 0),
    SIZED("realloc", "x-", ALLOCATES, 2, 0),
    PURE("strdup", "s", ALLOCATES),
    PURE("strndup", "s", ALLOCATES),
    PURE("posix_memalign", "-", ALLOCATES_INTO),
    PURE("asprintf", "-s", ALLOCATES_INTO),
    PURE("free", "x", COMPUTES),
    PURE("freia_common_free", "x", COMPUTES),

    ACTING("fread*", "---f", READS_ITEMS, 3, 2),
    ACTING("read", "d-", READS_BYTES, 3, 0),
    ACTING("pread", "d-", READS_BYTES, 3, 0),
    ACTING("recv", "d-", READS_BYTES, 3, 0),
    ACTING("fgets*", "--f", READS_LINE, 2, 0),
    ACTING("getline", "--f", GROWS_LINE, 0, 0),
    ACTING("getdelim", "---f", GROWS_LINE, 0, 0),
    ACTING("fwrite*", "r--f", COMPUTES, 2, 3),
    ACTING("write", "dr-", COMPUTES, 3, 0),
    ACTING("pwrite", "dr-", COMPUTES, 3, 0),
    ACTING("send", "dr-", COMPUTES, 3, 0),
    ON_FILE("fprintf", "fs"),
    ON_FILE("__fprintf_chk", "fs"),
    ON_FILE("vfprintf", "fs"),
    ON_FILE("dprintf", "ds"),
    ACTING("fscanf", "fsv", SCANS, 0, 0),
    ON_FILE("fputs*", "sf"),
    ON_FILE("fputc*", "-f"),
    STANDARD("putchar*", "-", "stdout"),
    ON_FILE("putc*", "-f"),
    ON_FILE("ungetc", "-f"),
    ON_FILE("fgetc*", "f"),
    STANDARD("getchar*", "-", "stdin"),
    ON_FILE("getc", "f"),
    ON_FILE("getc_unlocked", "f"),
    ON_FILE("feof*", "f"),
    ON_FILE("ferror*", "f"),
    ON_FILE("clearerr*", "f"),
    ON_FILE("fflush*", "f"),
    ON_FILE("fseek*", "f-"),
    ON_FILE("ftell*", "f"),
    ON_FILE("rewind", "f"),
    ON_FILE("fclose", "f"),
    ON_FILE("pclose", "f"),
    ON_FILE("lseek", "d-"),
    ON_FILE("fstat", "dv"),
    ON_FILE("fsync", "d"),
    ON_FILE("close", "d"),
    STANDARD("printf", "s", "stdout"),
    STANDARD("__printf_chk", "s", "stdout"),
    STANDARD("vprintf", "s", "stdout"),
    STANDARD("puts", "s", "stdout"),
    WITH("scanf", "sv", SCANS, "stdin", ACTS | CHANGES),
    STANDARD("warnx", "s", "stderr"),
    WITH("warn", "s", COMPUTES, "stderr", ACTS | CHANGES | ERRNO),
    WITH("perror", "s", COMPUTES, "stderr", ACTS | CHANGES | ERRNO),
    WITH("fopen", "s", OPENS, FILE_SYSTEM, ACTS),
    WITH("open", "s", OPENS, FILE_SYSTEM, ACTS),
    WITH("popen", "s", OPENS, FILE_SYSTEM, ACTS | CHANGES),
    WITH("stat", "sv", COMPUTES, FILE_SYSTEM, ACTS),
    WITH("access", "s", COMPUTES, FILE_SYSTEM, ACTS),
    WITH("remove", "s", COMPUTES, FILE_SYSTEM, ACTS | CHANGES),
    WITH("unlink", "s", COMPUTES, FILE_SYSTEM, ACTS | CHANGES),
    WITH("rename", "s", COMPUTES, FILE_SYSTEM, ACTS | CHANGES),
    WITH("mkdir", "s", COMPUTES, FILE_SYSTEM, ACTS | CHANGES),
    WITH("lstat", "sv", COMPUTES, FILE_SYSTEM, ACTS),
    WITH("opendir", "s", OPENS, NULL, ACTS),
    WITH("readdir", "k", GIVES_BUFFER, FILE_SYSTEM, ACTS),
    ON_FILE("closedir", "x"),
    ACTING("mmap", "----d-", OPENS, 0, 0),
    ON_FILE("munmap", "x-"),
    PURE("fileno", "-", NUMBERS_FILE),
    ON_FILE("sched_yield", "-"),
    ON_FILE("clock_nanosleep", "--Rv"),
    PURE("timespec_get", "o-", COMPUTES),
    ON_FILE("usleep", "-"),
    ON_FILE("sleep", "-"),
    ON_FILE("nanosleep", "Rv"),
    PURE("clock", "-", COMPUTES),
    PURE("time", "o", COMPUTES),
    PURE("clock_gettime", "-o", COMPUTES),
    PURE("gettimeofday", "o-", COMPUTES),
    RANDOM("rand", "rand()"),
    RANDOM("random", "rand()"),
    RANDOM("srand", "rand()"),
    RANDOM("srandom", "rand()"),
    RANDOM("drand48", "drand48()"),
    RANDOM("lrand48", "drand48()"),
    RANDOM("mrand48", "drand48()"),
    RANDOM("srand48", "drand48()"),

    ACTING("exit", "-", EXITS, 0, 0),
    ACTING("_exit", "-", EXITS, 0, 0),
    ACTING("_Exit", "-", EXITS, 0, 0),
    ACTING("quick_exit", "-", EXITS, 0, 0),
    ACTING("abort", "-", EXITS, 0, 0),
    ACTING("trap", "-", EXITS, 0, 0),
    ACTING("__assert_fail", "-", EXITS, 0, 0),
    WITH("err", "-s", EXITS, NULL, ACTS | ERRNO),
    WITH("error", "--s", MAY_EXIT, "stderr", ACTS | CHANGES),
    ACTING("errx", "-s", EXITS, 0, 0),

    PURE("freia_common_create_data", "-", MAKES_IMAGE),
    PURE("freia_common_destruct_data", "x", COMPUTES),
    ACTING("freia_common_rx_image", "it", RECEIVES_FRAME, 0, 0),
    ON_FILE("freia_common_tx_image", "it"),
    PURE("freia_aipo_global_*", "io", COMPUTES),
    PURE("freia_aipo_fast_correlation", "i", COMPUTES),
    PURE("freia_aipo_cast", "i", CONVERTS),
    PURE("freia_aipo_convolution", "i", CONVOLVES),
    PURE("freia_aipo_*", "i", OPERATES),
    PURE("freia_common_import", "iR", OPERATES),
    PURE("freia_common_import_*", "iR", OPERATES),
    PURE("freia_common_export", "-i", EXPORTS),
    PURE("freia_common_export_*", "Wi", COMPUTES),
    PURE("freia_common_draw_*", "i", DRAWS),
    PURE("freia_common_get_wa", "ho", COMPUTES),
    PURE("freia_common_get*", "i", COMPUTES),
    PURE("freia_common_set_wa", "u-", COMPUTES),
    PURE("freia_common_reset_wa", "u", COMPUTES),
    PURE("freia_common_set*", "i", DRAWS),
    PURE("freia_common_check_*", "h", COMPUTES),
};

/* These take numbers, and touch nothing but errno. */
static const char *const ARITHMETIC[] = {"abs",
                                         "labs",
                                         "llabs",
                                         "div",
                                         "ldiv",
                                         "llround*",
                                         "llrint*",
                                         "hton*",
                                         "ntoh*",
                                         "isalnum",
                                         "isalpha",
                                         "isblank",
                                         "iscntrl",
                                         "isdigit",
                                         "isgraph",
                                         "islower",
                                         "isprint",
                                         "ispunct",
                                         "isspace",
                                         "isupper",
                                         "isascii",
                                         "isxdigit",
                                         "tolower",
                                         "toupper",
                                         "popcount*",
                                         "clz*",
                                         "ctz*",
                                         "ffs*",
                                         "parity*",
                                         "bswap*",
                                         "__bswap_*",
                                         "__uint*",
                                         "nan*",
                                         "inf*",
                                         "huge_val*",
                                         "fpclassify",
                                         "constant_p",
                                         "prefetch",
                                         "unreachable",
                                         "difftime",
                                         "toascii",
                                         "exp10*",
                                         "ilogb*",
                                         "logb*",
                                         "getpid",
                                         "sqrtl",
                                         "fabsl",
                                         "powl",
                                         "expl",
                                         "logl",
                                         "sinl",
                                         "cosl",
                                         "creal*",
                                         "cimag*",
                                         "cabs*",
                                         "carg*",
                                         "cexp*",
                                         "conj*",
                                         "freia_common_protect_coord"};

/* Any library may have a header among the system's, and inflate() is no kin of inff(). */
static bool is_kin(const char *pattern, const char *name) {
  static const char *const endings[] = {"",    "_unlocked", "nul",  "o",  "d",  "f",
                                        "i",   "l",         "s",    "ld", "ll", "ul",
                                        "ull", "imax",      "umax", "16", "32", "64"};
  if (!fits_pattern(pattern, name))
    return false;
  return !ends_with(pattern, "*") || starts_with(pattern, "freia_") || starts_with(pattern, "__") ||
         IS_AMONG(name + strlen(pattern) - 1, endings);
}

const struct contract *find_contract(const struct program *program,
                                     const struct function *function) {
  static const struct contract arithmetic = PURE("", "-", COMPUTES);
  const char *name = standard_name(program, function);
  if (!name)
    return NULL;
  for (size_t index = 0; index < COUNT(CONTRACTS); index++)
    if (is_kin(CONTRACTS[index].name, name))
      return &CONTRACTS[index];
  for (size_t index = 0; index < COUNT(ARITHMETIC); index++)
    if (is_kin(ARITHMETIC[index], name))
      return &arithmetic;
  return find_math_function(name) ? &arithmetic : NULL;
}

char letter_of_argument(const struct contract *contract, size_t index) {
  const size_t last = strlen(contract->arguments) - 1;
  return contract->arguments[index < last ? index : last];
}

const void *owner_of_buffer(const struct contract *contract) {
  static const char dates;
  return ends_with(contract->name, "time") ? (const void *)&dates : contract;
}

bool makes_block(const struct contract *contract) {
  return contract->behaviour == ALLOCATES || contract->behaviour == ALLOCATES_INTO ||
         contract->behaviour == GROWS_LINE || contract->behaviour == MAKES_IMAGE;
}
