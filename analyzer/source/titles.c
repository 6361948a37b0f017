/* Simulink labels its statements with comments such as `Sum: '<S4>/Mix' incorporates: ...`. */
#include "analyzer/source/clang.h"

#include <ctype.h>
#include <string.h>

static const char *collapsed(struct arena *arena, const char *begin, const char *end) {
  struct text text = {.arena = arena};
  for (const char *at = begin; at < end; at++) {
    const bool follows_space = at > begin && isspace((unsigned char)at[-1]);
    if (!isspace((unsigned char)*at))
      text_print(&text, "%s%c", follows_space ? " " : "", *at);
  }
  return text_string(&text);
}

/* The first block that a comment names, or NULL. A script's line, '<S4>:1:12', is none. */
static const char *block_in(struct arena *arena, const char *comment) {
  const char *quote = strstr(comment, "'<");
  if (!quote || !memchr(comment, ':', (size_t)(quote - comment)) ||
      !starts_with(quote + strcspn(quote, ">"), ">/"))
    return NULL;
  const char *end = quote;
  do /* a name may hold an apostrophe */
    end = strchr(end + 1, '\'');
  while (end && isalnum((unsigned char)end[1]));
  return end ? collapsed(arena, quote + 1, end) : NULL;
}

static bool trails_statement(const struct user_file *file, const struct token *comment) {
  return !comment->starts_line && comment > file->tokens.items && equal(comment[-1].spelling, ";");
}

const char *title_before(struct reader *reader, struct place place) {
  const struct user_file *file = user_file_at(reader, place);
  struct strings ended = {0};
  for (size_t index = file ? token_at(file, place.offset) : 0; index--;) {
    const struct token *token = &file->tokens.items[index];
    if (token->role == TOKEN_CODE || token->role == TOKEN_SKIPPED || trails_statement(file, token))
      break;
    const char *text = token->spelling;
    const char *block = token->role == TOKEN_COMMENT ? block_in(reader->arena, text) : NULL;
    if (block && starts_with(text + strspn(text, "/* \t\r\n"), "End of "))
      APPEND(reader->arena, &ended, block);
    else if (block && !has_string(&ended, block))
      return block;
  }
  return NULL;
}
