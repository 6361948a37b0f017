/* Checks that programs make on their arguments. They print nothing. */
#ifndef FREIA_COMMON_ERRORS_H
#define FREIA_COMMON_ERRORS_H

#include "freiaCommonTypes.h"
#include "freiaDebug.h"

FREIA_BEGIN_DECLARATIONS

/* (a, ..., NULL): whether the images agree in the size of their working areas, in their own size,
 * or in depth. */
bool freia_common_check_image_window_compat(const freia_data2d *, ...);
bool freia_common_check_image_size_compat(const freia_data2d *, ...);
bool freia_common_check_image_bpp_compat(const freia_data2d *, ...);

bool freia_common_check_image_not_null(const freia_data2d *);

/* Whether the two are equal. */
bool freia_common_check_value_compat(int, int);

#ifdef FREIA_ASSUME_CORRECT_CODE
/* Strict C89 allows variadic macros in a system header only. */
#pragma GCC system_header
#define freia_common_check_image_window_compat(...) true
#define freia_common_check_image_size_compat(...) true
#define freia_common_check_image_bpp_compat(...) true
#define freia_common_check_image_not_null(...) true
#define freia_common_check_value_compat(...) true
#endif

FREIA_END_DECLARATIONS

#endif
