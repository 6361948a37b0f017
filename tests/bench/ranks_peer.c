/* The work of ranks.c, written by hand for MPI. Its farm needs no messages until the end, and so
 * gains all that the machine allows. */
#include "tests/bench/ranks.h"

#include <mpi.h>

static uint64_t farm(long jobs, int rank, int ranks) {
  uint64_t own = 0, sum = 0;
  for (long job = rank; job < jobs; job += ranks)
    own += do_job(job);
  MPI_Reduce(&own, &sum, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  return sum;
}

static uint64_t items(long count, size_t size, int rank) {
  unsigned char *const item = calloc(size, 1);
  uint64_t sum = 0;
  for (long number = 0; number < count; number++)
    if (rank == 1) {
      stamp_item(item, size, number);
      MPI_Send(item, (int)size, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(item, (int)size, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      sum += read_stamps(item, size);
    }
  free(item);
  return sum;
}

int main(int argc, char **argv) {
  const struct workload workload = read_workload(argc, argv);
  int rank, ranks;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = seconds();
  const uint64_t sum = workload.size ? items(workload.count, workload.size, rank)
                                     : farm(workload.count, rank, ranks);
  if (rank == 0)
    report(start, sum);
  MPI_Finalize();
  return 0;
}
