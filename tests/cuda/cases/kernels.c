/* Each kind of loop that becomes a kernel.
 * on cores: a loop has no iterations
 * may fall back: for any reason */
#include "tests/tasks/support.h"

static float clamp(float value, float limit) {
  return value > limit ? limit : value < -limit ? -limit : value;
}

static float shade(const float *in, int at) {
  return clamp(in[at] * 3, 0.75F);
}

#pragma weft tasks
static void map_with_helpers(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) /* kernel */
    out[i] = shade(in, i) + shade(in, n - 1 - i);
}

#pragma weft tasks
static void stencil(float *out, const float *in, int w, int h, int stride) {
  for (int y = 1; y < h - 1; y++) /* teams */
    for (int x = 1; x < w - 1; x++)
      out[y * stride + x] = in[(y - 1) * stride + x] + in[(y + 1) * stride + x] +
                            in[y * stride + x - 1] - in[y * stride + x + 1];
}

#pragma weft tasks
static void column_sums(float *out, const float *in, int w, int h) {
  for (int x = 0; x < w; x++) { /* kernel */
    float sum = 0;
    for (int y = 0; y < h; y++)
      sum += in[y * w + x];
    out[x] = sum;
  }
}

#pragma weft tasks
static long totals(const int *in, int n) {
  long sum = 5;
  unsigned product = 3, parity = 0;
  for (int i = 0; i < n; i++) { /* kernel */
    sum += in[i];
    product *= (unsigned)in[i] | 1;
    parity ^= (unsigned)in[i];
  }
  return sum + product + parity;
}

#pragma weft tasks
static int first_and_last_of_ties(const int *in, int n) {
  int least = 1000, greatest = -1, first = -1, last = -1;
  for (int i = 0; i < n; i++) { /* kernel */
    if (in[i] / 100 < least) {
      least = in[i] / 100;
      first = i;
    }
    if (in[i] / 100 >= greatest) {
      greatest = in[i] / 100;
      last = i;
    }
  }
  return first * SIZE + last;
}

#pragma weft tasks
static float row_peaks(int *places, const float *in, int w, int h) {
  float overall = 0;
  for (int y = 0; y < h; y++) { /* teams */
    float peak = -2;
    int place = -1;
    for (int x = 0; x < w; x++)
      if (in[y * w + x] > peak) {
        peak = in[y * w + x];
        place = x;
      }
    places[y] = place;
    if (peak > overall)
      overall = peak;
  }
  return overall;
}

static struct {
  uint8_t narrow[7];
  int16_t halves[255];
  int words[256];
  long wide[256];
  int many[1 << 16]; /* too many for shared memory */
} bins;

#pragma weft tasks
static void histograms(const uint8_t *in, const uint8_t *more, int n) {
  for (int i = 0; i < n; i++) { /* kernel */
    bins.narrow[in[i] % 7] += 100;
    bins.halves[in[i] % 255]--;
    bins.words[in[i]]++;
    bins.wide[more[i]] += (long)in[i] << 30;
    bins.many[in[i] << 8 | more[i]]++;
  }
}

/* Threads cannot add to such a total at once without touching its neighbours. */
#pragma weft tasks
static void narrow_rows(uint8_t *restrict out, const uint8_t *restrict in) {
  for (int y = 0; y < 20; y++) { /* kernel */
    out[y] = 0;
    for (int x = 0; x < 100; x++)
      out[y] += in[y * 100 + x];
  }
}

static int tile_bins[16];

#pragma weft tasks
static void tiles_with_scratch(int *out, const uint8_t *in) {
  for (int tile = 0; tile < 8; tile++) { /* teams */
    memset(tile_bins, 0, sizeof tile_bins);
    for (int i = 0; i < 500; i++)
      tile_bins[in[tile * 500 + i] >> 4]++;
    for (int bin = 1; bin < 16; bin++)
      tile_bins[bin] += tile_bins[bin - 1];
    for (int i = 0; i < 500; i++)
      out[tile * 500 + i] = tile_bins[in[tile * 500 + i] >> 4];
  }
}

#pragma weft tasks
static int running_pointers(int *out, const uint8_t *in, int n) {
  int last = -1;
  for (int i = 0; i < n; i++) { /* kernel */
    int pair[2];
    pair[i & 1] = *in++;
    pair[~i & 1] = i;
    *out++ = last = pair[0] - pair[1];
  }
  return last;
}

static void trial(int w, int h) {
  TRY(map_with_helpers(floats[0], floats[1], w * h));
  TRY(stencil(floats[0], floats[1], w, h, w + 3));
  TRY(column_sums(floats[0], floats[1], w, h));
  TRY_VALUE(totals(ints[0], w * h));
  TRY_VALUE(first_and_last_of_ties(ints[0], w * h));
  TRY_VALUE(row_peaks(ints[0], floats[0], w, h));
  TRY(histograms(bytes[0], bytes[1], w * h));
  SHOW(bins);
  TRY_VALUE(running_pointers(ints[0], bytes[0], w * h));
}

int main(void) {
  for_each_size(trial);
  TRY(tiles_with_scratch(ints[0], bytes[0]));
  SHOW(tile_bins);
  TRY(narrow_rows(bytes[0], bytes[1]));
}
