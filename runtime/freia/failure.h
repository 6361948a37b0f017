/* Most programs ignore statuses, so the library also says what went wrong. */
#ifndef WEFT_FREIA_FAILURE_H
#define WEFT_FREIA_FAILURE_H

#include <freiaCommonTypes.h>

/* Prints "freia: SUBJECT: MESSAGE" on stderr. The subject is a function or a file. */
__attribute__((format(printf, 2, 3))) void weft_freia_complain(const char *subject,
                                                               const char *format, ...);

/* Complains, and gives `status`. */
#define FAIL(status, ...) (weft_freia_complain(__VA_ARGS__), status)

#endif
