/* Erosions and dilations whose stencils are known only at run time. An erosion is the dilation of
 * the complement. */
#ifndef WEFT_CUDA_MORPHOLOGY_CUH
#define WEFT_CUDA_MORPHOLOGY_CUH

#include <weft/cuda/tile.cuh>

/* Several stencils in turn, which together stay within the halo. */
WEFT_TILE_KERNEL(weft_near_stencils, weft_stencil_job) {
  weft_tile<bits> tile(job.tile);
  const auto flip = weft_simd<bits>::splat(job.dilates ? 0 : -1);
  auto value = tile.load(0) ^ flip;
  for (int step = 0; step < job.count; step++) {
    const auto &stencil = job.stencils[step];
    const auto plane = tile.publish(value, tile.lowest());
    value = plane.at(stencil.right[0], stencil.down[0], stencil.is_hexagonal);
    for (int tap = 1; tap < stencil.count; tap++)
      value =
          weft_sup(value, plane.at(stencil.right[tap], stencil.down[tap], stencil.is_hexagonal));
  }
  tile.store(0, value ^ flip);
}

/* One stencil of any reach, straight from the frame. */
WEFT_TILE_KERNEL(weft_far_stencil, weft_stencil_job) {
  const weft_tile<bits> tile(job.tile);
  const auto flip = weft_simd<bits>::splat(job.dilates ? 0 : -1);
  const auto &stencil = job.stencils[0];
  auto value = tile.lowest();
  for (int tap = 0; tap < stencil.count; tap++) {
    const int right = stencil.right[tap], down = stencil.down[tap];
    value = weft_sup(value, weft_select(tile.inside(right, down), tile.load(0, right, down) ^ flip,
                                        tile.lowest()));
  }
  tile.store(0, value ^ flip);
}

#endif
