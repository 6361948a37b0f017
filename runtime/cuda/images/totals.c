/* Measures. All start as 0 and lie side by side, so one fill serves many passes, and one copy from
 * each GPU brings back all those of a pass. */
#include "runtime/cuda/images/device.h"

static bool clear_shares(struct weft_device *device, int band) {
  const size_t size = TOTAL_LIMIT * sizeof **device->shares;
  struct weft_gpu *const gpu = weft_gpu_of_band(device, band);
  if (gpu && !device->shares[band])
    device->shares[band] = weft_gpu_allocate(gpu, size);
  return gpu && device->shares[band] && weft_gpu_fill(gpu, device->shares[band], 0, size);
}

bool weft_reserve_totals(struct weft_device *device, size_t count, int band_count) {
  if (!device->totals)
    device->totals = weft_device_allocate(device, TOTAL_LIMIT * sizeof *device->totals);
  const bool is_full = device->started + count > TOTAL_LIMIT;
  if (!device->totals || (is_full && !weft_settle_totals(device)))
    return false;
  if (is_full)
    device->settled = device->started = 0;
  for (int band = 0; band < device->offload.count; band++)
    if ((device->shares[band] ? is_full : band < band_count) && !clear_shares(device, band))
      return false;
  return true;
}

size_t weft_start_total(struct weft_device *device, struct device_total total) {
  device->totals[device->started] = total;
  return device->started++;
}

static void write_result(const struct device_total *total, unsigned long long value) {
  if (total->kind == WEFT_SUM) {
    *total->result = (int32_t)(uint32_t)value;
    return;
  }
  if (total->kind >= WEFT_FIRST_LEAST) {
    const unsigned long long place = ~value & ((1ULL << WEFT_PLACE_BITS) - 1);
    total->result[1] = (int32_t)(place % (uint32_t)total->width);
    total->result[2] = (int32_t)(place / (uint32_t)total->width);
    value >>= WEFT_PLACE_BITS;
  }
  if (total->kind == WEFT_LEAST || total->kind == WEFT_FIRST_LEAST)
    *total->result = (total->depth == 8 ? UINT8_MAX : INT16_MAX) - (int32_t)value;
  else
    *total->result = (total->depth == 8 ? 0 : INT16_MIN) + (int32_t)value;
}

static bool add_shares(struct weft_device *device, int band, unsigned long long *values) {
  unsigned long long shares[TOTAL_LIMIT];
  const size_t first = device->settled, size = (device->started - first) * sizeof *shares;
  struct weft_gpu *const gpu = weft_gpu_of_band(device, band);
  if (!gpu || !weft_gpu_follow(gpu, WEFT_DOWNLOADS, WEFT_KERNELS) ||
      !weft_download(gpu, weft_plain_copy(shares + first, device->shares[band] + first, size)) ||
      !weft_land(gpu))
    return false;
  for (size_t index = first; index < device->started; index++)
    if (device->totals[index].kind == WEFT_SUM)
      values[index] += shares[index];
    else if (shares[index] > values[index])
      values[index] = shares[index];
  return true;
}

bool weft_settle_totals(struct weft_device *device) {
  if (device->settled == device->started)
    return true;
  unsigned long long values[TOTAL_LIMIT] = {0};
  for (int band = 0; band < device->offload.count; band++)
    if (device->shares[band] && !add_shares(device, band, values))
      return false;
  for (; device->settled < device->started; device->settled++)
    write_result(&device->totals[device->settled], values[device->settled]);
  return true;
}
