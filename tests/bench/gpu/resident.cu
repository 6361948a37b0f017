/* Images are kept for later runs, and are not cleared: no sample reads one before writing it. */
#include "resident.cuh"

#undef freia_common_rx_image
#undef freia_common_tx_image
extern "C" decltype(resident_receive) freia_common_rx_image;
extern "C" decltype(resident_transmit) freia_common_tx_image;

static resident *residents;

static resident *add_resident(uint32_t bpp, uint32_t width, uint32_t height) {
  resident *const added = (resident *)calloc(1, sizeof *added);
  freia_ptr *const rows = (freia_ptr *)calloc(height, sizeof *rows);
  require(added && rows, "an image", "not enough memory");
  require(width % 16 == 0, "an image", "its width is no multiple of 16");
  const size_t size = (size_t)width * height * bpp / 8;
  void *pinned;
  CHECKED(cudaMallocHost(&pinned, size));
  CHECKED(cudaMalloc(&added->pixels, size));
  freia_common_init_data(&added->image, pinned, rows, bpp, width, height);
  added->next = residents;
  return residents = added;
}

freia_data2d *resident_create(uint32_t bpp, uint32_t width, uint32_t height) {
  resident *found = residents;
  while (found && (found->is_taken || found->image.bpp != bpp || found->image.width != width ||
                   found->image.height != height))
    found = found->next;
  found = found ? found : add_resident(bpp, width, height);
  found->is_taken = true;
  return &found->image;
}

freia_status resident_destruct(freia_data2d *image) {
  ((resident *)image)->is_taken = false;
  return FREIA_OK;
}

/* The harness stops its watch inside the frame calls, so the GPU must be idle by then. */
freia_status resident_receive(freia_data2d *image, freia_dataio *io) {
  const freia_status status = freia_common_rx_image(image, io);
  if (status == FREIA_OK)
    CHECKED(cudaMemcpy(pixels_of(image), image->raw, bytes_of(image), cudaMemcpyHostToDevice));
  return status;
}

freia_status resident_transmit(const freia_data2d *image, freia_dataio *io) {
  CHECKED(cudaMemcpy(image->raw, pixels_of(image), bytes_of(image), cudaMemcpyDeviceToHost));
  clock_end_lap();
  return freia_common_tx_image(image, io);
}
