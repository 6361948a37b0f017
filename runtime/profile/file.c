#include "runtime/profile/file.h"

#include "runtime/threads/wait.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef void part_printer(FILE *);

static _Atomic(part_printer *) parts[WEFT_PROFILE_PARTS];
static pid_t first_process;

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

static bool print_and_close(FILE *file) {
  print_profile(file);
  const bool is_printed = !ferror(file);
  return fclose(file) == 0 && is_printed;
}

static bool replace(const char *path) {
  char draft[PATH_MAX];
  if (snprintf(draft, sizeof draft, "%s.%d-%llx", path, getpid(), weft_nanoseconds()) >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  FILE *const file = fopen(draft, "wxe");
  if (!file)
    return false;
  if (print_and_close(file) && rename(draft, path) == 0)
    return true;
  const int cause = errno;
  unlink(draft);
  errno = cause;
  return false;
}

/* False, with errno set, if it fails; a regular file is then as it was. */
static bool write_safely(const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
    return replace(path);
  /* Renaming would destroy a link, a pipe or a device such as /dev/stdout. */
  FILE *const file = fopen(path, "we");
  return file && print_and_close(file);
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
  if (!write_safely(path))
    fprintf(stderr, "weft: warning: cannot write the profile %s: %s\n", path, strerror(errno));
}
