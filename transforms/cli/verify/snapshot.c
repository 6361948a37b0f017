#include "transforms/cli/verify/snapshot.h"

#include "transforms/cli/verify/bytes.h"
#include "transforms/rewrite/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { LINK_LIMIT = 40 };

const struct snapshot_entry *find_entry(const struct snapshot *snapshot, const char *path) {
  return map_find_name(&snapshot->by_path, path);
}

static bool same_kind(const struct snapshot_entry *first, const struct snapshot_entry *second) {
  return first && second && (first->status.st_mode & S_IFMT) == (second->status.st_mode & S_IFMT);
}

static bool same_inode(const struct stat *first, const struct stat *second) {
  return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

static bool is_special(const struct stat *status) {
  return !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode) && !S_ISLNK(status->st_mode);
}

/* NULL unless the path is a link. */
static const char *link_text(struct arena *arena, const char *path) {
  char text[PATH_MAX];
  const ssize_t length = readlink(path, text, sizeof text);
  return length < 0 ? NULL : arena_string(arena, text, (size_t)length);
}

bool leads_out_of_sight(struct arena *arena, const struct snapshot *snapshot, const char *path) {
  struct stat target;
  if (!link_text(arena, path) || stat(path, &target) != 0)
    return false;
  EACH (entry, *snapshot)
    if (same_inode(&(*entry)->status, &target))
      return false;
  return true;
}

/* ---- Watching ---- */

/* One spelling for each path, so that outputs may overlap. Its last part stays, if that is a link.
 */
static const char *plain_path(struct arena *arena, const char *path) {
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/')
    length--;
  path = arena_string(arena, path, length);
  return (link_text(arena, path) ? short_path_of_link : short_path)(arena, path);
}

bool watch_outputs(struct diagnostics *diagnostics, struct strings paths, const char *own_folder,
                   struct watched *watched) {
  struct arena *arena = diagnostics->arena;
  EACH (given, paths) {
    struct stat status;
    if (stat(*given, &status) == 0 && is_special(&status)) {
      errno = ENOTSUP;
      return file_error(diagnostics, "compare", *given);
    }
    const char *path = *given;
    for (int links = 0; path && links < LINK_LIMIT; links++) {
      path = plain_path(arena, path);
      add_string(arena, &watched->paths,
                 same_file(path, ".") && !link_text(arena, path) ? "." : path);
      const char *text = link_text(arena, path);
      path = text ? path_from(arena, folder_of(arena, path), text) : NULL;
    }
  }
  sort_strings(&watched->paths); /* which puts a folder before what it holds */
  return stat(own_folder, &watched->excluded) == 0 || file_error(diagnostics, "read", own_folder);
}

/* ---- Taking ---- */

struct walk {
  struct diagnostics *diagnostics;
  const struct watched *watched;
  struct snapshot *snapshot;
};

static bool visit(const struct walk *walk, const char *path, const char *copy);

static bool visit_folder(const struct walk *walk, const char *path, const char *copy) {
  struct arena *arena = walk->diagnostics->arena;
  struct strings names = {0};
  if (!list_folder(arena, path, &names))
    return file_error(walk->diagnostics, "read", path);
  if (copy && mkdir(copy, 0700) != 0)
    return file_error(walk->diagnostics, "keep a copy of", path);
  EACH (name, names)
    if (!visit(walk, equal(path, ".") ? *name : format(arena, "%s/%s", path, *name),
               copy ? format(arena, "%s/%s", copy, *name) : NULL))
      return false;
  return true;
}

