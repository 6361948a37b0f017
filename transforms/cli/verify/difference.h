/* A way in which a run departs from the reference. */
#ifndef TRANSFORMS_CLI_VERIFY_DIFFERENCE_H
#define TRANSFORMS_CLI_VERIFY_DIFFERENCE_H

#include "analyzer/base/text.h"

/* A member of the difference in JSON: a text, or without one a number. */
struct detail {
  const char *name, *text;
  int64_t number;
};

struct difference {
  const char *kind;
  const char *subject; /* with the kind, says what differs, in words that hold for every run */
  const char *message;
  struct {
    LIST(struct detail);
  } details;
  bool is_unsteady; /* the subject also differs between runs of the original code */
};

struct differences {
  struct arena *arena;
  LIST(struct difference);
};

PRINTF_LIKE(4)
void add_difference(struct differences *differences, const char *kind, const char *subject,
                    const char *pattern, ...);
/* Details of the latest difference. */
void add_number(struct differences *differences, const char *name, int64_t number);
void add_text(struct differences *differences, const char *name, const char *text);

/* Whether one of them has the kind and subject of this one. */
bool has_like(const struct differences *differences, const struct difference *wanted);
/* Whether some difference must be the regions' doing. */
bool has_steady(const struct differences *differences);

#endif
