/* Open MPI's flags, as its compiler wrapper tells them. */
#ifndef TRANSFORMS_CLI_COMPILER_OPEN_MPI_H
#define TRANSFORMS_CLI_COMPILER_OPEN_MPI_H

#include "analyzer/base/diagnostic.h"

struct open_mpi {
  struct strings compile_flags, link_flags;
};

/* Asks $WEFT_MPICC, or mpicc. False after an error. */
bool find_open_mpi(struct diagnostics *diagnostics, struct open_mpi *mpi);

/* Whether an object or an archive has code that calls MPI for libweft. */
bool holds_ranks(const char *path);

#endif
