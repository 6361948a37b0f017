#include "analyzer/source/configuration.h"

#include "analyzer/effects/library.h"
#include "analyzer/source/hiding.h"
#include "analyzer/source/probe.h"
#include "analyzer/source/sensitivity.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { PLAIN_WORD_LIMIT = 256 }; /* different words that one macro leads to */

/* Names whose meaning a system header makes depend on a macro. */
static const struct {
  const char *prefix, *macro;
} SWITCHES[] = {{"assert", "NDEBUG"}, {"freia_common_check_", "FREIA_ASSUME_CORRECT_CODE"}};

/* The compiler's own numbers, which code may compute with. */
static const char *const VERSIONS[] = {"__GNUC__",        "__GNUC_MINOR__",  "__GNUC_PATCHLEVEL__",
                                       "__clang_major__", "__clang_minor__", "__STDC_VERSION__",
                                       "__STDC_HOSTED__"};

/* Macros that have no definition, or that are keywords to some compilers. */
static const char *const BUILT_IN_MACROS[] = {
    "__LINE__", "__FILE__",      "__FILE_NAME__",     "__BASE_FILE__", "__COUNTER__", "__DATE__",
    "__TIME__", "__TIMESTAMP__", "__INCLUDE_LEVEL__", "bool",          "true",        "false"};

/* Builds redefine these, as in -Dstatic= for a unit test. */
static const char *const KEYWORDS[] = {"static", "volatile", "char",     "short", "int",
                                       "long",   "signed",   "unsigned", "float", "double"};

struct survey {
  struct arena *arena;
  const struct source *source;
  struct map asked, names;
  struct strings imports;
  struct reached spelt; /* the words in the macros that are spelt */
  struct questions questions;
  const char *left_switch; /* the macro of one that is not asked about, or "" */
};

static void ask(struct survey *survey, struct question question) {
  void **slot = map_name_slot(survey->arena, &survey->asked,
                              format(survey->arena, "%d%s", question.kind, question.text));
  if (!*slot)
    APPEND(survey->arena, &survey->questions, question);
  *slot = survey;
}

/* The compiler's own macros differ from one compiler to the next, often to no effect. */
static bool is_reserved(const char *name) {
  return name[0] == '_' && (name[1] == '_' || isupper((unsigned char)name[1]));
}

static const char *use_of(struct arena *arena, const struct macro *macro) {
  struct text arguments = {.arena = arena};
  for (int index = 0; index < macro->parameter_count; index++)
    text_join(&arguments, ", ", "weft_%d", index + 1);
  return macro->parameter_count < 0 ? macro->name
                                    : format(arena, "%s(%s)", macro->name, text_string(&arguments));
}

static bool is_balanced(const struct macro *macro) {
  int depth = 0;
  EACH (word, macro->body)
    if (depth >= 0)
      depth += equal(*word, "(") - equal(*word, ")");
  return depth == 0;
}

/* Whether an expansion can stand in a string at all. Beyond that, a plain one has no strings or
 * pasting, and no macro in it that changes along the file. */
static bool can_spell(const struct survey *survey, const struct macro *macro, bool only_plain) {
  struct arena scratch = {0};
  struct reached reached = {.arena = &scratch, .limit = PLAIN_WORD_LIMIT};
  reach_word(survey->source, &reached, macro->name);
  bool can = !only_plain || reached.words.count < PLAIN_WORD_LIMIT;
  EACH (word, reached.words) {
    const struct macro *inner = map_find_name(&survey->source->macros, *word);
    can &= is_users(inner) ? is_balanced(inner) && !(only_plain && inner->is_redefined)
                           : !equal(*word, "_Pragma") && !starts_with(*word, "__has_") &&
                                 !(only_plain && strpbrk(*word, "#\""));
  }
  arena_free(&scratch);
  return can;
}

static void ask_for_spelling(struct survey *survey, const struct macro *macro) {
  reach_word(survey->source, &survey->spelt, macro->name);
  ask(survey, (struct question){.needs = format(survey->arena, "defined(%s)", macro->name),
                                .text = use_of(survey->arena, macro),
                                .kind = QUESTION_SPELLING});
}

