/* Parts of the main file, as text that is to be compiled at another place in it. */
#ifndef ANALYZER_SOURCE_EXCERPTS_H
#define ANALYZER_SOURCE_EXCERPTS_H

#include "analyzer/ir/tree.h"

/* What stands in a loop's parentheses, without the semicolons. Any part may be empty. */
struct loop_header {
  struct span start, test, step;
};

/* False if a macro gives the loop's keyword, or its punctuation. */
bool find_loop_header(const struct unit *unit, const struct statement *loop,
                      struct loop_header *header);

/* How some text, and the user's macros that it reaches, use one name. */
struct name_uses {
  struct {
    LIST(size_t);
  } offsets;         /* where the text has it as an ordinary identifier */
  bool is_in_macro;  /* so does the body of a macro */
  bool has_namesake; /* it also names a member, a tag or a label */
  bool is_called_as_member;
  bool is_macro;       /* of the user's */
  bool may_be_quoted;  /* one of the offsets is in the argument of a macro that makes strings */
  bool is_quoted_late; /* a string may be made of it once it is expanded, if it were a macro */
};

struct name_uses find_name_uses(struct arena *arena, const struct unit *unit, struct span span,
                                const char *name);
/* The words of the text, and those of the macros that it reaches. */
struct strings words_in(struct arena *arena, const struct unit *unit, struct span span);

/* The directive that would give the text another meaning at `home`; or no place. */
struct place find_hindering_directive(const struct unit *unit, struct span span, size_t home);

#endif
