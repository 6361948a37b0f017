/* What runtime/mpi needs of the DOL process that is being added. */
#ifndef WEFT_RUNTIME_CHANNELS_DOL_H
#define WEFT_RUNTIME_CHANNELS_DOL_H

#include <weft/ranks.h>

struct weft_dol_luggage {
  struct weft_luggage items[12];
};

/* Its state is among the bytes that are sent. */
struct weft_dol_luggage weft_list_dol_luggage(unsigned long state_size);

#endif