/* What is not yet a macro at the place may become one from others, so those count too. */
static void ask_about_name(struct survey *survey, const char *name) {
  const struct macro *macro = map_find_name(&survey->source->macros, name);
  void **slot = map_name_slot(survey->arena, &survey->names, name);
  if (*slot || equal(name, "defined") || (!is_users(macro) && (macro || is_reserved(name))))
    return;
  *slot = survey;
  ask(survey, (struct question){.needs = "1", .text = format(survey->arena, "defined(%s)", name)});
  if (!macro)
    return;
  if (can_spell(survey, macro, false))
    ask_for_spelling(survey, macro);
  EACH (word, macro->body)
    if (macro->parameter_count < 0 && (isalpha((unsigned char)**word) || **word == '_') &&
        !strpbrk(*word, "\"'"))
      ask_about_name(survey, *word);
}

static void ask_about_condition(struct survey *survey, const struct directive *directive) {
  struct text text = {.arena = survey->arena}, needs = {.arena = survey->arena};
  text_print(&needs, "1");
  for (size_t index = 0; index < directive->words.count; index++) {
    const struct token *word = &directive->words.items[index];
    text_join(&text, index && word[-1].end == word->begin ? "" : " ", "%s", word->spelling);
    if (word->is_name)
      ask_about_name(survey, word->spelling);
    if (word->is_name && !equal(word->spelling, "defined") && index + 1 < directive->words.count &&
        equal(word[1].spelling, "(")) {
      const char *is_defined = format(survey->arena, "defined(%s)", word->spelling);
      ask(survey, (struct question){.needs = "1", .text = is_defined});
      text_print(&needs, " && %s", is_defined);
    }
  }
  const char *condition = text_string(&text);
  if (ends_with(directive->name, "def"))
    condition = format(survey->arena, "defined(%s)", directive->words.items[0].spelling);
  if (!isdigit((unsigned char)*condition) || directive->words.count > 1)
    ask(survey, (struct question){.needs = text_string(&needs), .text = condition});
}

static void survey_conditionals(struct survey *survey, const struct user_file *file) {
  int unread_depth = 0; /* of groups that lie wholly in skipped text */
  EACH (directive, file->directives) {
    const bool opens = opens_group(directive);
    unread_depth += opens && (unread_depth || directive->is_skipped);
    const bool tests = (opens || starts_with(directive->name, "elif")) && directive->words.count;
    if (tests && !unread_depth && !is_include_guard(file, directive))
      ask_about_condition(survey, directive);
    unread_depth -= unread_depth && equal(directive->name, "endif");
  }
}

static void survey_names(struct survey *survey, const struct user_file *file) {
  EACH (token, file->tokens) {
    if (!token->is_name)
      continue;
    const struct macro *macro = map_find_name(&survey->source->macros, token->spelling);
    if (macro && macro->from_flags)
      ask_about_name(survey, token->spelling);
    for (size_t index = 0; index < COUNT(SWITCHES); index++)
      if (starts_with(token->spelling, SWITCHES[index].prefix) &&
          !equal(SWITCHES[index].macro, survey->left_switch))
        ask_about_name(survey, SWITCHES[index].macro);
  }
}

/* Whether pasting could make the name, from a word that the code has. */
static bool may_be_pasted(const struct reached *used, const char *name) {
  const size_t length = strlen(name);
  for (size_t cut = 1; cut < length && has_reached(used, "##"); cut++)
    if (map_find(&used->seen, name, cut) || map_find(&used->seen, name + cut, length - cut))
      return true;
  return false;
}

static bool uses_wide_characters(const struct reached *used) {
  EACH (word, used->words)
    if (starts_with(*word, "L'") || starts_with(*word, "L\"") || equal(*word, "wchar_t") ||
        starts_with(*word, "WCHAR_"))
      return true;
  return false;
}

