/* A misspelt macro would quietly give a space of equal points. */
#include "analyzer/base/suggestion.h"
#include "transforms/cli/explore/explorer.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/lines.h"

#include <ctype.h>

struct vocabulary {
  struct arena *arena;
  struct strings words;
  struct map known;
  struct map tested;      /* in a conditional */
  struct map definitions; /* each macro's place */
};

/* The next word or number, or NULL. */
static const char *next_word(struct arena *arena, const char **at) {
  while (**at && !isalnum((unsigned char)**at) && **at != '_')
    ++*at;
  const char *start = *at;
  while (isalnum((unsigned char)**at) || **at == '_')
    ++*at;
  return *at > start ? arena_string(arena, start, (size_t)(*at - start)) : NULL;
}

static void learn_line(struct vocabulary *vocabulary, const struct file *file,
                       const struct line *line) {
  struct arena *arena = vocabulary->arena;
  const char *at = line->code;
  const char *directive = directive_operand(line, "") ? next_word(arena, &at) : NULL;
  bool defines = directive && equal(directive, "define");
  const bool tests =
      line->continued ||
      (directive && (starts_with(directive, "if") || starts_with(directive, "elif")));
  for (const char *word; (word = next_word(arena, &at)); defines = false) {
    void **known = map_name_slot(arena, &vocabulary->known, word);
    if (!*known)
      APPEND(arena, &vocabulary->words, word);
    *known = vocabulary;
    if (tests)
      *map_name_slot(arena, &vocabulary->tested, word) = vocabulary;
    if (defines)
      *map_name_slot(arena, &vocabulary->definitions, word) =
          NEW(arena, struct place, file, line->start);
  }
}

static struct vocabulary learn_sources(struct arena *arena, struct strings sources) {
  struct vocabulary vocabulary = {.arena = arena};
  APPEND(arena, &vocabulary.words, "cores");
  APPEND(arena, &vocabulary.words, "mapping");
  EACH (path, sources) {
    const struct file *file = read_file(arena, format(arena, "%s", *path));
    const struct lines lines = file ? scan_lines(arena, file) : (struct lines){0};
    EACH (line, lines)
      learn_line(&vocabulary, file, line);
  }
  return vocabulary;
}

static void check_macro(struct invocation *invocation, const struct vocabulary *vocabulary,
                        const char *name) {
  const struct place *definition = map_find_name(&vocabulary->definitions, name);
  if (!map_find_name(&vocabulary->known, name)) {
    reject(invocation, "--vary %s: no source mentions that macro%s", name,
           hint_among(invocation->arena, name, &vocabulary->words));
  } else if (definition && !map_find_name(&vocabulary->tested, name)) {
    diagnose(&invocation->diagnostics, SEVERITY_ERROR, *definition,
             "--vary %s: this overrides the flag; put it under '#ifndef %s'", name, name);
  }
}

/* Other flags may give other numbers of namesakes, so only the stem must be there. */
static void check_fifo(struct invocation *invocation, const struct networks *networks,
                       const struct axis *axis) {
  struct arena *arena = invocation->arena;
  struct strings stems = {0};
  EACH (network, *networks) {
    if ((*network)->shape.subject)
      return;
    EACH (channel, (*network)->channels)
      add_string(arena, &stems, stem_of(arena, channel->name));
  }
  if (!equal(axis->subject, "*") && !has_string(&stems, stem_of(arena, axis->subject)))
    reject(invocation, "--vary %s: %s", axis->name,
           describe_unknown(arena, "FIFO", axis->subject, &stems));
}

bool check_varied_names(struct explorer *explorer, struct strings sources,
                        const struct networks *networks) {
  struct invocation *invocation = explorer->invocation;
  const struct vocabulary vocabulary = learn_sources(invocation->arena, sources);
  EACH (axis, explorer->search.space)
    if (axis->kind == AXIS_MACRO)
      check_macro(invocation, &vocabulary, axis->name);
    else if (axis->kind == AXIS_FIFO)
      check_fifo(invocation, networks, axis);
  return !has_errors(&invocation->diagnostics);
}
