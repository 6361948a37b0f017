#include "transforms/rewrite/dol.h"

#include "transforms/rewrite/files.h"
#include "transforms/rewrite/lines.h"
#include "transforms/rewrite/plan.h"
#include "transforms/rewrite/splice.h"

#include <string.h>

bool is_dol_path(const char *path) {
  const char *suffix = strrchr(path, '.');
  return suffix && !strcasecmp(suffix, ".xml");
}

/* Absolute, with a final slash. The folder and its parents need not exist yet. */
static const char *real_folder(struct arena *arena, const char *folder) {
  const char *real = real_path(arena, *folder == '/' ? "/" : ".");
  char *rest = format(arena, "%s", folder);
  for (const char *name; (name = strsep(&rest, "/"));) {
    const char *next = format(arena, "%s/%s", equal(real, "/") ? "" : real, name);
    if (equal(name, ".."))
      real = real_path(arena, folder_of(arena, real));
    else if (*name && !equal(name, "."))
      real = real_path(arena, next);
    if (strlen(real) > 1 && ends_with(real, "/"))
      real = arena_string(arena, real, strlen(real) - 1);
  }
  return ends_with(real, "/") ? real : format(arena, "%s/", real);
}

/* Relative, so that a project can be moved with its generated files. */
static const char *way_between(struct arena *arena, const char *from, const char *to) {
  from = real_folder(arena, from), to = real_folder(arena, to);
  size_t shared = 0;
  for (size_t index = 0; from[index] && from[index] == to[index]; index++)
    shared = from[index] == '/' ? index + 1 : shared;
  struct text way = {.arena = arena};
  for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
    text_print(&way, "../");
  text_print(&way, "%s", to + shared);
  return text_string(&way);
}

/* The quoted name, if the line includes a header that it finds beside the source. */
static const char *include_of_neighbour(struct arena *arena, const struct file *source,
                                        const struct file *copy, const struct line *line) {
  const char *operand = directive_operand(line, "include");
  if (!operand || *operand != '"' || operand[1] == '/')
    return NULL;
  const char *name = arena_string(arena, operand + 1, strcspn(operand + 1, "\""));
  if (ends_with(name, ".weft.h") ||
      !read_file(arena, path_from(arena, folder_of(arena, source->path), name)))
    return NULL;
  return memmem(copy->bytes + line->start, line->end - line->start, operand, strlen(name) + 1);
}

/* The source with its guards, for a file from which `path` leads to the original. */
static const char *guarded_copy(struct arena *arena, const struct translation *rewrite,
                                const char *path, bool is_out_of_sight) {
  struct file named = *rewrite->file;
  named.path = is_out_of_sight ? named.path : path;
  const struct file *copy = splice_for_compiler(arena, &named, rewrite->insertions);
  const struct lines lines = scan_lines(arena, copy);
  struct text text = {.arena = arena};
  const char *rest = copy->bytes + text_start(copy);
  EACH (line, lines) {
    const char *quote = include_of_neighbour(arena, rewrite->file, copy, line);
    if (!quote)
      continue;
    text_print(&text, "%.*s%s", (int)(quote + 1 - rest), rest, folder_of(arena, path));
    rest = quote + 1;
  }
  text_print(&text, "%s", rest);
  return text_string(&text);
}

static const struct file *file_in(struct arena *arena, const char *folder, const char *name,
                                  const char *text) {
  return make_file(arena, format(arena, "%s%s", folder, name), text, strlen(text));
}

/* It includes the source, unless that needs guards, or has old ones that must go. */
static struct dol_file make_wrapper(struct arena *arena, const struct wrapper *wrapper,
                                    const char *folder, const char *way, bool is_out_of_sight) {
  const struct translation *rewrite = wrapper->rewrite;
  const char *path = path_from(arena, way, wrapper->source);
  const char *source = rewrite->insertions.count || rewrite->file->hidden_lines.count
                           ? guarded_copy(arena, rewrite, path, is_out_of_sight)
                           : format(arena, "#include \"%s\"", path);
  const char *text = format(arena, "%s\n%s\n\n%s", WRAPPER_BANNER, source, wrapper->code);
  return (struct dol_file){file_in(arena, folder, wrapper->name, text),
                           rewrite->insertions.count ? rewrite : NULL};
}

struct dol_files make_dol_files(struct diagnostics *diagnostics,
                                const struct translation *translation, const char *folder,
                                bool is_out_of_sight) {
  struct arena *arena = diagnostics->arena;
  const char *way = way_between(arena, folder, folder_of(arena, translation->file->path));
  struct dol_files files = {0};
  if (!can_include(way))
    diagnose(diagnostics, SEVERITY_ERROR, (struct place){0},
             "the folder %s cannot be written in an #include; rename it", c_literal(arena, way));
  if (!can_include(way) || !translation->code)
    return files;
  const char *name = format(arena, "%s.weft.c", translation->stem);
  APPEND(arena, &files, (struct dol_file){file_in(arena, folder, name, translation->code), NULL});
  EACH (wrapper, translation->wrappers) {
    const struct dol_file file = make_wrapper(arena, wrapper, folder, way, is_out_of_sight);
    if (file.rewrite && !can_include(file.rewrite->stem))
      diagnose(diagnostics, SEVERITY_ERROR, (struct place){0},
               "the name of %s cannot be written in an #include; rename the file",
               c_literal(arena, translation->file->path));
    APPEND(arena, &files, file);
  }
  return files;
}
