/* Any DOL file (network, architecture or mapping) with its iterators run. */
#ifndef ANALYZER_NETWORK_DOL_FLATTEN_H
#define ANALYZER_NETWORK_DOL_FLATTEN_H

#include "analyzer/network/dol/xml.h"

/* The root, which must have this tag, or NULL after an error. No variable, function, iterator or
 * append is left in the tree: each element's `name` is whole, and a channel's size and tokensize
 * are in decimal. A file that DOL has flattened gives the same tree. It is in the diagnostics'
 * arena. */
const struct element *flatten_dol(struct diagnostics *diagnostics, const struct file *file,
                                  const char *root_tag);

#endif
