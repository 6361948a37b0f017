#include "analyzer/source/configuration.h"

#include "analyzer/source/clang.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Names whose meaning a system header makes depend on a macro. */
static const struct {
  const char *prefix, *macro;
} SWITCHES[] = {{"assert", "NDEBUG"}, {"freia_common_check_", "FREIA_ASSUME_CORRECT_CODE"}};

/* Builds redefine these, as in -Dstatic= for a unit test. */
static const char *const KEYWORDS[] = {"static", "volatile", "char",     "short", "int",
                                       "long",   "signed",   "unsigned", "float", "double"};

/* A question for the preprocessor, which can be asked only where `needs` holds. */
struct question {
  const char *needs, *text;
  bool is_spelling;
  const char *subject; /* if the text is too long for a message */
};

struct survey {
  struct arena *arena;
  const struct source *source;
  struct map asked, names;
  struct strings imports;
  struct {
    LIST(struct question);
  } questions;
};

static void ask(struct survey *survey, struct question question) {
  void **slot = map_name_slot(survey->arena, &survey->asked,
                              format(survey->arena, "%d%s", question.is_spelling, question.text));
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

/* What is not yet a macro at the place may become one from others, so those count too. */
static void ask_about_name(struct survey *survey, const char *name) {
  const struct macro *macro = map_find_name(&survey->source->macros, name);
  const bool is_users = macro && (macro->from_user || macro->from_flags);
  void **slot = map_name_slot(survey->arena, &survey->names, name);
  if (*slot || equal(name, "defined") || (!is_users && (macro || is_reserved(name))))
    return;
  *slot = survey;
  const char *is_defined = format(survey->arena, "defined(%s)", name);
  ask(survey, (struct question){.needs = "1", .text = is_defined});
  if (!macro)
    return;
  ask(survey, (struct question){
                  .needs = is_defined, .text = use_of(survey->arena, macro), .is_spelling = true});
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

static bool names(const struct directive *directive, const char *kind, const char *name) {
  return equal(directive->name, kind) && directive->words.count &&
         equal(directive->words.items[0].spelling, name);
}

static bool is_include_guard(const struct user_file *file, const struct directive *directive) {
  return directive == file->directives.items && file->directives.count > 2 &&
         equal(directive->name, "ifndef") &&
         code_at(file, 0) > token_at(file, directive[1].place.offset) &&
         names(directive + 1, "define", directive->words.items[0].spelling) &&
         directive[1].words.count == 1;
}

static void survey_conditionals(struct survey *survey, const struct user_file *file) {
  int unread_depth = 0; /* of groups that lie wholly in skipped text */
  EACH (directive, file->directives) {
    const bool opens = starts_with(directive->name, "if");
    unread_depth += opens && (unread_depth || directive->is_skipped);
    const bool tests = (opens || starts_with(directive->name, "elif")) && directive->words.count;
    if (tests && !unread_depth &&
        (file == survey->source->files.items[0] || !is_include_guard(file, directive)))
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
      if (starts_with(token->spelling, SWITCHES[index].prefix))
        ask_about_name(survey, SWITCHES[index].macro);
  }
}

static bool note_import(const struct expression *expression, void *context) {
  struct survey *survey = context;
  if (imported_name(expression))
    add_string(survey->arena, &survey->imports, imported_name(expression));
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

/* An #undef hides how an earlier test of its name came out. It is harmless as `#ifdef X`,
 * `#undef X`, `#endif`, whose outcome leaves no trace. */
static const struct directive *find_hiding_undef(const struct survey *survey, struct place before) {
  EACH (each, survey->source->files) {
    const struct user_file *file = *each;
    EACH (directive, file->directives) {
      if (!equal(directive->name, "undef") || !directive->words.count ||
          before.offset == text_start(before.file) ||
          (file->file == before.file && directive->place.offset >= before.offset))
        continue;
      const char *name = directive->words.items[0].spelling;
      const bool is_alone =
          directive > file->directives.items && names(directive - 1, "ifdef", name) &&
          directive + 1 < file->directives.items + file->directives.count &&
          equal(directive[1].name, "endif") &&
          code_at(file, directive[-1].place.offset) == code_at(file, directive[1].place.offset);
      if (map_find_name(&survey->names, name) && !is_alone)
        return directive;
    }
  }
  return NULL;
}

/* ---- Asking ---- */

static const char PROBE_PREFIX[] = "weft_probe_";

static const char *probe_text(const struct survey *survey) {
  struct text text = {.arena = survey->arena};
  text_print(&text, "#define weft_quote(text) #text\n#define weft_spell(text) weft_quote(text)\n");
  for (size_t index = 0; index < survey->questions.count; index++) {
    const struct question question = survey->questions.items[index];
    const char *start = format(survey->arena, "const char *%s%zu =", PROBE_PREFIX, index);
    text_print(&text, "#if %s\n", question.needs);
    if (question.is_spelling)
      text_print(&text, "%s weft_spell((%s));\n", start, question.text);
    else
      text_print(&text, "#if %s\n%s \"1\";\n#else\n%s \"0\";\n#endif\n", question.text, start,
                 start);
    text_print(&text, "#endif\n");
  }
  return text_string(&text);
}

/* An answer is NULL if its question could not be asked; all are if the probe does not parse. */
static const char **find_answers(const struct survey *survey, struct place place) {
  struct text text = {.arena = survey->arena};
  text_append(&text, place.file->bytes, place.offset);
  text_print(&text, "%s", probe_text(survey));
  text_append(&text, place.file->bytes + place.offset, place.file->size - place.offset);
  const struct session session =
      open_session(survey->source, place.file->path, text.bytes, text.length);
  const char **answers = NULL;
  if (session.clang && !clang_getNumDiagnostics(session.clang)) {
    answers = NEW_ARRAY(survey->arena, const char *, survey->questions.count);
    const struct cursors top =
        children_of(survey->arena, clang_getTranslationUnitCursor(session.clang));
    EACH (cursor, top) {
      const char *name = cursor->kind == CXCursor_VarDecl
                             ? take_string(survey->arena, clang_getCursorSpelling(*cursor))
                             : "";
      if (!starts_with(name, PROBE_PREFIX))
        continue;
      const size_t index = strtoul(name + strlen(PROBE_PREFIX), NULL, 10);
      CXEvalResult result = clang_Cursor_Evaluate(*cursor);
      if (index < survey->questions.count && clang_EvalResult_getKind(result) == CXEval_StrLiteral)
        answers[index] = format(survey->arena, "%s", clang_EvalResult_getAsStr(result));
      clang_EvalResult_dispose(result);
    }
  }
  close_session(session);
  return answers;
}

static void record_answers(const struct survey *survey, const char **answers,
                           struct configuration *configuration) {
  struct text all = {.arena = survey->arena};
  for (size_t index = 0; index < survey->questions.count; index++) {
    const struct question question = survey->questions.items[index];
    if (!answers[index])
      continue;
    text_print(&all, "%s=%s\n", question.text, answers[index]);
    if (question.is_spelling)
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
  struct survey survey = {.arena = arena, .source = unit->source};
  if (reliance.on_plain_char || (reliance.from_abroad && any_in_unit(unit, is_plain_char, NULL)))
    ask(&survey, (struct question){.needs = "1", .text = "defined(__CHAR_UNSIGNED__)"});
  survey_renaming(&survey, unit, reliance.from_abroad);
  EACH (file, unit->source->files) {
    survey_conditionals(&survey, *file);
    survey_names(&survey, *file);
  }
  struct configuration configuration = {.place = {unit->file, offset}};
  const struct directive *undef = find_hiding_undef(&survey, configuration.place);
  const char **answers = undef ? NULL : find_answers(&survey, configuration.place);
  if (map_find_name(&unit->source->macros, "weft_header_included")) {
    configuration.reason = "the file includes another that is rewritten";
  } else if (undef) {
    configuration.place = undef->place;
    configuration.reason = "this hides how a conditional came out, which a guard must test";
  } else if (!answers) {
    configuration.reason = "the file's conditionals cannot be tested again here";
  } else {
    record_answers(&survey, answers, &configuration);
  }
  return configuration;
}
