/* Messages and backtraces. */
#ifndef FREIA_DEBUG_ERRORS_H
#define FREIA_DEBUG_ERRORS_H

#include "freiaCommonTypes.h"

FREIA_BEGIN_DECLARATIONS

/* Strict C89 allows variadic macros in a system header only. */
#pragma GCC system_header

#define FREIA_ERROR(...) ((void)fprintf(stderr, __VA_ARGS__))
#define FREIA_WARNING(...) ((void)fprintf(stderr, __VA_ARGS__))
#define FREIA_INFO(...) ((void)printf(__VA_ARGS__))
#define FREIA_PRINT_BACKTRACE freia_debug_print_backtrace()

/* Both print the call stack on stderr. */
void freia_debug_print_backtrace(void);
void freia_common_print_backtrace(void);

FREIA_END_DECLARATIONS

#endif
