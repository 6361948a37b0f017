/* WEFT_OFF and WEFT_STATS. */
#ifndef WEFT_RUNTIME_SWITCHES_H
#define WEFT_RUNTIME_SWITCHES_H

#include <stdbool.h>

enum { WEFT_KEY_SIZE = sizeof "#0123456789abcdef" };

/* A word for WEFT_OFF that means this region alone. A name may recur in other files, and a path may
 * end another, or hold a comma. */
void weft_make_key(char key[WEFT_KEY_SIZE], const char *name, const char *file, int line);

bool weft_is_switched_off(const char *key, const char *name, const char *file, int line);
bool weft_wants_statistics(void);

#endif
