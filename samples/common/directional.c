#include "directional.h"

const int32_t kernel_horizontal[9] = {0, 0, 0, 1, 1, 1, 0, 0, 0};
const int32_t kernel_vertical[9] = {0, 1, 0, 0, 1, 0, 0, 1, 0};
const int32_t kernel_rising[9] = {0, 0, 1, 0, 1, 0, 1, 0, 0};

static void mirror(int32_t *mirrored, const int32_t *kernel) {
  for (int i = 0; i < 9; i++)
    mirrored[i] = kernel[8 - i];
}

freia_status directional_erode(freia_data2d *out, const freia_data2d *in, const int32_t *kernel,
                               int32_t connexity, uint32_t size) {
  freia_status ret = FREIA_OK;

  if (!freia_common_check_image_window_compat(out, in, NULL) ||
      !freia_common_check_image_bpp_compat(out, in, NULL)) {
    FREIA_ERROR("the images differ in size or depth\n");
    return FREIA_SIZE_ERROR;
  }
  if (size == 0)
    return freia_aipo_copy(out, in);

  switch (connexity) {
  case 4:
  case 8:
    ret |= freia_aipo_erode_8c(out, in, kernel);
    for (uint32_t i = 1; i < size; i++)
      ret |= freia_aipo_erode_8c(out, out, kernel);
    break;
  case 6:
    ret |= freia_aipo_erode_6c(out, in, kernel);
    for (uint32_t i = 1; i < size; i++)
      ret |= freia_aipo_erode_6c(out, out, kernel);
    break;
  default:
    FREIA_ERROR("the connexity must be 4, 6 or 8\n");
    return FREIA_INVALID_PARAM;
  }
  return ret;
}

freia_status directional_dilate(freia_data2d *out, const freia_data2d *in, const int32_t *kernel,
                                int32_t connexity, uint32_t size) {
  freia_status ret = FREIA_OK;

  if (!freia_common_check_image_window_compat(out, in, NULL) ||
      !freia_common_check_image_bpp_compat(out, in, NULL)) {
    FREIA_ERROR("the images differ in size or depth\n");
    return FREIA_SIZE_ERROR;
  }
  if (size == 0)
    return freia_aipo_copy(out, in);

  switch (connexity) {
  case 4:
  case 8:
    ret |= freia_aipo_dilate_8c(out, in, kernel);
    for (uint32_t i = 1; i < size; i++)
      ret |= freia_aipo_dilate_8c(out, out, kernel);
    break;
  case 6:
    ret |= freia_aipo_dilate_6c(out, in, kernel);
    for (uint32_t i = 1; i < size; i++)
      ret |= freia_aipo_dilate_6c(out, out, kernel);
    break;
  default:
    FREIA_ERROR("the connexity must be 4, 6 or 8\n");
    return FREIA_INVALID_PARAM;
  }
  return ret;
}

freia_status directional_open(freia_data2d *out, const freia_data2d *in, const int32_t *kernel,
                              int32_t connexity, uint32_t size) {
  freia_status ret = FREIA_OK;
  int32_t mirrored[9];

  if (kernel == NULL)
    return FREIA_NULL_PARAM;

  mirror(mirrored, kernel);
  ret |= directional_erode(out, in, kernel, connexity, size);
  ret |= directional_dilate(out, out, mirrored, connexity, size);
  return ret;
}

freia_status directional_close(freia_data2d *out, const freia_data2d *in, const int32_t *kernel,
                               int32_t connexity, uint32_t size) {
  freia_status ret = FREIA_OK;
  int32_t mirrored[9];

  if (kernel == NULL)
    return FREIA_NULL_PARAM;

  mirror(mirrored, kernel);
  ret |= directional_dilate(out, in, kernel, connexity, size);
  ret |= directional_erode(out, out, mirrored, connexity, size);
  return ret;
}
