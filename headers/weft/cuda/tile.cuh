/* What fused kernels are written with.
 *
 * Each thread keeps its vector of every image in registers. For a step that reads neighbours, the
 * block *publishes* the image in shared memory. What a thread reads beyond the tile's edge is
 * rubbish, which spreads inwards no further than the steps reach: so it stays in the halo. */
#ifndef WEFT_CUDA_TILE_CUH
#define WEFT_CUDA_TILE_CUH

#include <weft/cuda/operators.cuh>
#include <weft/cuda/quads.cuh>

#define WEFT_TILE_KERNEL(name, job_type)                                                           \
  template <int bits>                                                                              \
  static __global__ void __launch_bounds__(WEFT_TILE_THREADS, 1) name(const job_type job)

WEFT_INLINE int weft_thread_number(void) {
  return threadIdx.y * blockDim.x + threadIdx.x;
}

/* A kernel has only the shared memory that it uses. */
typedef uint4 weft_quads[2][WEFT_TILE_THREADS]; /* of even rows and of odd ones */

WEFT_INLINE weft_quads &weft_shared_quads(int turn) {
  __shared__ weft_quads planes[2];
  return planes[turn];
}

WEFT_INLINE uint32_t &weft_warp_total(int total, int warp) {
  __shared__ uint32_t totals[WEFT_TILE_MEASURES][WEFT_TILE_THREADS / WEFT_WARP];
  return totals[total][warp];
}

/* A published image. It is good until the next is published. */
template <int bits> struct weft_plane {
  typedef weft_simd<bits> vector;
  vector own;
  const weft_quads &quads;

  WEFT_MEMBER uint4 quad_at(int across, int down) const {
    if (across == 0 && down >> 1 == 0)
      return weft_quad_of(own, down);
    const int thread = weft_thread_number() + (down >> 1) * (int)blockDim.x + across;
    return quads[down & 1][thread & (WEFT_TILE_THREADS - 1)];
  }

  WEFT_MEMBER uint4 row_at(int right, int down) const {
    return weft_shifted_quad(right * vector::bytes,
                             [&](int across) { return quad_at(across, down); });
  }

  /* On the odd rows of a hexagonal grid, the lines above and below are mirrored. */
  WEFT_MEMBER vector at(int right, int down, bool is_hexagonal = false) const {
    return weft_join<bits>(row_at(right, down),
                           row_at(is_hexagonal && down ? -right : right, down + 1));
  }
};

