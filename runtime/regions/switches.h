/* WEFT_OFF and WEFT_STATS. */
#ifndef WEFT_RUNTIME_SWITCHES_H
#define WEFT_RUNTIME_SWITCHES_H

#include <stdbool.h>

bool weft_is_switched_off(const char *name, const char *file, int line);
bool weft_wants_statistics(void);

#endif
