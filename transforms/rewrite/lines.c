#include "transforms/rewrite/lines.h"

#include <string.h>

enum context { IN_CODE, IN_BLOCK_COMMENT, IN_LINE_COMMENT, IN_STRING, IN_CHARACTER };

/* In context `from`, `token` leads to context `to`. */
static const struct transition {
  const char *token;
  enum context from, to;
} transitions[] = {
    {"/*", IN_CODE, IN_BLOCK_COMMENT},    {"*/", IN_BLOCK_COMMENT, IN_CODE},
    {"//", IN_CODE, IN_LINE_COMMENT},     {"\"", IN_CODE, IN_STRING},
    {"\\\\", IN_STRING, IN_STRING},       {"\\\"", IN_STRING, IN_STRING},
    {"\"", IN_STRING, IN_CODE},           {"'", IN_CODE, IN_CHARACTER},
    {"\\\\", IN_CHARACTER, IN_CHARACTER}, {"\\'", IN_CHARACTER, IN_CHARACTER},
    {"'", IN_CHARACTER, IN_CODE},
};

static const struct transition *find_transition(enum context context, const char *at) {
  for (size_t index = 0; index < COUNT(transitions); index++) {
    const struct transition *transition = &transitions[index];
    if (transition->from == context && *at == *transition->token &&
        starts_with(at, transition->token))
      return transition;
  }
  return NULL;
}

/* Blanks all but the code of a line, and returns the context at its end. */
static enum context keep_code(char *line, enum context context) {
  while (*line) {
    const struct transition *transition = find_transition(context, line);
    const size_t length = transition ? strlen(transition->token) : 1;
    if (transition || context != IN_CODE)
      memset(line, ' ', length);
    if (transition)
      context = transition->to;
    line += length;
  }
  return context;
}

/* A NUL becomes a space, as it does for a compiler. It would hide the rest of the line. */
static char *without_nuls(struct arena *arena, struct phrase phrase) {
  char *text = NEW_ARRAY(arena, char, (size_t)(phrase.end - phrase.begin) + 1);
  for (const char *at = phrase.begin; at < phrase.end; at++)
    text[at - phrase.begin] = (char)(*at ? *at : ' ');
  return text;
}

struct lines scan_lines(struct arena *arena, const struct file *file) {
  struct lines lines = {0};
  enum context context = IN_CODE;
  bool spliced = false;
  for (size_t start = text_start(file), end; start < file->size; start = end) {
    end = line_end((struct place){file, start});
    const char *text = without_nuls(arena, trim(file->bytes + start, file->bytes + end));
    char *code = arena_string(arena, text, strlen(text));
    APPEND(arena, &lines, (struct line){start, end, text, code, spliced || context != IN_CODE});
    context = keep_code(code, context);
    spliced = ends_with(text, "\\");
    if (!spliced && context != IN_BLOCK_COMMENT)
      context = IN_CODE;
  }
  return lines;
}

static const char *skip_blanks(const char *at) {
  return at + strspn(at, " \t");
}

const char *directive_operand(const struct line *line, const char *name) {
  const char *at = skip_blanks(line->code);
  if (line->continued || *at != '#')
    return NULL;
  at = skip_blanks(at + 1);
  if (!starts_with(at, name))
    return NULL;
  return skip_blanks(line->text + (at - line->code) + strlen(name));
}
