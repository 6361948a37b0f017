/* What a unit's meaning owes to the compiler and its flags, as tests that another build can repeat
 * at one place in the main file.
 *
 * If every condition comes out the same there, and every macro that the conditions or the flags
 * name is spelt the same, then the conditionals before that place went the same way, and those
 * after it will. So the types, the constants and the statements are the same, but for
 * what other headers, or flags about layout, would change. More spellings and values test that. */
#ifndef ANALYZER_SOURCE_CONFIGURATION_H
#define ANALYZER_SOURCE_CONFIGURATION_H

#include "analyzer/ir/tree.h"

struct condition {
  const char *text; /* for an #if; valid only where those before it came out the same */
  bool holds;
  const char *subject; /* what a message calls it */
};

struct spelling {
  const char *use;       /* the macro's name, with arguments if it takes them */
  const char *expansion; /* of that use in parentheses */
};

struct constant {
  const char *expression, *subject;
  int64_t value;
};

struct configuration {
  struct {
    LIST(struct condition);
  } conditions;
  struct {
    LIST(struct spelling);
  } spellings;
  /* The system's macros, which are undefined while the others are spelt: they differ from one
   * compiler, or one line, to the next. */
  struct strings suspended;
  struct {
    LIST(struct constant);
  } constants;
  /* These flags are left for each region to test; see sensitivity.h. */
  bool leaves_assertions, leaves_fast_math;
  uint64_t fingerprint; /* of this and of the user's text */
  struct place place;   /* where and why no such tests exist; otherwise no reason */
  const char *reason;
};

/* What the regions take from a unit, beyond its text. */
struct reliance {
  bool on_plain_char; /* its own regions compute with one */
  bool from_abroad;   /* regions of other files hold its helpers */
  bool on_assertions; /* it has a network or a process, whose code has no guard of its own */
};

/* The lines that take the suspended macros away, and those that bring them back. */
void print_suspension(struct text *text, const struct strings *names);
void print_restoration(struct text *text, const struct strings *names);

/* `offset` is the start of a line of the main file, at file scope. */
struct configuration find_configuration(struct arena *arena, const struct unit *unit, size_t offset,
                                        struct reliance reliance);

#endif
