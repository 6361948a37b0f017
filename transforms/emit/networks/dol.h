/* The code of a DOL application: main() with its tables, and a wrapper for each source. */
#ifndef TRANSFORMS_EMIT_NETWORKS_DOL_H
#define TRANSFORMS_EMIT_NETWORKS_DOL_H

#include "analyzer/network/dol/reader.h"
#include "transforms/emit/emitter.h"

/* Sets the translation's code and wrappers. */
void emit_dol(struct arena *arena, const struct emitter *emitter,
              const struct dol_application *application, struct translation *translation);

#endif
