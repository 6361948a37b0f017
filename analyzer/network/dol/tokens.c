#include "analyzer/network/dol/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The longer ones come first. */
static const struct symbol {
  const char *text;
  int precedence;
  bool may_assign;
} SYMBOLS[] = {{">>>", 8, true}, {"<<", 8, true},  {">>", 8, true},  {"<=", 7, false},
               {">=", 7, false}, {"==", 6, false}, {"!=", 6, false}, {"&&", 2, false},
               {"||", 1, false}, {"++", 0, false}, {"--", 0, false}, {"*", 10, true},
               {"/", 10, true},  {"%", 10, true},  {"+", 9, true},   {"-", 9, true},
               {"<", 7, false},  {">", 7, false},  {"&", 5, true},   {"^", 4, true},
               {"|", 3, true}};

static const char *skip_blanks(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n");
    const char *end = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    if (!end && !starts_with(at, "//"))
      return at;
    at = end ? end + 2 : strchrnul(at, '\n');
  }
}

static size_t word_length(const char *at) {
  size_t length = 0;
  while (at[length] &&
         (isalnum((unsigned char)at[length]) || strchr("_$.", at[length]) || at[length] & 0x80))
    length++;
  return length;
}

static size_t read_symbol(const char *at, struct java_token *token) {
  for (const struct symbol *symbol = SYMBOLS; symbol < SYMBOLS + COUNT(SYMBOLS); symbol++)
    if (starts_with(at, symbol->text)) {
      token->assigns = symbol->may_assign && at[strlen(symbol->text)] == '=';
      token->precedence = token->assigns ? 0 : symbol->precedence;
      return strlen(symbol->text) + token->assigns;
    }
  token->assigns = *at == '=';
  return *at != 0;
}

/* Only a hexadecimal or octal literal may set the sign bit. */
static void read_number(struct java_token *token) {
  char *end;
  const unsigned long long value = strtoull(token->text, &end, 0);
  const bool fits = value <= (*token->text == '0' ? UINT32_MAX : INT32_MAX);
  token->kind = !*end && fits ? JAVA_NUMBER : JAVA_OTHER;
  token->value = (int32_t)value;
}

const struct java_token *split_java(struct arena *arena, const struct xml_text *passage) {
  struct {
    LIST(struct java_token);
  } tokens = {0};
  for (const char *at = skip_blanks(passage->text);; at = skip_blanks(at)) {
    struct java_token token = {.passage = passage, .index = (size_t)(at - passage->text)};
    size_t length = word_length(at);
    token.kind = length ? JAVA_NAME : *at ? JAVA_OTHER : JAVA_END;
    length = length ? length : read_symbol(at, &token);
    token.text = arena_string(arena, at, length);
    if (isdigit((unsigned char)*at))
      read_number(&token);
    APPEND(arena, &tokens, token);
    if (token.kind == JAVA_END)
      return tokens.items;
    at += length;
  }
}
