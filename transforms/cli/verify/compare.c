#include "transforms/cli/verify/compare.h"

#include "transforms/cli/verify/bytes.h"
#include "transforms/cli/verify/frames.h"
#include "transforms/rewrite/files.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_BEFORE = 40, SHOWN_LENGTH = 120 };

struct comparison {
  struct diagnostics *diagnostics;
  const struct trial_outcome *original, *rewritten;
  struct differences *differences;
};

static void add_both(struct differences *differences, const char *original, const char *rewritten) {
  add_text(differences, "original", original);
  add_text(differences, "rewritten", rewritten);
}

static void compare_statuses(const struct comparison *comparison) {
  struct arena *arena = comparison->diagnostics->arena;
  const char *original = describe_status(arena, comparison->original->ending.status);
  const char *rewritten = describe_status(arena, comparison->rewritten->ending.status);
  if (equal(original, rewritten))
    return;
  add_difference(comparison->differences, "status", "",
                 "the program ends with %s in the original, %s rewritten", original, rewritten);
  add_both(comparison->differences, original, rewritten);
}

/* ---- Bytes ---- */

const char *line_around(struct arena *arena, const char *path, off_t offset) {
  const size_t before = offset < SHOWN_BEFORE ? (size_t)offset : SHOWN_BEFORE;
  char bytes[SHOWN_LENGTH + 1] = "";
  const size_t size = read_part(path, offset - (off_t)before, bytes, SHOWN_LENGTH);
  for (size_t index = 0; index < size; index++)
    if ((unsigned char)bytes[index] < '\a') /* controls that text never holds */
      return NULL;
  const char *newline = memrchr(bytes, '\n', before);
  const char *line = newline ? newline + 1 : bytes;
  return arena_string(arena, line, strcspn(line, "\n"));
}

/* True if they differ. */
static bool compare_files(const struct comparison *comparison, const char *kind, const char *name,
                          const char *original, const char *rewritten) {
  struct arena *arena = comparison->diagnostics->arena;
  struct differences *differences = comparison->differences;
  const struct divergence at = find_divergence(comparison->diagnostics, original, rewritten);
  if (!at.found)
    return false;
  const char *expected = line_around(arena, original, at.offset);
  const char *found = line_around(arena, rewritten, at.offset);
  if (expected && found && !equal(expected, found)) {
    add_difference(differences, kind, name,
                   "%s differs at line %" PRId64 ": %s in the original, %s rewritten", name,
                   at.line, c_literal(arena, expected), c_literal(arena, found));
    add_number(differences, "line", at.line);
    add_both(differences, expected, found);
  } else {
    add_difference(differences, kind, name, "%s differs at offset %" PRId64, name, at.offset);
  }
  add_number(differences, "offset", at.offset);
  return true;
}

static void compare_printed(const struct comparison *comparison, enum printed_stream stream) {
  const char *original = comparison->original->printed[stream];
  const char *rewritten = comparison->rewritten->printed[stream];
  if (stream != PRINTED_OUTPUT || !is_stdout_shared(comparison->rewritten->journal.regions) ||
      !have_same_lines(original, rewritten))
    compare_files(comparison, printed_names[stream], printed_names[stream], original, rewritten);
}

/* ---- Outputs ---- */

static const char *describe_entry(struct arena *arena, const struct snapshot_entry *entry) {
  if (!entry)
    return "absent";
  if (S_ISLNK(entry->status.st_mode))
    return format(arena, "a link to %s", entry->contents);
  return S_ISDIR(entry->status.st_mode) ? "a folder" : "a file";
}

static void compare_entries(const struct comparison *comparison, const char *path) {
  struct arena *arena = comparison->diagnostics->arena;
  const struct snapshot_entry *original = find_entry(&comparison->original->outputs, path);
  const struct snapshot_entry *rewritten = find_entry(&comparison->rewritten->outputs, path);
  const char *expected = describe_entry(arena, original), *found = describe_entry(arena, rewritten);
  if (!equal(expected, found)) {
    /* The folder is the subject, since a program may make up new names on every run. */
    add_difference(comparison->differences, "output", folder_of(arena, path),
                   "%s is %s in the original, %s rewritten", path, expected, found);
    add_both(comparison->differences, expected, found);
  } else if (!original || !rewritten || !S_ISREG(original->status.st_mode) ||
             !compare_files(comparison, "output", path, original->contents, rewritten->contents)) {
    return;
  }
  add_text(comparison->differences, "path", path);
}

