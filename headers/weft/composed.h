/* The composed operations, each a sequence of atomic calls.
 *
 * This is their only definition. The library compiles it, and Weft's evaluator reads it as it reads
 * a program's own helpers; programs do not include it. For the evaluator's sake every call is
 * direct, every kernel is named, and nothing branches on a status. */
#ifndef WEFT_COMPOSED_H
#define WEFT_COMPOSED_H

#include "../freia.h"

const int32_t freia_morpho_kernel_8c[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
const int32_t freia_morpho_kernel_4c[9] = {0, 1, 0, 1, 1, 1, 0, 1, 0};
const int32_t freia_morpho_kernel_6c[9] = {0, 1, 1, 1, 1, 1, 0, 1, 1};

/* Every operation tests this first, so that none writes anything with a bad connexity. */
static bool weft_is_connexity(int32_t connexity) {
  return connexity == 4 || connexity == 6 || connexity == 8;
}

/* ---- Erosion, dilation and their differences ---- */

freia_status freia_cipo_erode(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                              uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  if (size == 0)
    return freia_aipo_copy(out, in);
  freia_status status = FREIA_OK;
  switch (connexity) {
  case 4:
    status |= freia_aipo_erode_8c(out, in, freia_morpho_kernel_4c);
    for (uint32_t i = 1; i < size; i++)
      status |= freia_aipo_erode_8c(out, out, freia_morpho_kernel_4c);
    break;
  case 6:
    status |= freia_aipo_erode_6c(out, in, freia_morpho_kernel_6c);
    for (uint32_t i = 1; i < size; i++)
      status |= freia_aipo_erode_6c(out, out, freia_morpho_kernel_6c);
    break;
  default:
    status |= freia_aipo_erode_8c(out, in, freia_morpho_kernel_8c);
    for (uint32_t i = 1; i < size; i++)
      status |= freia_aipo_erode_8c(out, out, freia_morpho_kernel_8c);
    break;
  }
  return status;
}

freia_status freia_cipo_dilate(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                               uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  if (size == 0)
    return freia_aipo_copy(out, in);
  freia_status status = FREIA_OK;
  switch (connexity) {
  case 4:
    status |= freia_aipo_dilate_8c(out, in, freia_morpho_kernel_4c);
    for (uint32_t i = 1; i < size; i++)
      status |= freia_aipo_dilate_8c(out, out, freia_morpho_kernel_4c);
    break;
  case 6:
    status |= freia_aipo_dilate_6c(out, in, freia_morpho_kernel_6c);
    for (uint32_t i = 1; i < size; i++)
      status |= freia_aipo_dilate_6c(out, out, freia_morpho_kernel_6c);
    break;
  default:
    status |= freia_aipo_dilate_8c(out, in, freia_morpho_kernel_8c);
    for (uint32_t i = 1; i < size; i++)
      status |= freia_aipo_dilate_8c(out, out, freia_morpho_kernel_8c);
    break;
  }
  return status;
}

freia_status freia_cipo_open(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                             uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_erode(out, in, connexity, size);
  status |= freia_cipo_dilate(out, out, connexity, size);
  return status;
}

freia_status freia_cipo_close(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                              uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_dilate(out, in, connexity, size);
  status |= freia_cipo_erode(out, out, connexity, size);
  return status;
}

freia_status freia_cipo_gradient(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                                 uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  if (!out)
    return FREIA_NULL_PARAM;
  freia_data2d *dilated = freia_common_create_data(out->bpp, out->widthWa, out->heightWa);
  freia_status status = freia_cipo_dilate(dilated, in, connexity, size);
  status |= freia_cipo_erode(out, in, connexity, size);
  status |= freia_aipo_sub(out, dilated, out);
  status |= freia_common_destruct_data(dilated);
  return status;
}

freia_status freia_cipo_inner_gradient(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                                       uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_erode(out, in, connexity, size);
  status |= freia_aipo_sub(out, in, out);
  return status;
}

freia_status freia_cipo_outer_gradient(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                                       uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_dilate(out, in, connexity, size);
  status |= freia_aipo_sub(out, out, in);
  return status;
}

freia_status freia_cipo_open_tophat(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                                    uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_open(out, in, connexity, size);
  status |= freia_aipo_sub(out, in, out);
  return status;
}

freia_status freia_cipo_close_tophat(freia_data2d *out, const freia_data2d *in, int32_t connexity,
                                     uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_close(out, in, connexity, size);
  status |= freia_aipo_sub(out, out, in);
  return status;
}

/* ---- Geodesic operations ---- */

freia_status freia_cipo_geodesic_dilate(freia_data2d *out, const freia_data2d *in,
                                        const freia_data2d *mask, int32_t connexity,
                                        uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_dilate(out, in, connexity, size);
  status |= freia_aipo_inf(out, out, mask);
  return status;
}

freia_status freia_cipo_geodesic_erode(freia_data2d *out, const freia_data2d *in,
                                       const freia_data2d *mask, int32_t connexity, uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_erode(out, in, connexity, size);
  status |= freia_aipo_sup(out, out, mask);
  return status;
}

/* A measure that fails leaves `volume` as it was, which ends the loop. */
freia_status freia_cipo_geodesic_reconstruct_dilate(freia_data2d *out, const freia_data2d *mask,
                                                    int32_t connexity) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  int32_t volume = 0;
  int32_t previous;
  freia_status status = freia_aipo_global_vol(out, &volume);
  do {
    previous = volume;
    status |= freia_cipo_geodesic_dilate(out, out, mask, connexity, 1);
    status |= freia_aipo_global_vol(out, &volume);
  } while (volume != previous);
  return status;
}

