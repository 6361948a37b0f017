#include "transforms/cli/compiler/arguments.h"

#include "analyzer/base/text.h"
#include "analyzer/source/parse.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/rewrite/files.h"

#include <string.h>
#include <unistd.h>

/* The inputs that go through the preprocessor. Headers yield nothing to link. */
static const struct language {
  const char *suffix, *name;
} languages[] = {
    {".c", "c"},
    {".h", "c-header"},
    {".S", "assembler-with-cpp"},
    {".sx", "assembler-with-cpp"},
    {".cc", "c++"},
    {".cpp", "c++"},
    {".cxx", "c++"},
    {".c++", "c++"},
    {".C", "c++"},
    {".hh", "c++-header"},
    {".hpp", "c++-header"},
    {".m", "objective-c"},
};

bool takes_next_word(const char *word) {
  const struct flag *flag = find_flag(word);
  return flag && (flag->shape == FLAG_SEPARATE || flag->shape == FLAG_VALUE) &&
         equal(word, flag->name);
}

/* `forced` is the value of the last -x. */
static const struct language *language_of(const char *path, const char *forced) {
  if (equal(path, "-") && equal(forced, "none"))
    forced = "c";
  for (const struct language *language = languages; language < languages + COUNT(languages);
       language++)
    if (equal(forced, "none") ? ends_with(path, language->suffix) : equal(forced, language->name))
      return language;
  return NULL;
}

bool is_cpp_source(const char *path, const char *language) {
  const struct language *found = language_of(path, language);
  return found && equal(found->name, "c++") && !equal(path, "-");
}

struct strings in_language(struct arena *arena, struct strings flags, bool is_cpp) {
  struct strings all = {0};
  add_words(arena, &all, flags.items, flags.count);
  if (is_cpp)
    ADD_WORDS(arena, &all, CPP_FLAG);
  return all;
}

static void add_operand(struct arena *arena, struct arguments *arguments, size_t index) {
  const char *path = arguments->words.items[index];
  const struct language *language = language_of(path, arguments->language);
  const bool is_cpp = is_cpp_source(path, arguments->language);
  const bool is_unread_response_file = *path == '@';
  arguments->preprocesses |= language || is_unread_response_file;
  arguments->has_link_input |= !language || !ends_with(language->name, "-header");
  const bool is_c = language && equal(language->name, "c");
  if (is_c && equal(path, "-"))
    arguments->has_standard_input = true;
  else if (is_c || is_cpp)
    APPEND(arena, &arguments->sources, index);
  else if (ends_with(path, ".weft.cu"))
    APPEND(arena, &arguments->device_files, index);
  else
    arguments->has_other_operand = true;
  if (is_cpp)
    APPEND(arena, &arguments->cpp_sources, index);
}

static void add_parser_flag(struct arena *arena, struct arguments *arguments,
                            const struct flag *flag, const char *const *words, size_t count) {
  const char *value = count == 2 ? words[1] : words[0] + strlen(flag->name);
  const char *path = path_from(arena, arguments->folder, value);
  if (!(flag->traits & NAMES_FOLDER) && !(flag->traits & NAMES_HEADER && access(path, F_OK) == 0))
    add_words(arena, &arguments->for_parser, words, count);
  else if (flag->shape == FLAG_PREFIX)
    ADD_WORDS(arena, &arguments->for_parser, format(arena, "%s%s", flag->name, path));
  else
    ADD_WORDS(arena, &arguments->for_parser, flag->name, path);
}

/* In -Wp,A,B the preprocessor's own -MD and -MMD take the name of the file. */
static void read_preprocessor_flags(struct arena *arena, struct arguments *arguments,
                                    const char *list) {
  char *rest = format(arena, "%s", list);
  for (const char *word; (word = strsep(&rest, ","));) {
    const struct flag *flag = find_flag(word);
    if (equal(word, "-MD") || equal(word, "-MMD") || equal(word, "-MF")) {
      arguments->dependency_file = strsep(&rest, ",");
      continue;
    }
    const char *value = takes_next_word(word) ? strsep(&rest, ",") : "";
    if (flag && flag->traits & FOR_PARSER && value)
      add_parser_flag(arena, arguments, flag, (const char *[]){word, value}, *value ? 2 : 1);
  }
}

