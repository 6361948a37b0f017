/* Times the kernels of one GPU, without the copies and the waits between them.
 *
 * It does nothing unless $KERNEL_TIMES names a file. That gets a line for each lap: the seconds
 * that its kernels took, how many they were, and the bytes of the frames that they read and wrote.
 */
#ifndef TESTS_BENCH_GPU_KERNEL_CLOCK_H
#define TESTS_BENCH_GPU_KERNEL_CLOCK_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void clock_start_kernel(void *stream);
void clock_stop_kernel(void *stream);
void clock_count_bytes(size_t bytes);
/* Waits for the kernels. */
void clock_end_lap(void);

#ifdef __cplusplus
}
#endif

#endif
