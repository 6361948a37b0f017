/* What an exploration varies, as --vary spells it. */
#ifndef TRANSFORMS_NETWORK_EXPLORATION_SPACE_H
#define TRANSFORMS_NETWORK_EXPLORATION_SPACE_H

#include "analyzer/platform/board.h"

enum axis_kind { AXIS_CORES, AXIS_FIFO, AXIS_MAPPING, AXIS_MACRO };

struct level {
  const char *text;
  enum level_kind {
    LEVEL_WORD,      /* a macro's value, or a mapping's path */
    LEVEL_NUMBER,    /* of cores or bytes, or a macro's value */
    LEVEL_MULTIPLE,  /* of a FIFO's smallest capacity */
    LEVEL_GIVEN,     /* as the source and --mapping have it */
    LEVEL_AUTOMATIC, /* a mapping onto at most `number` domains */
  } kind;
  int64_t number;
  const struct mapping *mapping; /* once its path has been read */
};

struct axis {
  enum axis_kind kind;
  const char *name;    /* "cores", "fifo:lines", "PRESSURE" */
  const char *subject; /* of a FIFO's: its name, a stem, or "*" */
  LIST(struct level);
};

/* A point of it has a position on each axis. */
struct space {
  LIST(struct axis);
};

/* Adds the axis of WHAT=VALUES. False after an error. */
bool add_axis(struct diagnostics *diagnostics, struct space *space, const char *text,
              const struct board *board);

double count_points(const struct space *space);
/* Where a point is on the first axis of that kind; NULL if there is none. */
const struct level *level_on(const struct space *space, const int *positions, enum axis_kind kind);
bool covers_fifo(struct arena *arena, const struct axis *axis, const char *name);
/* Appends a point's -D flags. */
void add_macro_flags(struct arena *arena, const struct space *space, const int *positions,
                     struct strings *flags);

#endif
