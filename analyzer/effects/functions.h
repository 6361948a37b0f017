/* The one table of the functions whose bodies are out of sight: libc's, libm's, FREIA's and Weft's.
 */
#ifndef ANALYZER_EFFECTS_FUNCTIONS_H
#define ANALYZER_EFFECTS_FUNCTIONS_H

#include "analyzer/effects/contracts.h"
#include "analyzer/effects/library.h"
#include "analyzer/effects/system.h"

/* Habits. ANY is what is assumed of a function that is not listed. */
enum { QUIET = 0, OUTSIDE = HABIT_BLOCKS | HABIT_ACTS, ANY = OUTSIDE | HABIT_DELVES };

/* A row has a part for each kind of question, which is zero where it has nothing to say.
 *
 * In its name, a final * stands for any ending, and a final + for those that mark a variant, such
 * as `f` or `_unlocked`: any library may have a header among the system's, and inflate() is no kin
 * of inff(). It has a letter for each argument, the last for all the rest:
 *
 *   -     untouched                                *     may be read, and written unless const
 *   r, w  the size's bytes are read; written       R, W  any bytes are read; and written
 *   s     a string is read, if it is a char *      e     one object is surely written
 *   u     one object is read and written           v     one object, or a string, may be written
 *   x     it is freed                              b     it is called back, on the other arguments
 *   f, d  a stream or a descriptor is used         p, l  a stream is printed on, whole; or flushed
 *   m     an image is read, or written unless const
 *   h     only an image's shape is read            t     a frame passes through it
 *   k     a handle changes                         i, o  an input channel; an output channel
 *   c     a channel of either kind, or memory that goes out of sight
 *
 * In a row with a contract, the behaviour says just what becomes of a `*`. */
struct function_row {
  struct system_function system;
  struct contract contract;
  struct library_function summary;
  struct math_function math;
};

/* Whether a row means only the compiler's function, so that one without __builtin_ is another's. */
bool is_only_built_in(const char *name);
/* By its standard name. NULL if that is NULL, or is not listed. */
const struct function_row *find_function_row(const char *name);
char letter_at(const char *letters, size_t index);

#endif
