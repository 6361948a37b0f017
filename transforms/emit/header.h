/* NAME.weft.h: the tests of the file's flags, and the macros that its guards call. */
#ifndef TRANSFORMS_EMIT_HEADER_H
#define TRANSFORMS_EMIT_HEADER_H

#include "analyzer/source/configuration.h"
#include "transforms/emit/guard.h"

struct header {
  const struct configuration *configuration;
  struct guards guards;
  const char *networks, *loans; /* the parts for those, or NULL */
  struct strings inclusions;    /* the code of pipelines that each inclusion, in turn, compiles */
  bool is_cpp;
  struct strings linked_helpers; /* inlined, though the linker's --wrap could divert their calls */
  bool is_relied_on;             /* other files' regions hold its helpers */
};

const char *emit_header(struct arena *arena, const struct header *header);
/* The function by which a file vouches that it is the one that Weft read. */
const char *fingerprint_name(struct arena *arena, const struct configuration *configuration);
/* The one that it also has, if it leaves NDEBUG to each region and is compiled without. */
const char *assertions_name(struct arena *arena, const struct configuration *configuration);

#endif
