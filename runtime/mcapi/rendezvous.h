/* How processes find a system. Its name is an abstract socket, and its memory a file with no name.
 * Every member holds both, so the kernel removes them with the last one, however that ends. */
#ifndef WEFT_RUNTIME_MCAPI_RENDEZVOUS_H
#define WEFT_RUNTIME_MCAPI_RENDEZVOUS_H

#include <stdbool.h>

/* Gets the files of the system that the environment names. If there was none, the caller is the
 * first: it gets a listener alone, and must make the memory. */
bool weft_mcapi_meet(int *listener, int *memory);

/* Hands both files to a process that waits in weft_mcapi_meet, if it is this user's. */
void weft_mcapi_admit(int listener, int memory);

#endif
