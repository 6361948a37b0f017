/* Prints the values of a profile. libweft links no library for JSON. */
#ifndef WEFT_RUNTIME_PROFILE_JSON_H
#define WEFT_RUNTIME_PROFILE_JSON_H

#include <stdio.h>

/* With three decimals and a point, whatever the locale. */
void weft_print_decimal(FILE *file, double number);
/* After a comma. */
void weft_print_field(FILE *file, const char *field, double number);
void weft_print_text_field(FILE *file, const char *before, const char *field, const char *text);

#endif
