/* The regions inside a DOL application's sources. Those are translated as a program of
 * their own. */
#ifndef TRANSFORMS_NETWORK_DOL_SOURCES_H
#define TRANSFORMS_NETWORK_DOL_SOURCES_H

#include "transforms/translate.h"

/* The rewrites of its wrappers, as one list. NULL if none shows any sign of a region. */
struct translations *sources_worth_translating(struct arena *arena, struct translation *application,
                                               const struct request *request);
const struct request *request_for_sources(struct arena *arena, const struct request *request);
/* Makes the sources' messages and models the application's, since commands know only that. */
void adopt_findings(struct translation *application, const struct translations *sources);

#endif
