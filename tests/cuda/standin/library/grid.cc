#include "grid.hh"

#include "accesses.hh"
#include "block.hh"
#include "memory.hh"
#include "races.hh"
#include "settings.hh"

#include <algorithm>
#include <cstring>

namespace standin {

uint3 thread_index, block_index, block_size, grid_size;
Running running;
__thread bool is_in_kernel;

/* ---- The floating-point unit, without <fenv.h>, for which every program would need -lm ---- */

namespace {
struct RealState {
  uint64_t control, status;
};
} // namespace

#if defined __x86_64__
constexpr RealState usual_reals = {0x1f80, 0}, flushing_reals = {0x9fc0, 0};

static RealState exchange_reals(RealState state) {
  const RealState old = {__builtin_ia32_stmxcsr(), 0};
  __builtin_ia32_ldmxcsr(state.control);
  return old;
}
#elif defined __aarch64__
constexpr RealState usual_reals = {0, 0}, flushing_reals = {1 << 24, 0};

static RealState exchange_reals(RealState state) {
  RealState old;
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(old.control), "=r"(old.status));
  __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(state.control), "r"(state.status));
  return old;
}
#endif

/* ---- Shared memory ---- */

static void poison(Span span) {
  memset(span.start, poison_byte, span.size());
}

static Span without_poison(Span span) {
  const auto is_written = [](char byte) { return byte != (char)poison_byte; };
  span.start = std::find_if(span.start, span.end, is_written);
  while (span.end != span.start && !is_written(span.end[-1]))
    span.end--;
  return span;
}

/* A file's kernels may have far more shared memory than this one, so only the part that its first
 * block has written is poisoned again. */
static void run_blocks(const Grid &grid) {
  const size_t count = (size_t)grid.blocks.x * grid.blocks.y * grid.blocks.z;
  Span used = running.variables.shared;
  for (size_t turn = 0; turn < count; turn++) {
    if (turn == 1)
      used = without_poison(used);
    poison(used);
    block_index = position(grid.is_reversed ? count - 1 - turn : turn, grid.blocks);
    note_block_start();
    run_block();
  }
}

void run_grid(const Grid &grid, void **arguments) {
  block_size = {grid.threads.x, grid.threads.y, grid.threads.z};
  grid_size = {grid.blocks.x, grid.blocks.y, grid.blocks.z};
  running = {grid.device, grid.kernel.variables(), 0, {}};
  open_device(grid.device);
  prepare_checks();
  note_grid_start();
  prepare_blocks(grid, arguments);
  const RealState hosts = exchange_reals(settings().flushes_to_zero ? flushing_reals : usual_reals);
  is_in_kernel = true;
  run_blocks(grid);
  is_in_kernel = false;
  exchange_reals(hosts);
}

} // namespace standin
