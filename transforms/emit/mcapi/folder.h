/* What makes a folder of rewritten files build by itself, on libweft's MCAPI or a vendor's. */
#ifndef TRANSFORMS_EMIT_MCAPI_FOLDER_H
#define TRANSFORMS_EMIT_MCAPI_FOLDER_H

#include "transforms/emit/emitter.h"

/* Adds a Makefile, the headers that it needs and any linker scripts; or an error. */
void complete_mcapi_folder(struct diagnostics *diagnostics, const struct output_folder *output,
                           struct changes *changes);

#endif
