/* One kernel for each kind of FREIA operation. A thread takes 16 bytes of a row at a time. */
#ifndef TESTS_BENCH_GPU_UNFUSED_KERNELS_CUH
#define TESTS_BENCH_GPU_UNFUSED_KERNELS_CUH

#include <cuda_runtime.h>
#include <stdint.h>

#define ON_DEVICE __device__ __forceinline__

enum { BLOCK_THREADS = 256, WARP_THREADS = 32 };

template <class Pixel> struct alignas(16) pack {
  enum { count = 16 / sizeof(Pixel) };
  Pixel lanes[count];
};

struct job {
  void *out;
  const void *a, *b;
  int across, height; /* in packs and in rows */
  int constants[9];
};

static ON_DEVICE int own_pack() {
  return blockIdx.x * BLOCK_THREADS + threadIdx.x;
}

/* ---- Pointwise operations ---- */

template <class Pixel, class Formula> static __global__ void map_pixels(const job job) {
  using packed = pack<Pixel>;
  const int place = own_pack();
  if (place >= job.across * job.height)
    return;
  packed a = {}, b = {}, out;
  if (Formula::inputs > 0)
    a = ((const packed *)job.a)[place];
  if (Formula::inputs > 1)
    b = ((const packed *)job.b)[place];
  for (int lane = 0; lane < packed::count; lane++)
    out.lanes[lane] = (Pixel)Formula::of(a.lanes[lane], b.lanes[lane], job.constants[0],
                                         job.constants[1], job.constants[2]);
  ((packed *)job.out)[place] = out;
}

/* The constants are left, top, right, bottom, the colour, and whether to fill the box. */
template <class Pixel> static __global__ void draw_box(const job job) {
  using packed = pack<Pixel>;
  const int place = own_pack(), y = place / job.across, first = place % job.across * packed::count;
  const int left = job.constants[0], top = job.constants[1];
  const int right = job.constants[2], bottom = job.constants[3];
  if (y >= job.height || y < top || y > bottom)
    return;
  const bool is_solid = job.constants[5] || y == top || y == bottom;
  packed out = ((packed *)job.out)[place];
  for (int lane = 0, x = first; lane < packed::count; lane++, x++)
    if (is_solid ? left <= x && x <= right : x == left || x == right)
      out.lanes[lane] = (Pixel)job.constants[4];
  ((packed *)job.out)[place] = out;
}

/* ---- Neighbourhoods ---- */

/* A pack as words, between the word before it and the word after it. */
struct span {
  unsigned words[6];
};

static ON_DEVICE span load_span(const job &job, int x, int y, unsigned outside) {
  const uint4 *const middle = (const uint4 *)job.a + y * job.across + x;
  const uint4 own = *middle;
  const unsigned before = x > 0 ? ((const unsigned *)middle)[-1] : outside;
  const unsigned after = x + 1 < job.across ? ((const unsigned *)middle)[4] : outside;
  return {{before, own.x, own.y, own.z, own.w, after}};
}

template <class Pixel, bool dilates> static ON_DEVICE unsigned extremes(unsigned a, unsigned b) {
  if (sizeof(Pixel) == 1)
    return dilates ? __vmaxu4(a, b) : __vminu4(a, b);
  return dilates ? __vmaxs2(a, b) : __vmins2(a, b);
}

/* The constants select the neighbours. */
template <class Pixel, bool dilates> static __global__ void fold_neighbours(const job job) {
  constexpr unsigned bits = 8 * sizeof(Pixel);
  constexpr unsigned lowest = bits == 8 ? 0 : 0x80008000, nothing = dilates ? lowest : ~lowest;
  const int place = own_pack(), x = place % job.across, y = place / job.across;
  if (y >= job.height)
    return;
  unsigned out[4] = {nothing, nothing, nothing, nothing};
  for (int row = 0; row < 3; row++) {
    const bool left = job.constants[3 * row], middle = job.constants[3 * row + 1],
               right = job.constants[3 * row + 2];
    if (!(left || middle || right) || y + row < 1 || y + row > job.height)
      continue;
    const span line = load_span(job, x, y + row - 1, nothing);
    for (int word = 0; word < 4; word++) {
      const unsigned before = line.words[word], own = line.words[word + 1],
                     after = line.words[word + 2];
      if (left)
        out[word] = extremes<Pixel, dilates>(out[word], __funnelshift_l(before, own, bits));
      if (middle)
        out[word] = extremes<Pixel, dilates>(out[word], own);
      if (right)
        out[word] = extremes<Pixel, dilates>(out[word], __funnelshift_r(own, after, bits));
    }
  }
  ((uint4 *)job.out)[place] = make_uint4(out[0], out[1], out[2], out[3]);
}

/* Lane -1 is the last of the word before the pack. */
template <class Pixel> static ON_DEVICE int lane_of(const span &line, int lane) {
  const int byte = 4 + lane * (int)sizeof(Pixel);
  return (Pixel)(line.words[byte / 4] >> byte % 4 * 8);
}

/* The constants are the weights of a 3x3 mean. */
template <class Pixel> static __global__ void convolve(const job job) {
  using packed = pack<Pixel>;
  const int place = own_pack(), x = place % job.across, y = place / job.across;
  if (y >= job.height)
    return;
  int sums[packed::count] = {}, weights[3] = {};
  for (int row = 0; row < 3; row++) {
    if (y + row < 1 || y + row > job.height)
      continue;
    const span line = load_span(job, x, y + row - 1, 0);
    for (int column = 0; column < 3; column++) {
      weights[column] += job.constants[3 * row + column];
      for (int lane = 0; lane < packed::count; lane++)
        sums[lane] += job.constants[3 * row + column] * lane_of<Pixel>(line, lane + column - 1);
    }
  }
  packed out;
  for (int lane = 0; lane < packed::count; lane++) {
    const bool is_first = lane == 0 && x == 0;
    const bool is_last = lane == packed::count - 1 && x == job.across - 1;
    const int weight = (is_first ? 0 : weights[0]) + weights[1] + (is_last ? 0 : weights[2]);
    out.lanes[lane] = (Pixel)(sums[lane] / (weight ? weight : 1));
  }
  ((packed *)job.out)[place] = out;
}

/* ---- Measures ---- */

/* Each is a sum or a maximum of keys, so that the total can start as zero. */
enum measure { VOLUME, MINIMUM, MAXIMUM };
enum { KEY_BIAS = 1 << 16 };

template <measure kind> static ON_DEVICE unsigned combine(unsigned a, unsigned b) {
  return kind == VOLUME ? a + b : max(a, b);
}

template <class Pixel, measure kind> static __global__ void measure_pixels(const job job) {
  using packed = pack<Pixel>;
  unsigned total = 0;
  for (int place = own_pack(); place < job.across * job.height;
       place += gridDim.x * BLOCK_THREADS) {
    const packed a = ((const packed *)job.a)[place];
    for (const int pixel : a.lanes)
      total = combine<kind>(total, kind == VOLUME    ? pixel
                                   : kind == MAXIMUM ? KEY_BIAS + pixel
                                                     : KEY_BIAS - pixel);
  }
  for (int distance = WARP_THREADS / 2; distance; distance /= 2)
    total = combine<kind>(total, __shfl_down_sync(~0U, total, distance));
  if (threadIdx.x % WARP_THREADS == 0 && kind == VOLUME)
    atomicAdd((unsigned *)job.out, total);
  if (threadIdx.x % WARP_THREADS == 0 && kind != VOLUME)
    atomicMax((unsigned *)job.out, total);
}

#endif
