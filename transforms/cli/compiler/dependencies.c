/* The file is one rule, `TARGETS: PREREQUISITES`, and after -MP an empty rule for each
 * prerequisite but the first. Names are handled as make spells them, escapes and all. */
#include "transforms/cli/compiler/dependencies.h"

#include "transforms/rewrite/files.h"

#include <string.h>

struct rule {
  const char *targets;
  struct strings prerequisites;
  bool has_empty_rules;
};

static const char *spell_for_make(struct arena *arena, const char *path) {
  struct text spelling = {.arena = arena};
  for (const char *at = path; *at; at++) {
    if (strchr(" \t#$", *at))
      text_append(&spelling, *at == '$' ? "$" : "\\", 1);
    text_append(&spelling, at, 1);
  }
  return text_string(&spelling);
}

/* Compilers leave this out of the names that they list. */
static const char *without_dot(const char *path) {
  while (starts_with(path, "./"))
    path += 1 + strspn(path + 1, "/");
  return path;
}

static const char *skip_separators(const char *at) {
  while (*at == ' ' || starts_with(at, "\\\n"))
    at += *at == ' ' ? 1 : 2;
  return at;
}

static const char *end_of_name(const char *at) {
  while (*at && *at != ' ' && *at != '\n')
    at += starts_with(at, "\\ ") ? 2 : 1;
  return at;
}

static struct rule read_rule(struct arena *arena, const char *text, const char *colon) {
  struct rule rule = {.targets = arena_string(arena, text, (size_t)(colon - text))};
  const char *at = skip_separators(colon + 1);
  while (*at && *at != '\n') {
    const char *end = end_of_name(at);
    APPEND(arena, &rule.prerequisites, arena_string(arena, at, (size_t)(end - at)));
    at = skip_separators(end);
  }
  rule.has_empty_rules = strchr(at, ':');
  return rule;
}

static struct strings true_prerequisites(struct arena *arena, struct strings listed,
                                         const struct rule_repair *repair) {
  const char *temporary = spell_for_make(arena, repair->alias.temporary);
  const char *original = without_dot(spell_for_make(arena, repair->alias.original));
  const char *header = spell_for_make(arena, repair->header);
  struct strings names = {0};
  EACH (name, listed) {
    if (!starts_with(*name, temporary))
      APPEND(arena, &names, *name);
    else if (!equal(*name, header))
      APPEND(arena, &names, format(arena, "%s%s", original, *name + strlen(temporary)));
  }
  EACH (path, repair->extra) {
    const char *name = without_dot(spell_for_make(arena, *path));
    if (!has_string(&names, name))
      APPEND(arena, &names, name);
  }
  return names;
}

static const struct file *print_rule(struct arena *arena, const char *path, struct rule rule) {
  struct text text = {.arena = arena};
  text_print(&text, "%s:", rule.targets);
  EACH (name, rule.prerequisites)
    text_print(&text, name == rule.prerequisites.items ? " %s" : " \\\n %s", *name);
  text_print(&text, "\n");
  for (size_t index = 1; rule.has_empty_rules && index < rule.prerequisites.count; index++)
    text_print(&text, "%s:\n", rule.prerequisites.items[index]);
  return make_file(arena, path, text_string(&text), text.length);
}

bool repair_rule(struct diagnostics *diagnostics, const char *path,
                 const struct rule_repair *repair) {
  struct arena *arena = diagnostics->arena;
  const struct file *file = read_file(arena, path);
  const char *colon = file ? strstr(file->bytes, ": ") : NULL;
  if (!colon || !strstr(colon, spell_for_make(arena, repair->alias.temporary)))
    return true;
  struct rule rule = read_rule(arena, file->bytes, colon);
  rule.prerequisites = true_prerequisites(arena, rule.prerequisites, repair);
  return write_file(print_rule(arena, path, rule), "w") || file_error(diagnostics, "write", path);
}
