/* Linker scripts that gather shared objects into one section for each memory. */
#ifndef TRANSFORMS_EMIT_MCAPI_SECTIONS_H
#define TRANSFORMS_EMIT_MCAPI_SECTIONS_H

#include "transforms/network/placement.h"

/* What the linker calls the object file of a source. */
struct object_file {
  const char *source; /* its base name */
  const char *name;
};

struct object_files {
  LIST(struct object_file);
};

struct linker_script {
  const char *path, *text;
};

struct linker_scripts {
  LIST(struct linker_script);
};

/* One script for each memory, and last MAIN_LINKER_SCRIPT, which includes those; none if there is
 * only one memory. They need -fdata-sections. Diagnoses each object that cannot be moved. */
struct linker_scripts emit_linker_scripts(struct diagnostics *diagnostics,
                                          const struct networks *networks,
                                          const struct object_files *files);

#define MAIN_LINKER_SCRIPT "memories.ld"

#endif
