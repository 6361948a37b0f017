/* The elements and attributes that a DOL network may have. */
#ifndef ANALYZER_NETWORK_DOL_VOCABULARY_H
#define ANALYZER_NETWORK_DOL_VOCABULARY_H

#include "analyzer/network/dol/xml.h"

/* For a flattened network. False after an error; otherwise every element has the attributes, and
 * the number of each kind of child, that it needs. */
bool check_vocabulary(struct diagnostics *diagnostics, const struct element *root);

#endif