/* Another -I, or another run of a configure script, gives a header's macros other values. */
static void survey_used_macros(struct survey *survey) {
  const struct source *source = survey->source;
  struct reached used = {.arena = survey->arena};
  EACH (file, source->files)
    EACH (token, (*file)->tokens)
      if (token->role == TOKEN_CODE)
        reach_word(source, &used, token->spelling);
  EACH (word, source->clause_words)
    reach_word(source, &used, *word);
  EACH (name, source->users_macros) {
    const struct macro *macro = map_find_name(&source->macros, *name);
    if (!has_reached(&used, *name) && !may_be_pasted(&used, *name))
      continue;
    if (macro->from_flags)
      ask_about_name(survey, *name);
    else if (macro->from_header && can_spell(survey, macro, true))
      ask_for_spelling(survey, macro);
  }
  for (size_t index = 0; index < COUNT(VERSIONS); index++)
    if (has_reached(&used, VERSIONS[index]) && map_find_name(&source->macros, VERSIONS[index]))
      ask_for_spelling(survey, map_find_name(&source->macros, VERSIONS[index]));
  if (has_reached(&used, "CHAR_MIN") || has_reached(&used, "CHAR_MAX"))
    ask(survey, (struct question){.needs = "1", .text = "defined(__CHAR_UNSIGNED__)"});
  if (uses_wide_characters(&used))
    ask(survey, (struct question){.needs = "1", .text = "__SIZEOF_WCHAR_T__ == 2"});
}

static void survey_facts(struct survey *survey, bool follows_headers) {
  EACH (fact, survey->source->facts)
    if (follows_headers || !fact->needs_headers)
      ask(survey, (struct question){"1", fact->expression, QUESTION_VALUE, fact->subject});
}

/* Under other flags a function of the system's may be a macro, as printf is when fortified. */
static bool is_systems(const struct source *source, const char *word) {
  const struct macro *macro = map_find_name(&source->macros, word);
  if (macro)
    return !is_users(macro) && !IS_AMONG(word, VERSIONS);
  return IS_AMONG(word, BUILT_IN_MACROS) || map_find_name(&source->system_functions, word);
}

static struct strings suspended_macros(const struct survey *survey) {
  struct strings names = {0};
  EACH (word, survey->spelt.words)
    if (is_systems(survey->source, *word))
      APPEND(survey->arena, &names, *word);
  return names;
}

/* Generated code has its own call of these. Other functions of the system's may become macros. */
static bool is_computed_by_weft(const struct function *function) {
  return function->is_from_system &&
         (find_math_function(function->name) || ends_with(function->name, "abs"));
}

static bool note_import(const struct expression *expression, void *context) {
  struct survey *survey = context;
  if (imported_name(expression))
    add_string(survey->arena, &survey->imports, imported_name(expression));
  else if (expression->kind == EXPRESSION_FUNCTION && is_computed_by_weft(expression->function))
    add_string(survey->arena, &survey->imports, expression->function->name);
  return false;
}

/* A macro that renames what the unit itself defines and uses changes nothing. One that renames
 * what the linker matches up, or a keyword, does. */
static void survey_renaming(struct survey *survey, const struct unit *unit, bool from_abroad) {
  struct strings *names = &survey->imports;
  any_in_unit(unit, note_import, survey);
  EACH (function, unit->functions)
    if (from_abroad && !(*function)->is_static && !equal((*function)->name, "main"))
      add_string(survey->arena, names, (*function)->name);
  sort_strings(names);
  for (size_t index = 0; index < COUNT(KEYWORDS); index++)
    APPEND(survey->arena, names, KEYWORDS[index]);
  struct text text = {.arena = survey->arena};
  EACH (name, *names)
    if (map_find_name(&survey->source->macros, *name))
      ask_about_name(survey, *name);
    else
      text_flow(&text, " || ", " \\\n    ", format(survey->arena, "defined(%s)", *name));
  ask(survey, (struct question){.needs = "1",
                                .text = text_string(&text),
                                .subject = "a macro renames a function, a variable or a keyword"});
}

