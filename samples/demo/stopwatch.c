/* Times an unchanged program from rx_image to tx_image, so that neither its start nor the coding
 * of its files counts. Link with --wrap for main and those two. The program runs several times,
 * and the best time goes to stdout, in milliseconds. */
#include <freia.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <time.h>

enum { RUNS = 5 };

int real_main(int argc, char **argv) __asm__("__real_main");
int timed_main(int argc, char **argv) __asm__("__wrap_main");
freia_status real_receive(freia_data2d *image,
                          freia_dataio *channel) __asm__("__real_freia_common_rx_image");
freia_status timed_receive(freia_data2d *image,
                           freia_dataio *channel) __asm__("__wrap_freia_common_rx_image");
freia_status real_transmit(const freia_data2d *image,
                           freia_dataio *channel) __asm__("__real_freia_common_tx_image");
freia_status timed_transmit(const freia_data2d *image,
                            freia_dataio *channel) __asm__("__wrap_freia_common_tx_image");

static double received_at, best;

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

freia_status timed_receive(freia_data2d *image, freia_dataio *channel) {
  freia_status status = real_receive(image, channel);
  received_at = milliseconds();
  return status;
}

freia_status timed_transmit(const freia_data2d *image, freia_dataio *channel) {
  double elapsed = milliseconds() - received_at;
  if (best == 0 || elapsed < best)
    best = elapsed;
  return real_transmit(image, channel);
}

int timed_main(int argc, char **argv) {
  /* Freed images stay mapped, so only the first run pays for page faults. */
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);

  for (int run = 0; run < RUNS; run++) {
    int status = real_main(argc, argv);
    if (status != 0)
      return status;
  }
  printf("%.3f\n", best);
  return 0;
}
