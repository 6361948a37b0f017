#include "transforms/cli/compiler/dol.h"

#include "transforms/cli/compiler/words.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/report/explain/leftovers.h"
#include "transforms/rewrite/dol.h"
#include "transforms/rewrite/files.h"

/* The position of the next XML operand, or the number of words. */
static size_t find_operand(const struct strings *words, size_t position) {
  for (; position < words->count; position += 1 + takes_next_word(words->items[position]))
    if (*words->items[position] != '-' && is_dol_path(words->items[position]))
      return position;
  return words->count;
}

/* The command's other sources come along, since the processes may call them. */
static const struct translation *translate_operand(const struct build *build, const char *path,
                                                   struct strings flags) {
  struct invocation *invocation = build->invocation;
  const struct file *stored = read_input(invocation, path);
  struct inputs inputs = {0};
  struct request request;
  if (!stored || !add_input(invocation, &inputs, stored, flags) ||
      !make_request(invocation, available_cores(), &request))
    return NULL;
  EACH (position, build->arguments.sources) {
    const struct file *other =
        read_file(invocation->arena, build->arguments.words.items[*position]);
    if (other && !is_generated(other) && !CONTAINS(build->arguments.cpp_sources, *position))
      add_input(invocation, &inputs, other, flags);
  }
  request.is_out_of_sight = true;
  translate(invocation->arena, &inputs.translations, &request);
  EACH (diagnostic, inputs.translations.items->diagnostics)
    report(invocation, *diagnostic);
  explain_share(&invocation->diagnostics,
                &(struct translations){inputs.translations.items, .count = 1});
  return has_errors(&invocation->diagnostics) ? NULL : inputs.translations.items;
}

/* An edit to any source may change the tables, or a helper that a region holds. */
static const struct translation *stand_in(struct arena *arena, const struct dol_file *file,
                                          const struct translation *application) {
  struct translation *result = NEW(arena, struct translation, .file = file->file,
                                   .stem = without_suffix(arena, base_name(file->file->path)));
  ADD_WORDS(arena, &result->dependencies, application->file->path);
  add_words(arena, &result->dependencies, application->dependencies.items,
            application->dependencies.count);
  if (file->rewrite) {
    result->stem = file->rewrite->stem;
    result->header = file->rewrite->header;
    result->code = file->rewrite->code;
    result->device_code = file->rewrite->device_code;
  }
  return result;
}

static void replace_operand(struct build *build, size_t position,
                            const struct translation *application) {
  struct arena *arena = build->invocation->arena;
  const struct strings given = build->arguments.words;
  const struct dol_files files = make_dol_files(&build->invocation->diagnostics, application,
                                                folder_of(arena, application->file->path), true);
  struct strings words = {0};
  add_words(arena, &words, given.items, position);
  bool has_cpp = false;
  EACH (file, files) {
    APPEND(arena, &build->replacements,
           (struct replacement){words.count, stand_in(arena, file, application)});
    APPEND(arena, &words, file->file->path);
    has_cpp |= ends_with(file->file->path, ".cc");
  }
  build->has_pragmas |= application->has_pragmas;
  add_words(arena, &words, given.items + position + 1, given.count - position - 1);
  /* DOL links with the C++ compiler, so its users never name these. */
  if (!(build->arguments.traits & (MAKES_OBJECTS | MAKES_NO_OBJECT)))
    add_words(arena, &words, (const char *[]){"-lm", "-lstdc++"}, 1 + has_cpp);
  build->arguments = read_arguments(arena, "", words);
}

bool expand_dol_operand(struct build *build, struct strings flags) {
  const struct strings *words = &build->arguments.words;
  const size_t position = find_operand(words, 0);
  if (position == words->count)
    return true;
  if (find_operand(words, position + 1) < words->count)
    return reject(build->invocation, "a program has one DOL network, so name one XML file");
  if (build->arguments.output && same_file(build->arguments.output, words->items[position]))
    return reject(build->invocation, "the output would overwrite %s", words->items[position]);
  if (build->arguments.output && build->arguments.traits & MAKES_OBJECTS)
    return reject(build->invocation,
                  "a DOL application makes several objects, so leave out -c or -o");
  const struct translation *application = translate_operand(build, words->items[position], flags);
  if (application)
    replace_operand(build, position, application);
  return !has_errors(&build->invocation->diagnostics);
}
