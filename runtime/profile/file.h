/* The profile that an instrumented program writes to $WEFT_PROFILE at exit. */
#ifndef WEFT_RUNTIME_PROFILE_FILE_H
#define WEFT_RUNTIME_PROFILE_FILE_H

#include <stdio.h>

enum weft_profile_part { WEFT_TASK_REGIONS, WEFT_NETWORKS, WEFT_PROFILE_PARTS };

/* `print` is to print the part's fields, each after a comma. */
void weft_add_profile_part(enum weft_profile_part part, void (*print)(FILE *));

#endif
