#include "transforms/rewrite/plan.h"

#include "transforms/rewrite/dol.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/splice.h"
#include "transforms/rewrite/strip.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const struct place NOWHERE;

bool can_include(const char *stem) {
  const bool may_hold_trigraph = strstr(stem, "??");
  return !strpbrk(stem, "\"\\\r\n") && !may_hold_trigraph;
}

static void add_change(struct rewrite_plan *plan, struct change change) {
  if (!same_bytes(change.before, change.after))
    APPEND(plan->diagnostics->arena, &plan->changes, change);
}

/* `contents` is NULL if the rewrite has no such file. */
static void plan_generated(struct rewrite_plan *plan, const char *path, const char *contents) {
  struct arena *arena = plan->diagnostics->arena;
  const struct file *before = read_file(arena, path);
  const struct file *after = contents ? make_file(arena, path, contents, strlen(contents)) : NULL;
  struct stat status;
  if (before ? is_generated(before) : lstat(path, &status) != 0)
    add_change(plan, (struct change){path, before, after, .generated = true});
  else if (after)
    diagnose(plan->diagnostics, SEVERITY_ERROR, NOWHERE,
             "refusing to overwrite %s, which Weft did not generate", path);
}

static void plan_copy(struct rewrite_plan *plan, const char *path, const struct file *after) {
  const struct file *before = read_file(plan->diagnostics->arena, path);
  if (before || errno == ENOENT)
    add_change(plan, (struct change){path, before, after, .generated = false});
  else
    file_error(plan->diagnostics, "write", path);
}

static bool claim_stem(struct rewrite_plan *plan, const char *header, const char *source) {
  struct arena *arena = plan->diagnostics->arena;
  void **owner = map_name_slot(arena, &plan->stems, real_path(arena, header));
  if (*owner) {
    diagnose(plan->diagnostics, SEVERITY_ERROR, NOWHERE,
             "the results for %s and %s would have the same names", (const char *)*owner, source);
    return false;
  }
  *owner = format(arena, "%s", source);
  return true;
}

/* Whether stripping the rewrite gives the original again. Text of the user's that passes for a
 * guard, or braces that only the preprocessor balances, could prevent it. */
static bool is_reversible(struct arena *arena, const struct file *original,
                          const struct file *rewritten, const char *path) {
  struct diagnostics ignored = {.arena = arena};
  const struct file *placed = make_file(arena, path, rewritten->bytes, rewritten->size);
  return same_bytes(strip_insertions(&ignored, placed), original);
}

/* Whether it is a wrapper for the application `stem`, or a file for the regions of one. */
static bool belongs_to_wrapper(struct arena *arena, const char *path, const char *stem) {
  static const char *const wrappers[] = {".weft.c", ".weft.cc"};
  static const char *const regions[] = {REGIONS_SUFFIX ".weft.h", REGIONS_SUFFIX ".weft.c",
                                        REGIONS_SUFFIX ".weft.cu"};
  const char *name = base_name(path);
  const char *dot = starts_with(name, stem) && name[strlen(stem)] == '.'
                        ? strchr(name + strlen(stem) + 1, '.')
                        : NULL;
  const struct file *file = dot && IS_AMONG(dot, wrappers) ? read_file(arena, path) : NULL;
  return file ? starts_with(file->bytes, WRAPPER_BANNER) : dot && IS_AMONG(dot, regions);
}

static void plan_wanted(struct rewrite_plan *plan, struct strings *wanted, const char *path,
                        const char *contents) {
  plan_generated(plan, path, contents);
  APPEND(plan->diagnostics->arena, wanted, base_name(path));
}

static void plan_dol_file(struct rewrite_plan *plan, struct strings *wanted, const char *folder,
                          const struct dol_file *file) {
  struct arena *arena = plan->diagnostics->arena;
  plan_wanted(plan, wanted, file->file->path, file->file->bytes);
  if (!file->rewrite)
    return;
  const char *stem = format(arena, "%s%s", folder, file->rewrite->stem);
  plan_wanted(plan, wanted, format(arena, "%s.weft.h", stem), file->rewrite->header);
  plan_wanted(plan, wanted, format(arena, "%s.weft.c", stem), file->rewrite->code);
  plan_wanted(plan, wanted, format(arena, "%s.weft.cu", stem), file->rewrite->device_code);
}

/* The files of kinds and regions that have gone are removed. */
static void plan_dol(struct rewrite_plan *plan, const struct translation *translation,
                     const char *folder) {
  struct arena *arena = plan->diagnostics->arena;
  const struct dol_files files = make_dol_files(plan->diagnostics, translation, folder, false);
  struct strings wanted = {0};
  EACH (file, files)
    plan_dol_file(plan, &wanted, folder, file);
  if (!files.count)
    plan_generated(plan, format(arena, "%s%s.weft.c", folder, translation->stem), NULL);
  struct strings names = {0};
  list_folder(arena, *folder ? folder : ".", &names); /* which need not exist yet */
  EACH (name, names) {
    const char *path = format(arena, "%s%s", folder, *name);
    if (!has_string(&wanted, *name) && belongs_to_wrapper(arena, path, translation->stem))
      plan_generated(plan, path, NULL);
  }
}

void plan_rewrite(struct rewrite_plan *plan, const struct file *stored,
                  const struct translation *translation) {
  struct arena *arena = plan->diagnostics->arena;
  const char *folder = plan->folder ? plan->folder : folder_of(arena, stored->path);
  const char *path = format(arena, "%s%s", folder, base_name(stored->path));
  const char *header = format(arena, "%s%s.weft.h", folder, translation->stem);
  const char *code = format(arena, "%s%s.weft.c", folder, translation->stem);
  const char *device_code = format(arena, "%s%s.weft.cu", folder, translation->stem);
  if (!claim_stem(plan, header, stored->path))
    return;
  if (is_dol_path(stored->path)) {
    plan_dol(plan, translation, folder);
    return;
  }
  if (translation->insertions.count && !can_include(translation->stem)) {
    diagnose(plan->diagnostics, SEVERITY_ERROR, NOWHERE,
             "the name of %s cannot be written in an #include; rename the file",
             c_literal(arena, stored->path));
    return;
  }

  const struct file *after = splice_insertions(arena, translation->file, translation->insertions);
  const bool rewritten = translation->insertions.count > 0;
  plan_generated(plan, header, rewritten ? translation->header : NULL);
  plan_generated(plan, code, rewritten ? translation->code : NULL);
  plan_generated(plan, device_code, rewritten ? translation->device_code : NULL);
  if (plan->folder)
    plan_copy(plan, path, after);
  else
    add_change(plan, (struct change){path, stored, after, .generated = false});

  if (rewritten && !has_errors(plan->diagnostics) &&
      !is_reversible(arena, translation->file, after, path))
    diagnose(plan->diagnostics, SEVERITY_ERROR,
             (struct place){translation->file, translation->insertions.items[0].offset},
             "this rewrite could not be undone: the file uses a name like weft_f_1, or a region's "
             "braces balance only after preprocessing");
}
