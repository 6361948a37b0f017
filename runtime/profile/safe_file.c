#include "runtime/profile/safe_file.h"

#include "runtime/threads/wait.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static bool print_and_close(FILE *file, void (*print)(FILE *)) {
  print(file);
  const bool is_printed = !ferror(file);
  return fclose(file) == 0 && is_printed;
}

static bool replace(const char *path, void (*print)(FILE *)) {
  char draft[PATH_MAX];
  if (snprintf(draft, sizeof draft, "%s.%d-%llx", path, getpid(), weft_nanoseconds()) >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  FILE *const file = fopen(draft, "wxe");
  if (!file)
    return false;
  if (print_and_close(file, print) && rename(draft, path) == 0)
    return true;
  const int cause = errno;
  unlink(draft);
  errno = cause;
  return false;
}

bool weft_write_safely(const char *path, void (*print)(FILE *)) {
  struct stat status;
  if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
    return replace(path, print);
  /* Renaming would destroy a link, a pipe or a device such as /dev/stdout. */
  FILE *const file = fopen(path, "we");
  return file && print_and_close(file, print);
}
