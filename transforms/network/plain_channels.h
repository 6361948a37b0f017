/* Warns of channels that are opened with no network around them, as when its pragma is forgotten.
 */
#ifndef TRANSFORMS_NETWORK_PLAIN_CHANNELS_H
#define TRANSFORMS_NETWORK_PLAIN_CHANNELS_H

#include "analyzer/network/conduct.h"

bool opens_channel(const struct expression *expression);

/* Of the unit's functions that have no network, and that main() reaches outside any. Others may be
 * helpers of a block in another file. */
void warn_of_plain_channels(struct conducts *conducts, const struct unit *unit,
                            struct diagnostics *diagnostics);

#endif
