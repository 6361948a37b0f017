/* The state of the user's output files and folders at some moment. */
#ifndef TRANSFORMS_CLI_VERIFY_SNAPSHOT_H
#define TRANSFORMS_CLI_VERIFY_SNAPSHOT_H

#include "analyzer/base/diagnostic.h"
#include "analyzer/base/map.h"

#include <sys/stat.h>

/* What --output names. */
struct watched {
  struct strings paths;
  struct stat excluded; /* Weft's own folder, which one of them may hold */
};

/* A file, a folder or a link. Devices, pipes and sockets are left out, and left alone. */
struct snapshot_entry {
  const char *path;
  struct stat status;
  const char *contents; /* the path of a file with its bytes, or the text of a link */
};

struct snapshot {
  LIST(struct snapshot_entry *); /* a folder precedes what it holds */
  struct map by_path;
};

/* A path that is a link is watched along with what it leads to. Links inside a folder are not
 * followed. */
bool watch_outputs(struct diagnostics *diagnostics, struct strings paths, const char *own_folder,
                   struct watched *watched);

/* Copies the files into the new folder `store`. With NULL, the snapshot holds only while they stay
 * as they are. */
bool take_snapshot(struct diagnostics *diagnostics, const struct watched *watched,
                   const char *store, struct snapshot *snapshot);

/* Brings back a stored snapshot, with its modes and times. What has not changed is not touched, and
 * a file that has is written in place, so that it keeps its owner and its other names. */
bool restore_snapshot(struct diagnostics *diagnostics, const struct watched *watched,
                      const struct snapshot *snapshot);

/* NULL if there was nothing at the path. */
const struct snapshot_entry *find_entry(const struct snapshot *snapshot, const char *path);
/* Whether the path is now a link to something that the snapshot lacks. */
bool leads_out_of_sight(struct arena *arena, const struct snapshot *snapshot, const char *path);

#endif