/* The flag is spelt in `count` words. */
static void add_flag(struct arena *arena, struct arguments *arguments, const struct flag *flag,
                     const char *const *words, size_t count) {
  const char *value = count == 2 ? words[1] : words[0] + strlen(flag->name);
  arguments->traits |= flag->traits;
  if (flag->traits & FOR_PARSER)
    add_parser_flag(arena, arguments, flag, words, count);
  if (flag->traits & FOR_GENERATED)
    add_words(arena, &arguments->for_generated, words, count);
  if (flag->traits & FOR_DEVICE_FILE)
    add_words(arena, &arguments->for_device_file, words, count);
  if (flag->traits & FOR_JOIN)
    add_words(arena, &arguments->for_join, words, count);
  if (flag->traits & NAMES_OUTPUT)
    arguments->output = value;
  if (flag->traits & NAMES_DEPENDENCY_FILE)
    arguments->dependency_file = value;
  if (flag->traits & NAMES_LANGUAGE)
    arguments->language = value;
  if (flag->traits & NAMES_LIBRARY)
    arguments->has_link_input = true;
  if (flag->traits & LISTS_PREPROCESSOR_FLAGS)
    read_preprocessor_flags(arena, arguments, value);
}

/* Other spellings of short flags. Those with a value may have it after `=`, or in the next word. */
static const struct {
  const char *name, *short_name;
} synonyms[] = {
    {"--compile", "-c"},           {"--assemble", "-S"},           {"--preprocess", "-E"},
    {"--dependencies", "-M"},      {"--user-dependencies", "-MM"}, {"--static", "-static"},
    {"--language", "-x"},          {"--define-macro", "-D"},       {"--undefine-macro", "-U"},
    {"--include-directory", "-I"}, {"--include", "-include"},      {"--imacros", "-imacros"}};

static void add_short_form(struct arena *arena, struct strings *words, const char *word) {
  for (size_t index = 0; index < COUNT(synonyms); index++) {
    const char *rest =
        starts_with(word, synonyms[index].name) ? word + strlen(synonyms[index].name) : "-";
    if (*rest && *rest != '=')
      continue;
    APPEND(arena, words, synonyms[index].short_name);
    if (*rest)
      APPEND(arena, words, rest + 1);
    return;
  }
  APPEND(arena, words, word);
}

static struct strings in_short_forms(struct arena *arena, struct strings words) {
  struct strings shorter = {0};
  for (size_t index = 0; index < words.count; index++) {
    add_short_form(arena, &shorter, words.items[index]);
    if (takes_next_word(words.items[index]) && index + 1 < words.count)
      APPEND(arena, &shorter, words.items[++index]);
  }
  return shorter;
}

struct arguments read_arguments(struct arena *arena, const char *folder, struct strings words) {
  struct arguments arguments = {
      .folder = folder,
      .language = "none",
      .words = in_short_forms(arena, expand_response_files(arena, folder, words))};
  for (size_t index = 0, count; index < arguments.words.count; index += count) {
    const char *word = arguments.words.items[index];
    const struct flag *flag = find_flag(word);
    count = takes_next_word(word) ? 2 : 1;
    if (index + count > arguments.words.count)
      /* A value is missing. The compiler must see that, so nothing may be added after it. */
      return (struct arguments){.words = arguments.words,
                                .language = arguments.language,
                                .traits = MAKES_TEXT,
                                .for_parser = arguments.for_parser};
    if (flag)
      add_flag(arena, &arguments, flag, &arguments.words.items[index], count);
    else if (equal(word, "-Werror=declaration-after-statement"))
      APPEND(arena, &arguments.for_parser, "-Wdeclaration-after-statement");
    else if (*word != '-' || equal(word, "-"))
      add_operand(arena, &arguments, index);
  }
  return arguments;
}
