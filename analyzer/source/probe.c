/* The questions become declarations in a copy of the file, which is parsed again. */
#include "analyzer/source/probe.h"

#include "analyzer/source/configuration.h"

#include <stdlib.h>
#include <string.h>

static const char PROBE_PREFIX[] = "weft_probe_";

void print_suspension(struct text *text, const struct strings *names) {
  EACH (name, *names)
    text_print(text, "#pragma push_macro(\"%s\")\n#undef %s\n", *name, *name);
}

void print_restoration(struct text *text, const struct strings *names) {
  EACH (name, *names)
    text_print(text, "#pragma pop_macro(\"%s\")\n", *name);
}

static void print_questions(struct text *text, const struct probe *probe, enum question_kind kind) {
  for (size_t index = 0; index < probe->questions.count; index++) {
    const struct question question = probe->questions.items[index];
    if (question.kind != kind)
      continue;
    const char *name = format(probe->arena, "%s%zu", PROBE_PREFIX, index);
    text_print(text, "#if %s\n", question.needs);
    if (kind == QUESTION_SPELLING)
      text_print(text, "const char *%s = weft_spell((%s));\n", name, question.text);
    else if (kind == QUESTION_VALUE)
      text_print(text, "long %s(void) { return %s; }\n", name, question.text);
    else
      text_print(text, "const long %s =\n#if %s\n1;\n#else\n0;\n#endif\n", name, question.text);
    text_print(text, "#endif\n");
  }
}

static const char *probe_text(const struct probe *probe) {
  struct text text = {.arena = probe->arena};
  text_print(&text, "#define weft_quote(text) #text\n#define weft_spell(text) weft_quote(text)\n");
  print_questions(&text, probe, QUESTION_CONDITION);
  print_questions(&text, probe, QUESTION_VALUE);
  print_suspension(&text, &probe->suspended);
  print_questions(&text, probe, QUESTION_SPELLING);
  print_restoration(&text, &probe->suspended);
  return text_string(&text);
}

/* A function's answer is what it returns. */
static const char *answer_of(struct arena *arena, CXCursor cursor) {
  while (cursor.kind == CXCursor_FunctionDecl || clang_isStatement(cursor.kind)) {
    const struct cursors children = children_of(arena, cursor);
    if (!children.count)
      return NULL;
    cursor = children.items[children.count - 1];
  }
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  const CXEvalResultKind kind = result ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
  const char *answer = NULL;
  if (kind == CXEval_StrLiteral)
    answer = format(arena, "%s", clang_EvalResult_getAsStr(result));
  else if (kind == CXEval_Int)
    answer = format(arena, "%lld", clang_EvalResult_getAsLongLong(result));
  clang_EvalResult_dispose(result);
  return answer;
}

const char **find_answers(const struct probe *probe, struct place place) {
  struct text text = {.arena = probe->arena};
  text_append(&text, place.file->bytes, place.offset);
  text_print(&text, "%s", probe_text(probe));
  text_append(&text, place.file->bytes + place.offset, place.file->size - place.offset);
  const struct session session =
      open_session(probe->source, place.file->path, text.bytes, text.length);
  const char **answers = NULL;
  if (session.clang && !clang_getNumDiagnostics(session.clang)) {
    answers = NEW_ARRAY(probe->arena, const char *, probe->questions.count);
    const struct cursors top = top_cursors(probe->arena, session.clang);
    EACH (cursor, top) {
      const char *name = cursor->kind == CXCursor_VarDecl || cursor->kind == CXCursor_FunctionDecl
                             ? cursor_name(probe->arena, *cursor)
                             : "";
      if (!starts_with(name, PROBE_PREFIX))
        continue;
      const size_t index = strtoul(name + strlen(PROBE_PREFIX), NULL, 10);
      if (index < probe->questions.count)
        answers[index] = answer_of(probe->arena, *cursor);
    }
  }
  close_session(session);
  return answers;
}
