#include "transforms/rewrite/changes.h"

#include "transforms/rewrite/files.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In this order a source never includes a header that is not there, whenever Weft is killed. */
enum phase { PHASE_GENERATED, PHASE_SOURCES, PHASE_REMOVALS, PHASE_COUNT };

struct staged {
  const struct change *change;
  const char *target;    /* the change's path, through any links */
  const char *temporary; /* beside the target, while it exists */
};

struct staging {
  LIST(struct staged);
};

static enum phase phase_of(const struct change *change) {
  if (!change->after)
    return PHASE_REMOVALS;
  return change->generated ? PHASE_GENERATED : PHASE_SOURCES;
}

static bool make_folders(struct arena *arena, const char *path) {
  for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));)
    if (mkdir(arena_string(arena, path, (size_t)(slash - path)), 0777) != 0 && errno != EEXIST)
      return false;
  return true;
}

static bool inherit_permissions(int descriptor, const char *target) {
  struct stat status;
  if (stat(target, &status) != 0) {
    const mode_t mask = umask(0);
    umask(mask);
    return fchmod(descriptor, 0666 & ~mask) == 0;
  }
  /* Only root may give a file away, and only a member may choose its group. */
  const bool owned = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                     fchown(descriptor, (uid_t)-1, status.st_gid) == 0;
  return fchmod(descriptor, status.st_mode & (owned ? ALLPERMS : ACCESSPERMS)) == 0;
}

static bool write_temporary(struct arena *arena, struct staged *staged) {
  if (!make_folders(arena, staged->change->path))
    return false;
  staged->target = real_path(arena, staged->change->path);
  char *temporary = format(arena, "%s.weft-XXXXXX", folder_of(arena, staged->target));
  const int descriptor = mkstemp(temporary);
  if (descriptor < 0)
    return false;
  staged->temporary = temporary;
  const struct file *after = staged->change->after;
  const bool written = inherit_permissions(descriptor, staged->target) &&
                       write_all(descriptor, after->bytes, after->size) && fsync(descriptor) == 0;
  return close(descriptor) == 0 && written;
}

static bool stage(struct diagnostics *diagnostics, struct staging staging) {
  EACH (staged, staging)
    if (staged->change->after && !write_temporary(diagnostics->arena, staged))
      return file_error(diagnostics, "write", staged->change->path);
  return true;
}

/* An editor may have saved a file since it was read. */
static bool still_current(struct diagnostics *diagnostics, struct changes changes) {
  EACH (change, changes)
    if (!same_bytes(change->before, read_file(diagnostics->arena, change->path))) {
      diagnose(diagnostics, SEVERITY_ERROR, (struct place){0}, "%s changed while Weft was running",
               change->path);
      return false;
    }
  return true;
}

static bool commit(struct diagnostics *diagnostics, struct staging staging) {
  EACH (staged, staging) {
    const char *path = staged->change->path;
    if (staged->temporary && rename(staged->temporary, staged->target) != 0)
      return file_error(diagnostics, "replace", path);
    if (!staged->temporary && unlink(path) != 0)
      return file_error(diagnostics, "remove", path);
    staged->temporary = NULL;
  }
  return true;
}

bool apply_changes(struct diagnostics *diagnostics, struct changes changes) {
  struct staging staging = {0};
  for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
    EACH (change, changes)
      if (phase_of(change) == phase)
        APPEND(diagnostics->arena, &staging, (struct staged){.change = change});

  /* An interrupt waits until no temporary is left, and a limit on size is an error like another. */
  signal(SIGXFSZ, SIG_IGN);
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  const bool applied = stage(diagnostics, staging) && still_current(diagnostics, changes) &&
                       commit(diagnostics, staging);
  EACH (staged, staging)
    if (staged->temporary)
      unlink(staged->temporary);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  return applied;
}
