/* Runs the threads of a block, each as far as it can go before the next has its turn. */
#ifndef STANDIN_BLOCK_HH
#define STANDIN_BLOCK_HH

#include "grid.hh"

namespace standin {

/* Of what a GPU leaves undefined. Unlike 0 and 0xff, it is neutral for no operator. */
constexpr unsigned char poison_byte = 0xa5;

void prepare_blocks(const Grid &grid, void **arguments);
void run_block();

} // namespace standin

#endif
