/* Writes a file so that nobody finds half of it. */
#ifndef WEFT_RUNTIME_SAFE_FILE_H
#define WEFT_RUNTIME_SAFE_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* False, with errno set, if it fails; a regular file is then as it was. */
bool weft_write_safely(const char *path, void (*print)(FILE *));

#endif
