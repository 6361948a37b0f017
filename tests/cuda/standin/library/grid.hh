/* Runs a kernel on the calling thread, a block at a time. */
#ifndef STANDIN_GRID_HH
#define STANDIN_GRID_HH

#include <standin/device.cuh>

namespace standin {

constexpr unsigned thread_limit = 1024, warp_size = 32;

struct Grid {
  Kernel kernel;
  dim3 blocks, threads;
  int device;
  bool is_reversed;
};

void run_grid(const Grid &grid, void **arguments);

/* The kernel's built-in variables. */
extern uint3 thread_index __asm__("standin_thread_index");
extern uint3 block_index __asm__("standin_block_index");
extern uint3 block_size __asm__("standin_block_size");
extern uint3 grid_size __asm__("standin_grid_size");

/* What runs at this moment. */
struct Running {
  int device;
  Variables variables;
  unsigned thread; /* within its block */
  Span stack;
};
extern Running running;
extern __thread bool is_in_kernel;

inline uint3 position(size_t number, dim3 size) {
  return {unsigned(number % size.x), unsigned(number / size.x % size.y),
          unsigned(number / size.x / size.y)};
}

} // namespace standin

#endif
