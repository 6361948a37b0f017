/* The atoms of a network in BIP2. */
#ifndef TRANSFORMS_REPORT_EXPORT_BIP_ATOMS_H
#define TRANSFORMS_REPORT_EXPORT_BIP_ATOMS_H

#include "transforms/report/export/network_export.h"

/* BIP has no arrays, so a FIFO has a variable for each byte whose value it keeps. */
enum { SLOT_LIMIT = 1024 };

/* Prints its atom type, and adds the connectors of its ports. */
void print_process_atom(struct text *text, struct text *connectors,
                        const struct exported_network *network, int process);

/* The type Fifo, which only counts its bytes. */
void print_counting_fifo(struct text *text);
/* A type with Fifo's parameters and ports that keeps the values. It starts with `primer`. */
void print_keeping_fifo(struct text *text, const char *name, int64_t slot_count,
                        struct byte_values primer);

#endif
