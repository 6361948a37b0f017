/* All that differs between targets. Each has a folder here, whose target.c defines NAME_target and
 * whose emitter.c defines NAME_emitter. They are two, since bin/weft links only the first. */
#ifndef TRANSFORMS_EMIT_TARGET_H
#define TRANSFORMS_EMIT_TARGET_H

#include <stdbool.h>

/* What it can do. The planners and the commands ask this, and never which target it is. */
struct target {
  const char *name, *purpose;
  const char *guess; /* what a newcomer may type for it, or NULL */

  int most_gpus;     /* that image and task regions can be planned for */
  bool forms_agents; /* of each stage of an image region */
  bool has_nodes;    /* each process is one, which is placed on a platform before the run */
  bool has_ranks;    /* processes may run in other address spaces, which a launcher starts */
  bool can_profile_networks;

  const struct emitter *emitter; /* see emitter.h */
  const struct toolkit *toolkit; /* see toolkit.h; NULL if a C compiler and libweft will do */
};

/* The Makefile defines EACH_TARGET from the folders. */
#define DECLARE_TARGET(name)                                                                       \
  extern const struct target name##_target;                                                        \
  extern const struct emitter name##_emitter;
EACH_TARGET(DECLARE_TARGET)
#undef DECLARE_TARGET

/* The usual one first, and NULL last. */
extern const struct target *const targets[];

#endif
