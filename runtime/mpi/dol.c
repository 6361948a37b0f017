/* Apart from channels/dol.c, so that a DOL application need not link the ranks. */
#include "runtime/channels/dol.h"

void weft_pack_dol_state(struct weft_process *process, unsigned long state_size, double weight) {
  const struct weft_dol_luggage luggage = weft_list_dol_luggage(state_size);
  weft_give_luggage(process, luggage.items, sizeof luggage.items / sizeof *luggage.items, weight);
}
