#include "transforms/rewrite/files.h"

#include "transforms/translate.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const struct file *read_file(struct arena *arena, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return NULL;
  if (!S_ISREG(status.st_mode)) { /* reading a pipe would take its contents from the next reader */
    errno = S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
    return NULL;
  }
  FILE *stream = fopen(path, "rb");
  if (!stream)
    return NULL;
  char *bytes = arena_allocate(arena, (size_t)status.st_size + 1);
  const size_t size = fread(bytes, 1, (size_t)status.st_size, stream);
  const bool failed = ferror(stream);
  fclose(stream);
  return failed ? NULL : make_file(arena, path, bytes, size);
}

const struct file *make_file(struct arena *arena, const char *path, const char *bytes,
                             size_t size) {
  return NEW(arena, struct file, .path = path, .bytes = bytes, .size = size);
}

bool write_file(const struct file *file, const char *mode) {
  FILE *stream = fopen(file->path, mode);
  if (!stream)
    return false;
  const bool written = fwrite(file->bytes, 1, file->size, stream) == file->size;
  return fclose(stream) == 0 && written;
}

bool list_folder(struct arena *arena, const char *path, struct strings *names) {
  DIR *folder = opendir(path);
  if (!folder)
    return false;
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
      APPEND(arena, names, format(arena, "%s", entry->d_name));
  closedir(folder);
  sort_strings(names);
  return true;
}

bool write_all(int descriptor, const char *bytes, size_t size) {
  while (size > 0) {
    const ssize_t written = write(descriptor, bytes, size);
    if (written < 0)
      return false;
    bytes += written;
    size -= (size_t)written;
  }
  return true;
}

void close_descriptor(int *descriptor) {
  const int error = errno;
  if (*descriptor >= 0)
    close(*descriptor);
  *descriptor = -1;
  errno = error;
}

bool same_bytes(const struct file *first, const struct file *second) {
  if (!first || !second)
    return first == second;
  return first->size == second->size && memcmp(first->bytes, second->bytes, first->size) == 0;
}

bool same_file(const char *first, const char *second) {
  struct stat one, other;
  return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

/* Editors and licence tools put text before the banner. */
bool is_generated(const struct file *file) {
  static const char *const suffixes[] = {".weft.h", ".weft.c", ".weft.cc", ".weft.cu"};
  for (size_t index = 0; index < COUNT(suffixes); index++)
    if (ends_with(file->path, suffixes[index]))
      return strstr(file->bytes, GENERATED_BANNER);
  return false;
}

bool object_names(const char *path, const char *symbol) {
  if (!ends_with(path, ".o") && !ends_with(path, ".a"))
    return false;
  struct arena scratch = {0};
  const struct file *file = read_file(&scratch, path);
  const bool found = file && memmem(file->bytes, file->size, symbol, strlen(symbol) + 1);
  arena_free(&scratch);
  return found;
}

bool file_error(struct diagnostics *diagnostics, const char *verb, const char *path) {
  const char *reason = errno == ENOTSUP ? "Not a regular file" : strerror(errno);
  diagnose(diagnostics, SEVERITY_ERROR, (struct place){0}, "cannot %s %s: %s", verb, path, reason);
  return false;
}

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *folder_of(struct arena *arena, const char *path) {
  return arena_string(arena, path, (size_t)(base_name(path) - path));
}

const char *without_suffix(struct arena *arena, const char *path) {
  const char *dot = strrchr(base_name(path), '.');
  return dot ? arena_string(arena, path, (size_t)(dot - path)) : path;
}

const char *real_path(struct arena *arena, const char *path) {
  char resolved[PATH_MAX];
  if (realpath(path, resolved))
    return format(arena, "%s", resolved);
  if (realpath(format(arena, "%s.", folder_of(arena, path)), resolved))
    return format(arena, "%s/%s", equal(resolved, "/") ? "" : resolved, base_name(path));
  return path;
}

const char *path_from(struct arena *arena, const char *folder, const char *path) {
  return *path == '/' ? path : format(arena, "%s%s", folder, path);
}

const char *short_path(struct arena *arena, const char *path) {
  const char *real = real_path(arena, path);
  const char *here = format(arena, "%s/", real_path(arena, "."));
  return starts_with(real, here) ? real + strlen(here) : real;
}

const char *short_path_of_link(struct arena *arena, const char *path) {
  const char *folder = short_path(arena, format(arena, "%s.", folder_of(arena, path)));
  return same_file(folder, ".") ? base_name(path) : format(arena, "%s/%s", folder, base_name(path));
}