static bool is_plain_char(const struct expression *expression, void *unused) {
  (void)unused;
  return expression->type->is_plain_char;
}

static const struct directive *survey_hiding(struct survey *survey, struct place place) {
  struct strings witnesses = {0};
  const struct directive *change =
      find_hiding_change(survey->arena, survey->source, place, &witnesses);
  EACH (name, witnesses)
    ask_about_name(survey, *name);
  return change ? change : find_hiding_undef(survey->source, place, &survey->names);
}

static bool has_word(const struct source *source, const char *word) {
  EACH (file, source->files)
    EACH (token, (*file)->tokens)
      if (token->is_name && strstr(token->spelling, word))
        return true;
  return false;
}

static bool can_leave_assertions(const struct unit *unit) {
  return !map_find_name(&unit->source->macros, "NDEBUG") && !has_word(unit->source, "NDEBUG") &&
         has_only_inert_assertions(unit);
}

static void record_answers(const struct survey *survey, const char **answers,
                           struct configuration *configuration) {
  struct text all = {.arena = survey->arena};
  for (size_t index = 0; index < survey->questions.count; index++) {
    const struct question question = survey->questions.items[index];
    if (!answers[index])
      continue;
    text_print(&all, "%s=%s\n", question.text, answers[index]);
    if (question.kind == QUESTION_VALUE)
      APPEND(survey->arena, &configuration->constants,
             (struct constant){question.text, question.subject, strtol(answers[index], NULL, 10)});
    else if (question.kind == QUESTION_SPELLING)
      APPEND(survey->arena, &configuration->spellings,
             (struct spelling){question.text, answers[index]});
    else
      APPEND(survey->arena, &configuration->conditions,
             (struct condition){question.text, equal(answers[index], "1"),
                                question.subject ? question.subject : question.text});
  }
  EACH (file, survey->source->files)
    text_append(&all, (*file)->file->bytes, (*file)->file->size);
  configuration->fingerprint = fingerprint(all.bytes, all.length);
}

struct configuration find_configuration(struct arena *arena, const struct unit *unit, size_t offset,
                                        struct reliance reliance) {
  struct configuration configuration = {
      .leaves_assertions = !reliance.on_assertions && can_leave_assertions(unit),
      .leaves_fast_math = !map_find_name(&unit->source->macros, "__FAST_MATH__"),
      .place = {unit->file, offset}};
  struct survey survey = {.arena = arena,
                          .source = unit->source,
                          .spelt.arena = arena,
                          .left_switch = configuration.leaves_assertions ? "NDEBUG" : ""};
  ask(&survey, (struct question){.needs = "1", .text = "defined(__cplusplus)"});
  if (reliance.on_plain_char || (reliance.from_abroad && any_in_unit(unit, is_plain_char, NULL)))
    ask(&survey, (struct question){.needs = "1", .text = "defined(__CHAR_UNSIGNED__)"});
  survey_renaming(&survey, unit, reliance.from_abroad);
  EACH (file, unit->source->files) {
    survey_conditionals(&survey, *file);
    survey_names(&survey, *file);
  }
  survey_used_macros(&survey);
  survey_facts(&survey, offset != text_start(unit->file));
  const struct directive *hiding = survey_hiding(&survey, configuration.place);
  configuration.suspended = suspended_macros(&survey);
  const struct probe probe = {arena, unit->source, survey.questions, configuration.suspended};
  const char **answers = hiding ? NULL : find_answers(&probe, configuration.place);
  if (map_find_name(&unit->source->macros, "weft_header_included")) {
    configuration.reason = "the file includes another that is rewritten";
  } else if (has_word(unit->source, "scalar_storage_order")) {
    configuration.reason = "Weft's parser does not know gcc's scalar_storage_order";
  } else if (hiding) {
    configuration.place = hiding->place;
    configuration.reason = "this hides how a conditional came out, which a guard must test";
  } else if (!answers) {
    configuration.reason = "the file's conditionals cannot be tested again here";
  } else {
    record_answers(&survey, answers, &configuration);
  }
  return configuration;
}