static void compare_outputs(const struct comparison *comparison) {
  EACH (entry, comparison->original->outputs)
    compare_entries(comparison, (*entry)->path);
  EACH (entry, comparison->rewritten->outputs)
    if (!find_entry(&comparison->original->outputs, (*entry)->path))
      compare_entries(comparison, (*entry)->path);
}

/* ---- Recordings ---- */

/* Processes start in no fixed order, and may write under temporary names. So recordings of a
 * channel are paired by ever weaker likeness, and within each in the order of arrival. */
enum likeness {
  ALIKE_IN_ALL,
  ALIKE_IN_DESTINATION,
  ALIKE_IN_FRAMES,
  ALIKE_IN_PROGRAM,
  ALIKE_IN_CHANNEL,
  LIKENESS_COUNT
};

/* NULL takes the place of one that has been paired. */
struct unpaired {
  LIST(const struct recording *);
};

static bool has_equal_frames(enum likeness likeness) {
  return likeness == ALIKE_IN_ALL || likeness == ALIKE_IN_FRAMES;
}

static bool are_alike(struct diagnostics *diagnostics, const struct recording *first,
                      const struct recording *second, enum likeness likeness) {
  const bool same_program = equal(first->program, second->program);
  const bool same_destination = equal(first->destination, second->destination);
  const bool is_candidate[] = {[ALIKE_IN_ALL] = same_destination,
                               [ALIKE_IN_DESTINATION] = same_destination && same_program,
                               [ALIKE_IN_FRAMES] = true,
                               [ALIKE_IN_PROGRAM] = same_program,
                               [ALIKE_IN_CHANNEL] = true};
  return first->channel == second->channel && is_candidate[likeness] &&
         (!has_equal_frames(likeness) ||
          !find_divergence(diagnostics, first->path, second->path).found);
}

/* Removes the first of them that is like `wanted`, and returns it; or NULL. */
static const struct recording *take_alike(struct diagnostics *diagnostics, struct unpaired *others,
                                          const struct recording *wanted, enum likeness likeness) {
  EACH (other, *others) {
    const struct recording *candidate = *other;
    if (candidate && are_alike(diagnostics, wanted, candidate, likeness)) {
      *other = NULL;
      return candidate;
    }
  }
  return NULL;
}

static void compare_pairs(const struct comparison *comparison, struct unpaired *originals,
                          struct unpaired *others, enum likeness likeness) {
  struct diagnostics *diagnostics = comparison->diagnostics;
  EACH (original, *originals) {
    const struct recording *partner =
        *original ? take_alike(diagnostics, others, *original, likeness) : NULL;
    if (!partner)
      continue;
    if (!has_equal_frames(likeness))
      add_frame_difference(comparison->differences, *original, partner,
                           find_divergence(diagnostics, (*original)->path, partner->path).offset);
    *original = NULL;
  }
}

static struct unpaired recordings_of(struct arena *arena, const struct trial_outcome *outcome) {
  struct unpaired all = {0};
  EACH (recording, outcome->journal.recordings)
    APPEND(arena, &all, recording);
  return all;
}

static void compare_recordings(const struct comparison *comparison) {
  struct arena *arena = comparison->diagnostics->arena;
  struct unpaired originals = recordings_of(arena, comparison->original);
  struct unpaired others = recordings_of(arena, comparison->rewritten);
  for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
    compare_pairs(comparison, &originals, &others, likeness);
  EACH (original, originals)
    if (*original)
      add_frame_difference(comparison->differences, *original, NULL, 0);
  EACH (other, others)
    if (*other)
      add_frame_difference(comparison->differences, NULL, *other, 0);
}

struct differences compare_outcomes(struct diagnostics *diagnostics,
                                    const struct trial_outcome *original,
                                    const struct trial_outcome *rewritten) {
  struct differences differences = {.arena = diagnostics->arena};
  const struct comparison comparison = {diagnostics, original, rewritten, &differences};
  compare_statuses(&comparison);
  compare_recordings(&comparison);
  for (int stream = 0; stream < PRINTED_COUNT; stream++)
    compare_printed(&comparison, stream);
  compare_outputs(&comparison);
  return differences;
}
