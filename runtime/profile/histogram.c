#include "runtime/profile/histogram.h"

#include "runtime/profile/json.h"

enum { FRACTION_BITS = 4 }; /* so the finest bins are a sixteenth of an octave */

static int logarithm(unsigned long long value) {
  value = value << FRACTION_BITS | 1U << FRACTION_BITS;
  const int exponent = 63 - __builtin_clzll(value) - FRACTION_BITS;
  return (exponent << FRACTION_BITS) + (int)(value >> exponent) - (1 << FRACTION_BITS);
}

/* WEFT_BINS if there is no such bin, and no room for it. */
static int bin_for(struct weft_histogram *histogram, int number) {
  int index = 0;
  while (index < histogram->count && histogram->numbers[index] != number)
    index++;
  if (index == histogram->count && index < WEFT_BINS) {
    histogram->numbers[histogram->count++] = (short)number;
    histogram->bins[index] = (struct weft_bin){0};
  }
  return index;
}

static void widen_bins(struct weft_histogram *histogram) {
  const struct weft_histogram old = *histogram;
  histogram->count = 0;
  histogram->coarseness++;
  for (int index = 0; index < old.count; index++) {
    struct weft_bin *const bin = &histogram->bins[bin_for(histogram, old.numbers[index] / 2)];
    bin->weight += old.bins[index].weight;
    bin->sum += old.bins[index].sum;
  }
}

void weft_add_sample(struct weft_histogram *histogram, long long nanoseconds, double weight) {
  nanoseconds = nanoseconds > 0 ? nanoseconds : 0;
  const int number = logarithm(nanoseconds);
  int index;
  while ((index = bin_for(histogram, number >> histogram->coarseness)) == WEFT_BINS)
    widen_bins(histogram);
  histogram->bins[index].weight += weight;
  histogram->bins[index].sum += weight * (double)nanoseconds;
  histogram->weight += weight;
  histogram->sum += weight * (double)nanoseconds;
}

void weft_print_histogram(FILE *file, const struct weft_histogram *histogram) {
  if (!histogram->count)
    return;
  weft_print_field(file, "microseconds", histogram->sum / histogram->weight / 1000);
  fputs(", \"histogram\": [", file);
  for (const struct weft_bin *bin = histogram->bins; bin < histogram->bins + histogram->count;
       bin++) {
    fputs(bin > histogram->bins ? ", [" : "[", file);
    weft_print_decimal(file, bin->sum / bin->weight / 1000);
    fprintf(file, ", %llu]", (unsigned long long)bin->weight);
  }
  fputc(']', file);
}