template <int bits> struct weft_tile {
  typedef weft_simd<bits> vector;
  const weft_tile_job &job;
  int column, y; /* of this thread's vector */
  bool is_in_core;
  vector in_image; /* a mask */
  int turn = 0;

  WEFT_MEMBER explicit weft_tile(const weft_tile_job &given) : job(given) {
    const int across = threadIdx.x - job.halo.left, down = threadIdx.y - job.halo.up;
    const int core_across = blockDim.x - job.halo.left - job.halo.right;
    const int core_down = blockDim.y - job.halo.up - job.halo.down;
    column = (int)blockIdx.x * core_across + across;
    y = job.made.first + 2 * ((int)blockIdx.y * core_down + down);
    is_in_core = across >= 0 && across < core_across && down >= 0 && down < core_down;
    in_image = inside(0, 0);
  }

  WEFT_MEMBER weft_area<bits> area(weft_rows rows) const {
    return {job.pitch, job.width, rows};
  }

  /* The mask of the lanes whose neighbour at this offset is in the image. */
  WEFT_MEMBER vector inside(int right, int down) const {
    return area({0, job.height}).inside(column, y + down, right);
  }

  static WEFT_MEMBER vector lowest() {
    return vector::splat(vector::least);
  }
  static WEFT_MEMBER vector highest() {
    return vector::splat(vector::greatest);
  }

  static WEFT_MEMBER weft_operand<bits> constant(int32_t value) {
    return {weft_prepare(value)};
  }
  static WEFT_MEMBER weft_operand<bits> divisor(int32_t value) {
    return {weft_prepare_divisor(value)};
  }

  /* ---- Frames ---- */

  WEFT_MEMBER vector load(int input, int right = 0, int down = 0) const {
    return area(job.read).load(job.inputs[input], column, y + down, right);
  }

  WEFT_MEMBER void store(int output, const vector &value) const {
    const weft_area<bits> made = area(job.made);
    WEFT_UNROLLED for (int row = 0; row < 2;
                       row++) if (is_in_core && made.has_quad(column, y + row)) *
        (uint4 *)(job.outputs[output] + made.offset_of(column, y + row)) = weft_quad_of(value, row);
  }

  /* ---- Neighbours ---- */

  /* Two planes take turns. Whoever has passed this barrier is done with the other one, so the next
   * image may overwrite that at once. */
  WEFT_MEMBER weft_plane<bits> publish(const vector &value) {
    weft_quads &quads = weft_shared_quads(turn ^= 1);
    quads[0][weft_thread_number()] = weft_quad_of(value, false);
    quads[1][weft_thread_number()] = weft_quad_of(value, true);
    __syncthreads();
    return {value, quads};
  }

  /* With `border` all around the image. */
  WEFT_MEMBER weft_plane<bits> publish(const vector &value, const vector &border) {
    return publish(weft_select(in_image, value, border));
  }

  /* ---- Measures: each is reduced in the warps at once, and in the block by finish() ---- */

  /* The mask of the pixels that this thread, and no other, counts. */
  WEFT_MEMBER vector counted() const {
    return area({job.made.first, is_in_core ? job.made.end : 0}).inside(column, y);
  }

  /* A merit, above the complement of the first place in the tile that has it. */
  WEFT_MEMBER uint32_t first_greatest(const vector &value) const {
    const vector mask = counted();
    uint32_t best = 0;
    WEFT_UNROLLED for (int lane = 0; lane < 2 * vector::row_lanes; lane++) {
      const uint32_t row = 2 * threadIdx.y + lane / vector::row_lanes;
      const uint32_t place =
          (row * blockDim.x + threadIdx.x) * vector::row_lanes + lane % vector::row_lanes;
      const uint32_t merit = value.pixel(lane) - vector::least;
      best = max(best, mask.pixel(lane) ? merit << 16 | (UINT16_MAX - place) : 0);
    }
    return best;
  }

  /* Complementing reverses the order of pixels, so it makes a least one a greatest. */
  WEFT_MEMBER uint32_t own_total(weft_total kind, const vector &value) const {
    if (kind == WEFT_SUM)
      return weft_sum_of_lanes(value & counted());
    const vector merits = kind == WEFT_LEAST || kind == WEFT_FIRST_LEAST ? ~value : value;
    if (kind >= WEFT_FIRST_LEAST)
      return first_greatest(merits);
    return weft_greatest_lane(weft_select(counted(), merits, lowest())) - vector::least;
  }

  WEFT_MEMBER void measure(int total, weft_total kind, const vector &value) const {
    const uint32_t reduced = weft_reduce_warp(own_total(kind, value), kind == WEFT_SUM);
    if (weft_thread_number() % WEFT_WARP == 0)
      weft_warp_total(total, weft_thread_number() / WEFT_WARP) = reduced;
  }

  /* Turns a place in the tile into one in the image. */
  WEFT_MEMBER unsigned long long placed(uint32_t best) const {
    const int place = UINT16_MAX - (best & UINT16_MAX), tile_width = blockDim.x * vector::row_lanes;
    const long long row = y - 2 * (int)threadIdx.y + place / tile_width;
    const long long x = (column - (int)threadIdx.x) * vector::row_lanes + place % tile_width;
    return (((best >> 16) + 1ULL) << WEFT_PLACE_BITS) - 1 - (row * job.width + x);
  }

  WEFT_MEMBER void finish() const {
    __syncthreads();
    const int total = weft_thread_number();
    if (total >= job.total_count)
      return;
    const int kind = job.total_kinds[total];
    uint32_t value = 0;
    for (unsigned warp = 0; warp < blockDim.x * blockDim.y / WEFT_WARP; warp++)
      value = kind == WEFT_SUM ? value + weft_warp_total(total, warp)
                               : max(value, weft_warp_total(total, warp));
    if (kind == WEFT_SUM)
      atomicAdd(&job.totals[total], (unsigned long long)value);
    else
      atomicMax(&job.totals[total], kind >= WEFT_FIRST_LEAST ? placed(value) : value);
  }

  /* ---- The median ---- */

  /* Element n / 2 of n values is the middle one of nine, once the highest and the lowest pixel have
   * by turns stood in for those that are missing. Of none it is 0. */
  WEFT_MEMBER vector median(const vector &value, const int32_t (&neighbours)[9]) {
    const weft_plane<bits> plane = publish(value);
    vector values[9], filler = highest(), any = {};
    WEFT_UNROLLED for (int index = 0; index < 9; index++) {
      const int right = index % 3 - 1, down = index / 3 - 1;
      const vector present = inside(right, down) & -(int)(neighbours[index] != 0);
      values[index] = weft_select(present, plane.at(right, down), filler);
      filler = filler ^ ~present;
      any = any | present;
    }
    return weft_middle_of_nine(values) & any;
  }
};

#endif
