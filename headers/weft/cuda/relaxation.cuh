/* Fixed points in which cells only rise: a reconstruction, and the negated distance to a seed.
 *
 * The order of updates does not matter to those. So in each *wave* a block takes a square *patch*
 * to its own fixed point in shared memory, against the cells around it as it found them. A patch
 * works only if a neighbour has changed since the wave before. A block may see another's cells
 * before or after that one raises them: either is below the fixed point, and it looks again in the
 * next wave. */
#ifndef WEFT_CUDA_RELAXATION_CUH
#define WEFT_CUDA_RELAXATION_CUH

#include <weft/cuda/conversion.cuh>

/* A cell rises to its neighbour's height, as far as the mask lets it. An erosion does that to the
 * complements. */
template <int depth> struct weft_flooding {
  enum : int { bits = depth, has_mask = true, nothing = INT16_MIN };
  typedef int16_t cell;

  static WEFT_MEMBER int offer(int neighbour, int limit) {
    return min(neighbour, limit);
  }
};

/* A cell rises to one below its neighbour. */
struct weft_sloping {
  enum : int { bits = 32, has_mask = false, nothing = -INT32_MAX };
  typedef int32_t cell;

  static WEFT_MEMBER int offer(int neighbour, int) {
    return neighbour - 1;
  }
};

template <class rule> struct weft_patch {
  typedef typename rule::cell cell;
  typedef weft_pixel<rule::bits> pixel;
  /* With a ring of cells around it. Rows are an odd number of words, for the sake of the banks. */
  enum : int { side = WEFT_PATCH_SIDE, stride = side + 2 + (sizeof(cell) == 4) };

  const weft_relaxation_job &job;
  cell *cells, *limits; /* the corners inside the ring */
  int left, top, width, height;

  WEFT_MEMBER pixel *pixel_at(const unsigned char *frame, int x, int y) const {
    return weft_row_of<rule::bits>(frame, job.cells.pitch, top + y) + left + x;
  }

  WEFT_MEMBER int flipped(int value) const {
    return job.dilates ? value : ~value;
  }

  WEFT_MEMBER bool is_in_frame(int x, int y) const {
    return left + x >= 0 && left + x < job.cells.width && top + y >= 0 &&
           top + y < job.cells.height;
  }

  WEFT_MEMBER void load_cell(int x, int y) const {
    const volatile pixel *const source =
        pixel_at(job.wave == 1 ? job.start : job.cells.pixels, x, y);
    cells[y * stride + x] = (cell)(is_in_frame(x, y) ? flipped(*source) : rule::nothing);
  }

  WEFT_MEMBER void load(int own) const {
    for (int y = -1; y <= height && own < width; y++)
      load_cell(own, y);
    for (int y = own - 1; y <= height; y += side) {
      load_cell(-1, y);
      load_cell(width, y);
    }
    for (int y = 0; y < height && own < width && rule::has_mask; y++)
      limits[y * stride + own] = (cell)flipped(*pixel_at(job.mask, own, y));
  }

  WEFT_MEMBER void store(int own) const {
    for (int y = 0; y < height && own < width; y++)
      *(volatile pixel *)pixel_at(job.cells.pixels, own, y) =
          (pixel)flipped(cells[y * stride + own]);
  }

  /* Returns the cell's new height. */
  WEFT_MEMBER int raise(int x, int y, int neighbour, bool &has_changed) const {
    const int place = y * stride + x, old = cells[place];
    const int offered = rule::offer(neighbour, rule::has_mask ? limits[place] : 0);
    if (offered <= old)
      return old;
    has_changed = true;
    return cells[place] = (cell)offered;
  }

  WEFT_MEMBER void sweep_row(int y, int right, bool &has_changed) const {
    int x = right < 0 ? 0 : width - 1;
    for (int behind = cells[y * stride + x + right]; x >= 0 && x < width; x -= right)
      behind = raise(x, y, behind, has_changed);
  }

  /* A line that leaves the patch at one side comes back at the other. So in every row each thread
   * has a cell of its own, and the neighbour is the last one that it had or lies in the ring. */
  WEFT_MEMBER void sweep_line(int x, int right, int down, bool &has_changed) const {
    int y = down < 0 ? 0 : height - 1;
    for (int behind = cells[(y + down) * stride + x]; y >= 0 && y < height; y -= down) {
      const int shift = job.is_hexagonal && y & 1 ? -right : right;
      x -= shift;
      if (x < 0 || x >= width) {
        x = x < 0 ? width - 1 : 0;
        behind = cells[(y + down) * stride + x + shift];
      }
      behind = raise(x, y, behind, has_changed);
    }
  }

  /* Lets every cell take from each neighbour in turn. Returns whether any rose. */
  WEFT_MEMBER bool sweep(int own) const {
    bool has_changed = false;
    for (int index = 0; index < 9; index++) {
      const int right = index % 3 - 1, down = index / 3 - 1;
      if (!(job.neighbours >> index & 1) || (!right && !down))
        continue;
      if (down && own < width)
        sweep_line(own, right, down, has_changed);
      if (!down && own < height)
        sweep_row(own, right, has_changed);
      __syncthreads();
    }
    return __syncthreads_or(has_changed);
  }
};

/* Whether this thread finds that a patch next to the block's has changed lately. */
WEFT_INLINE bool weft_has_news(const weft_relaxation_job &job, int across, int down) {
  const int x = across + (int)threadIdx.x % 3 - 1, y = down + (int)threadIdx.x / 3 - 1;
  if (threadIdx.x >= 9 || threadIdx.x == 4 || x < 0 || x >= job.patches_across || y < 0 ||
      y >= job.patches_down)
    return false;
  return ((volatile uint32_t *)job.last_changes)[y * job.patches_across + x] >= job.wave - 1;
}

template <class rule>
static __global__ void __launch_bounds__(WEFT_PATCH_SIDE)
    weft_relax(const weft_relaxation_job job) {
  constexpr int side = WEFT_PATCH_SIDE, stride = weft_patch<rule>::stride;
  __shared__ typename rule::cell cells[(side + 2) * stride];
  __shared__ typename rule::cell limits[rule::has_mask ? side * stride : 1];
  const int across = blockIdx.x % job.patches_across, down = blockIdx.x / job.patches_across;
  if (job.wave > 1 && !__syncthreads_or(weft_has_news(job, across, down)))
    return;
  const int own = threadIdx.x, left = across * side, top = down * side;
  const int width = min(side, job.cells.width - left), height = min(side, job.cells.height - top);
  const weft_patch<rule> patch = {job, cells + stride + 1, limits, left, top, width, height};
  patch.load(own);
  __syncthreads();
  bool has_changed = false;
  while (patch.sweep(own))
    has_changed = true;
  if (has_changed || job.wave == 1)
    patch.store(own);
  if (own == 0 && (has_changed || job.wave == 1))
    ((volatile uint32_t *)job.last_changes)[blockIdx.x] = has_changed ? job.wave : 0;
  if (own == 0 && has_changed && job.changes)
    atomicAdd(job.changes, 1ULL);
}

#endif
