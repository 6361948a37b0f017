#include "transforms/report/shell.h"

#include <string.h>

const char *command_text(struct arena *arena, struct strings words) {
  static const char PLAIN[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  struct text text = {.arena = arena};
  EACH (word, words) {
    const char *quote = **word && !(*word)[strspn(*word, PLAIN)] ? "" : "'";
    text_join(&text, " ", "%s", quote);
    for (const char *at = *word; *at; at++)
      text_append(&text, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    text_print(&text, "%s", quote);
  }
  return text_string(&text);
}
