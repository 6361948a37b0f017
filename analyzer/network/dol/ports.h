/* Compares the ports that a DOL process's code names with those that the XML gives it. */
#ifndef ANALYZER_NETWORK_DOL_PORTS_H
#define ANALYZER_NETWORK_DOL_PORTS_H

#include "analyzer/network/network.h"

/* Instances may take different branches, so it reports only a call that suits none of a kind. */
void check_dol_ports(struct diagnostics *diagnostics, const struct network *network);

#endif
