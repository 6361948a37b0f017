#include "transforms/emit/target.h"
#include "transforms/emit/mpi/toolkit.h"

const struct target mpi_target = {
    .name = "mpi",
    .purpose = "processes on the ranks of Open MPI",
    .has_ranks = true,
    .emitter = &mpi_emitter,
    .toolkit = &open_mpi_toolkit,
};
