/* Each rank loads the program and its libraries at addresses of its own, so an address in one of
 * those modules travels as the module's number and an offset. */
#ifndef WEFT_RUNTIME_MPI_MODULES_H
#define WEFT_RUNTIME_MPI_MODULES_H

#include "runtime/mpi/message.h"

/* Before MPI or the program has loaded any, when all ranks have the same. */
void weft_list_modules(void);

bool weft_is_in_module(uintptr_t address);
void weft_put_address(struct weft_message *message, uintptr_t address);
/* Dies if this rank's module differs from the sender's. */
void *weft_take_address(struct weft_message *message);

#endif
