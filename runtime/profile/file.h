/* The profile that an instrumented program writes to $WEFT_PROFILE at exit. */
#ifndef WEFT_RUNTIME_PROFILE_FILE_H
#define WEFT_RUNTIME_PROFILE_FILE_H

#include <stdio.h>

enum weft_profile_part { WEFT_TASK_REGIONS, WEFT_NETWORKS, WEFT_PROFILE_PARTS };

/* `print` is to print the part's fields, each after a comma. */
void weft_add_profile_part(enum weft_profile_part part, void (*print)(FILE *));

void weft_print_string(FILE *file, const char *string);
/* With three decimals and a point, whatever the locale. */
void weft_print_decimal(FILE *file, double number);
/* After a comma. */
void weft_print_field(FILE *file, const char *field, double number);

#endif
