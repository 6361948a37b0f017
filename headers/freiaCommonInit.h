/* Start-up and shut-down hooks. The library itself needs neither call. */
#ifndef FREIA_COMMON_INIT_H
#define FREIA_COMMON_INIT_H

#include "freiaCommonTypes.h"

FREIA_BEGIN_DECLARATIONS

typedef void (*freia_init_func_t)(int, char **);
typedef void (*freia_shutdown_func_t)(void);

/* (name, start, stop): either hook may be null. Returns 0, or FREIA_POOL_EXHAUSTED. */
int freia_register_init_shutdown(const char *, freia_init_func_t, freia_shutdown_func_t);

/* (argc, argv): runs the start hooks, in the order of their registration. */
void freia_initialize(int, char **);

/* Runs the stop hooks, in the reverse order. */
void freia_shutdown(void);

FREIA_END_DECLARATIONS

#endif
