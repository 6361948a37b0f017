/* A distribution of times in a fixed space. Its bins widen as it needs more of them. */
#ifndef WEFT_RUNTIME_PROFILE_HISTOGRAM_H
#define WEFT_RUNTIME_PROFILE_HISTOGRAM_H

#include <stdio.h>

enum { WEFT_BINS = 16 };

/* It starts as zero. */
struct weft_histogram {
  int count, coarseness;
  double weight, sum;
  struct weft_bin {
    double weight, sum;
  } bins[WEFT_BINS];
  short numbers[WEFT_BINS];
};

void weft_add_sample(struct weft_histogram *histogram, long long nanoseconds, double weight);
/* Its mean and its bins as fields in microseconds, unless it is empty. */
void weft_print_histogram(FILE *file, const struct weft_histogram *histogram);

#endif
