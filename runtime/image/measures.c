#include "runtime/image/measures.h"

#include <string.h>

enum { BYTES = WEFT_WIDEST_VECTOR, WORDS = BYTES / 2, SUMS = BYTES / 4 };

/* The value that changes nothing. */
static int32_t neutral(enum weft_measure measure, uint32_t depth) {
  static const int32_t values[][2] = {
      [WEFT_MINIMUM] = {UINT8_MAX, INT16_MAX},
      [WEFT_MAXIMUM] = {0, INT16_MIN},
      [WEFT_VOLUME] = {0, 0},
  };
  return values[measure][depth == 16];
}

static int32_t combine(enum weft_measure measure, int32_t first, int32_t second) {
  if (measure == WEFT_VOLUME)
    return (int32_t)((uint32_t)first + (uint32_t)second);
  if (measure == WEFT_MINIMUM)
    return first < second ? first : second;
  return first > second ? first : second;
}

void weft_start_measure(union weft_lanes *lanes, enum weft_measure measure, uint32_t depth) {
  const int32_t value = neutral(measure, depth);
  if (depth == 8)
    memset(lanes->bytes, value, BYTES);
  else
    for (int index = 0; index < WORDS; index++)
      lanes->words[index] = (int16_t)value;
}

int32_t weft_combine_lanes(const union weft_lanes *lanes, enum weft_measure measure,
                           uint32_t depth) {
  int32_t value = neutral(measure, depth);
  if (measure == WEFT_VOLUME)
    for (int index = 0; index < SUMS; index++)
      value = combine(measure, value, (int32_t)lanes->sums[index]);
  else if (depth == 8)
    for (int index = 0; index < BYTES; index++)
      value = combine(measure, value, lanes->bytes[index]);
  else
    for (int index = 0; index < WORDS; index++)
      value = combine(measure, value, lanes->words[index]);
  return value;
}

void weft_gather_measures(const struct step *step, struct band_measures bands) {
  for (int32_t index = 0; index < step->measure_count; index++) {
    const enum weft_measure measure = step->measures[index];
    int32_t value = neutral(measure, step->depth);
    for (size_t band = 0; band < bands.count; band++) {
      const union weft_lanes *const lanes = &weft_measures_of_band(bands, band)[index];
      value = combine(measure, value, weft_combine_lanes(lanes, measure, step->depth));
    }
    *step->results[index] = value;
  }
}
