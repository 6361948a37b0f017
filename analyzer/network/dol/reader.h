/* A DOL application, as far as its XML tells. */
#ifndef ANALYZER_NETWORK_DOL_READER_H
#define ANALYZER_NETWORK_DOL_READER_H

#include "analyzer/network/network.h"

/* One translation unit. */
struct dol_source {
  const char *location; /* as the XML has it, and once it is found, as seen from the XML's folder */
  struct place place;
  bool is_cpp;
  const struct file *file;
  const struct unit *unit; /* NULL for C++ */
};

/* The processes with one basename. */
struct dol_kind {
  struct process_kind kind; /* first, so that a process leads here; only its name is set at first */
  int number;
  struct place place;
  struct dol_source *source;
  const char *state_type; /* NULL if it has no state */
};

struct dol_application {
  struct network
      *network; /* its processes are in the order of their names, and so are their ports */
  struct {
    LIST(struct dol_source *);
  } sources;
  struct {
    LIST(struct dol_kind *);
  } kinds;
};

/* False after an error. The result is in the diagnostics' arena. */
bool read_dol_network(struct diagnostics *diagnostics, const struct file *file,
                      struct dol_application *application);

#endif
