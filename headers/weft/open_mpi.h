/* Binds libweft to MPI, which it is not linked with, and joins the ranks before main(). Generated
 * code includes this under --to mpi. MPI's own handler ends the job over any error. */
#ifndef WEFT_OPEN_MPI_H
#define WEFT_OPEN_MPI_H

#include <weft/ranks.h>

#include <mpi.h>

typedef char weft_request_fits[sizeof(MPI_Request) <= sizeof(union weft_request) ? 1 : -1];

static int weft_mpi_start(int *rank, int *ranks) {
  int level;
  MPI_Init_thread(0, 0, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, ranks);
  return level >= MPI_THREAD_SERIALIZED;
}

static void weft_mpi_finish(void) {
  MPI_Finalize();
}

static void weft_mpi_post(const void *bytes, int size, int rank, int tag,
                          union weft_request *request) {
  MPI_Isend(bytes, size, MPI_BYTE, rank, tag, MPI_COMM_WORLD, (MPI_Request *)request);
}

static int weft_mpi_is_sent(union weft_request *request) {
  int is_sent;
  MPI_Test((MPI_Request *)request, &is_sent, MPI_STATUS_IGNORE);
  return is_sent;
}

static int weft_mpi_probe(int *rank, int tag) {
  MPI_Status status;
  int is_there, size;
  MPI_Iprobe(*rank < 0 ? MPI_ANY_SOURCE : *rank, tag, MPI_COMM_WORLD, &is_there, &status);
  if (!is_there)
    return -1;
  MPI_Get_count(&status, MPI_BYTE, &size);
  *rank = status.MPI_SOURCE;
  return size;
}

static void weft_mpi_fetch(void *bytes, int size, int rank, int tag) {
  MPI_Recv(bytes, size, MPI_BYTE, rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* It comes before the program's own constructors, so that those too run only on rank 0. */
__attribute__((__constructor__(101))) static void weft_mpi_join(void) {
  static const struct weft_transport transport = {weft_mpi_start, weft_mpi_finish,
                                                  weft_mpi_post,  weft_mpi_is_sent,
                                                  weft_mpi_probe, weft_mpi_fetch};
  weft_join_ranks(&transport);
}

#endif