static bool visit(const struct walk *walk, const char *path, const char *copy) {
  struct arena *arena = walk->diagnostics->arena;
  struct stat status;
  if (lstat(path, &status) != 0)
    return errno == ENOENT || errno == ENOTDIR || file_error(walk->diagnostics, "read", path);
  if (is_special(&status) || same_inode(&status, &walk->watched->excluded) ||
      find_entry(walk->snapshot, path))
    return true;
  struct snapshot_entry *entry =
      NEW(arena, struct snapshot_entry, path, status, copy ? copy : path);
  APPEND(arena, walk->snapshot, entry);
  *map_name_slot(arena, &walk->snapshot->by_path, path) = entry;
  if (S_ISDIR(status.st_mode))
    return visit_folder(walk, path, copy);
  if (S_ISLNK(status.st_mode)) {
    entry->contents = link_text(arena, path);
    return entry->contents || file_error(walk->diagnostics, "read", path);
  }
  return !copy || copy_file(path, copy) || file_error(walk->diagnostics, "keep a copy of", path);
}

bool take_snapshot(struct diagnostics *diagnostics, const struct watched *watched,
                   const char *store, struct snapshot *snapshot) {
  const struct walk walk = {diagnostics, watched, snapshot};
  if (store && mkdir(store, 0700) != 0)
    return file_error(diagnostics, "write", store);
  for (size_t index = 0; index < watched->paths.count; index++) {
    const char *path = watched->paths.items[index];
    const char *copy =
        store ? format(diagnostics->arena, "%s/%zu-%.200s", store, index, base_name(path)) : NULL;
    if (!visit(&walk, path, copy))
      return false;
  }
  return true;
}

/* ---- Restoring ---- */

/* Whether what is at the path now can be made into what was. Another file under the old name might
 * be a hard link to one that is not ours to write. */
static bool can_stay(const struct snapshot_entry *present, const struct snapshot_entry *saved) {
  if (!same_kind(present, saved))
    return false;
  if (S_ISLNK(saved->status.st_mode))
    return equal(present->contents, saved->contents);
  return S_ISDIR(saved->status.st_mode) || same_inode(&present->status, &saved->status);
}

static bool restore_contents(struct diagnostics *diagnostics, const struct snapshot_entry *saved,
                             bool exists) {
  const char *path = saved->path;
  if (S_ISDIR(saved->status.st_mode))
    return exists || mkdir(path, 0700) == 0;
  if (S_ISLNK(saved->status.st_mode))
    return exists || symlink(saved->contents, path) == 0;
  if (exists && !find_divergence(diagnostics, saved->contents, path).found)
    return true;
  if (exists && access(path, W_OK) != 0)
    chmod(path, S_IRUSR | S_IWUSR);
  return copy_file(saved->contents, path);
}

/* Times matter to a program that skips what looks up to date. Only an owner may set them. */
static void restore_attributes(const struct snapshot_entry *saved) {
  struct stat present;
  if (lstat(saved->path, &present) != 0)
    return;
  if (present.st_mode != saved->status.st_mode)
    chmod(saved->path, saved->status.st_mode & ~S_IFMT);
  const struct timespec times[] = {saved->status.st_atim, saved->status.st_mtim};
  if (present.st_mtim.tv_sec != times[1].tv_sec || present.st_mtim.tv_nsec != times[1].tv_nsec)
    utimensat(AT_FDCWD, saved->path, times, AT_SYMLINK_NOFOLLOW);
}

/* Goes on after an error, to bring back all that it can. */
bool restore_snapshot(struct diagnostics *diagnostics, const struct watched *watched,
                      const struct snapshot *snapshot) {
  const size_t earlier_messages = diagnostics->count;
  struct snapshot present = {0};
  if (!take_snapshot(diagnostics, watched, NULL, &present))
    return false;
  for (size_t index = present.count; index-- > 0;) {
    const struct snapshot_entry *entry = present.items[index];
    if (!can_stay(entry, find_entry(snapshot, entry->path)) && remove(entry->path) != 0)
      file_error(diagnostics, "remove", entry->path);
  }
  EACH (saved, *snapshot)
    if (!restore_contents(diagnostics, *saved,
                          can_stay(find_entry(&present, (*saved)->path), *saved)))
      file_error(diagnostics, "restore", (*saved)->path);
  for (size_t index = snapshot->count; index-- > 0;)
    restore_attributes(snapshot->items[index]);
  return diagnostics->count == earlier_messages;
}
