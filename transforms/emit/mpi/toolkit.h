/* Open MPI's flags, as $WEFT_MPICC or mpicc tells them. */
#ifndef TRANSFORMS_EMIT_MPI_TOOLKIT_H
#define TRANSFORMS_EMIT_MPI_TOOLKIT_H

#include "transforms/emit/toolkit.h"

extern const struct toolkit open_mpi_toolkit;

#endif
