#include "runtime/channels/dol.h"

#include <stddef.h>
#include <weft/dol_calls.h> /* a deployment on MCAPI compiles the same source */

#define ONE(depth, kind, type, member) depth, kind, NULL, .weft_offset = offsetof(type, member), 1

struct weft_dol_luggage weft_list_dol_luggage(unsigned long state_size) {
  const struct weft_dol_process *const description = running.adding->description;
  const double connections = description->weft_connection_count;
  return (struct weft_dol_luggage){
      {{0, WEFT_VARIABLE, &running.channels, .weft_size = sizeof running.channels},
       {1, WEFT_TO_TABLE, NULL, sizeof(void *), 0, 1,
        .weft_high = (double)running.channel_count * sizeof(void *) - 1},
       {2, WEFT_TO_CHANNEL, .weft_count = 1},
       {0, .weft_kind = WEFT_ARGUMENTS},
       {1, WEFT_TO_TABLE, NULL, sizeof(struct instance), 0, 1,
        .weft_high = sizeof(struct instance) - 1},
       {ONE(2, WEFT_TO_BYTES, struct instance, process.local), .weft_high = (double)state_size - 1},
       {ONE(2, WEFT_TO_CODE, struct instance, process.init)},
       {ONE(2, WEFT_TO_CODE, struct instance, process.fire)},
       {ONE(2, WEFT_TO_CODE, struct instance, description)},
       {ONE(2, WEFT_TO_CODE, struct instance, connections)},
       {ONE(2, WEFT_TO_CODE, struct instance, indices)},
       {ONE(2, WEFT_TO_BYTES, struct instance, numbers),
        .weft_high = connections * sizeof(long) - 1}}};
}
