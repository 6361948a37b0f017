/* The devices, and the report on them. Like all the library's state they are never destroyed, since
 * a program's exit handlers may still call CUDA. */
#ifndef STANDIN_DEVICES_HH
#define STANDIN_DEVICES_HH

#include <standin/api.cuh>

#include <set>

namespace standin {

struct Device {
  cudaError_t sticky_error;
  size_t kernels, bytes_in, bytes_out, allocations, bytes_held, peak_bytes;
  std::set<cudaStream_t> streams; /* that were given a copy, a fill or a kernel */
  std::set<int> launchers;        /* host threads */
};

Device &device(int number);

/* CUDA does not survive fork(), once it has been called. */
bool is_forked();

} // namespace standin

#endif