freia_status freia_cipo_geodesic_reconstruct_erode(freia_data2d *out, const freia_data2d *mask,
                                                   int32_t connexity) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  int32_t volume = 0;
  int32_t previous;
  freia_status status = freia_aipo_global_vol(out, &volume);
  do {
    previous = volume;
    status |= freia_cipo_geodesic_erode(out, out, mask, connexity, 1);
    status |= freia_aipo_global_vol(out, &volume);
  } while (volume != previous);
  return status;
}

/* The original library left this one empty, and programs may rely on that. */
freia_status freia_cipo_geodesic_reconstruct_dual(freia_data2d *out, const freia_data2d *mask,
                                                  int32_t connexity) {
  (void)out;
  (void)mask;
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  return FREIA_OK;
}

freia_status freia_cipo_geodesic_reconstruct_open(freia_data2d *out, const freia_data2d *in,
                                                  int32_t connexity, uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_erode(out, in, connexity, size);
  status |= freia_cipo_geodesic_reconstruct_dilate(out, in, connexity);
  return status;
}

freia_status freia_cipo_geodesic_reconstruct_close(freia_data2d *out, const freia_data2d *in,
                                                   int32_t connexity, uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_dilate(out, in, connexity, size);
  status |= freia_cipo_geodesic_reconstruct_erode(out, in, connexity);
  return status;
}

freia_status freia_cipo_geodesic_reconstruct_open_tophat(freia_data2d *out, const freia_data2d *in,
                                                         int32_t connexity, uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_geodesic_reconstruct_open(out, in, connexity, size);
  status |= freia_aipo_sub(out, in, out);
  return status;
}

freia_status freia_cipo_geodesic_reconstruct_close_tophat(freia_data2d *out, const freia_data2d *in,
                                                          int32_t connexity, uint32_t size) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_cipo_geodesic_reconstruct_close(out, in, connexity, size);
  status |= freia_aipo_sub(out, out, in);
  return status;
}

freia_status freia_cipo_regional_hminima(freia_data2d *out, const freia_data2d *in, int32_t height,
                                         int32_t connexity) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_aipo_subsat_const(out, in, height);
  status |= freia_cipo_geodesic_reconstruct_dilate(out, in, connexity);
  return status;
}

freia_status freia_cipo_regional_hmaxima(freia_data2d *out, const freia_data2d *in, int32_t height,
                                         int32_t connexity) {
  if (!weft_is_connexity(connexity))
    return FREIA_INVALID_PARAM;
  freia_status status = freia_aipo_addsat_const(out, in, height);
  status |= freia_cipo_geodesic_reconstruct_erode(out, in, connexity);
  return status;
}

/* ---- Other names for atomic operations ---- */

freia_status freia_cipo_global_sad(const freia_data2d *first, const freia_data2d *second,
                                   uint32_t *result) {
  return freia_aipo_global_sad(first, second, result);
}

freia_status freia_cipo_fast_correlation(freia_data2d *out, const freia_data2d *in,
                                         const freia_data2d *reference, uint32_t horizon) {
  return freia_aipo_fast_correlation(out, in, reference, horizon);
}

#endif
