/* What functions without a visible body do to their pointer arguments. None of those listed keeps
 * a pointer or calls back into the program; any other may do anything. */
#ifndef ANALYZER_EFFECTS_LIBRARY_H
#define ANALYZER_EFFECTS_LIBRARY_H

#include "analyzer/ir/tree.h"

/* What may happen to all that can be reached from a pointer. */
enum use {
  USE_READS = 1, /* for an image, its pixels: its description is not counted */
  USE_WRITES = 2,
  USE_RESHAPES = 4, /* an image is freed, or its working area moves */
  USE_ESCAPES = 8,
  USE_ANY = USE_READS | USE_WRITES | USE_RESHAPES | USE_ESCAPES,
};

enum reach {
  REACH_OPERATION = 1, /* an atomic image operation */
  REACH_LIFETIME = 2,  /* an image is created or destroyed */
  REACH_IMAGE = 4,     /* any call of the image library */
  REACH_UNKNOWN = 8,
};

struct library_function {
  unsigned uses; /* of each argument; one that points to const is never written */
  unsigned reach;
  bool outputs_unread; /* an image or a number that is not const is not read */
  bool is_arithmetic;  /* the evaluator computes it */
  bool creates;        /* the result is a new image */
};

/* A pattern is a name, which may end as those in functions.h do. */
bool fits_pattern(const char *pattern, const char *name);

/* NULL if the function is NULL or unknown, or if the program defines it. */
const struct library_function *find_library_function(const struct program *program,
                                                     const struct function *function);

/* The name of a function of the system's, less any __builtin_; otherwise NULL. */
const char *standard_name(const struct program *program, const struct function *function);

enum math_bounds { MATH_UNBOUNDED, MATH_ROUNDS, MATH_MAGNITUDE, MATH_LEAST, MATH_GREATEST };
enum { MATH_ARGUMENT_LIMIT = 3 };

/* One that touches no memory but errno, in its double and its float form. */
struct math_function {
  const char *name;
  bool sets_errno;
  bool is_inexact; /* libm may round it otherwise than the compiler does */
  int picoseconds;
  enum math_bounds bounds;
};

const struct math_function *find_math_function(const char *name);

/* Whether an expression is a call that hands over an image. */
bool passes_image(const struct expression *expression);
bool is_image(const struct type *type);
bool is_image_pointer(const struct type *type);

#endif
