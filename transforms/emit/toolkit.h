/* What `weft cc` needs for a target, besides a C compiler and libweft. */
#ifndef TRANSFORMS_EMIT_TOOLKIT_H
#define TRANSFORMS_EMIT_TOOLKIT_H

#include "transforms/cli/programs/workspace.h"

/* A toolkit, as this machine has it. */
struct tools {
  struct strings command;       /* the words that start its compiler */
  struct strings compile_flags; /* for the C compiler */
  struct strings link_flags;
};

/* A NAME.weft.cu, and what is to be made of it. */
struct device_file {
  const struct file *code; /* only in memory; its path serves the messages */
  const char *object;
  const char *include_folder; /* Weft's */
  struct strings host_flags;  /* of the user's, those for the host's side */
};

struct toolkit {
  const char *symbol; /* that an object has if its link needs the toolkit */
  /* False after an error that says what to install. It is called before a workspace is opened.
   * Without `links`, the flags for a link may be left out. */
  bool (*find)(struct diagnostics *diagnostics, bool links, struct tools *tools);
  /* Returns the compiler's status. With this, only a source that has device code needs the toolkit;
   * if it is NULL, each that is rewritten does. */
  int (*compile_device_file)(struct workspace *workspace, const struct tools *tools,
                             const struct device_file *file);
};

#endif
