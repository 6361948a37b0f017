/* FREIA frames, with image regions inside the stages.
 * modes: filter rotate ahead copy classic three created */
#include <freia.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

static freia_dataio input, output;

static freia_data2d *new_frame(void) {
  return freia_common_create_data(8, input.framewidth, input.frameheight);
}

static void outline(freia_data2d *out, const freia_data2d *in) {
  freia_cipo_gradient(out, in, 8, 1);
  freia_aipo_threshold(out, out, 200, 255, true);
}

static void filter(void) {
  freia_data2d *in = new_frame(), *soft = new_frame(), *out = new_frame();
  int32_t volume = 0;
#pragma weft pipeline
  while (freia_common_rx_image(in, &input) == FREIA_OK) {
#pragma weft stage
    freia_cipo_open(soft, in, 8, 1);
#pragma weft stage replicate(2)
    freia_aipo_addsat(soft, soft, in);
    outline(out, soft);
    freia_aipo_global_vol(out, &volume);
#pragma weft stage
    printf("%u: %d %d\n", input.frameindex, volume, freia_common_get(out, 3, 4));
    freia_common_tx_image(out, &output);
  }
  freia_common_tx_image(out, &output);
  freia_common_tx_image(in, &output);
  freia_common_destruct_data(in);
  freia_common_destruct_data(soft);
  freia_common_destruct_data(out);
}

static void rotate(void) {
  freia_data2d *current = new_frame(), *previous = new_frame(), *motion = new_frame();
#pragma weft pipeline
  for (int frame = 0; frame < 20; frame++) {
#pragma weft stage
    if (freia_common_rx_image(current, &input) != FREIA_OK)
      break;
#pragma weft stage replicate(2)
    freia_aipo_absdiff(motion, current, previous);
    freia_cipo_dilate(motion, motion, 8, 2);
#pragma weft stage
    freia_common_tx_image(motion, &output);
    freia_data2d *spare = previous;
    previous = current;
    current = spare;
  }
  freia_common_tx_image(previous, &output);
  freia_common_destruct_data(current);
  freia_common_destruct_data(previous);
  freia_common_destruct_data(motion);
}

static void read_ahead(void) {
  freia_data2d *frame = new_frame();
  freia_status status = freia_common_rx_image(frame, &input);
#pragma weft pipeline
  while (status == FREIA_OK) {
#pragma weft stage replicate(2)
    freia_cipo_close(frame, frame, 4, 2);
#pragma weft stage
    freia_common_tx_image(frame, &output);
    status = freia_common_rx_image(frame, &input);
  }
  freia_common_destruct_data(frame);
}

/* One stage draws on a frame that another has filled, and `out` is its own input. */
static void copy(void) {
  freia_data2d *in = new_frame(), *previous = new_frame(), *out = new_frame();
#pragma weft pipeline
  while (!freia_common_rx_image(in, &input)) {
#pragma weft stage
    freia_common_draw_rect(in, 1, 1, 9, 9, 77);
#pragma weft stage
    freia_aipo_sup(out, out, in);
    freia_aipo_subsat(out, out, previous);
    ((uint8_t *)out->row[2])[3] = ((uint8_t *)in->raw)[5];
#pragma weft stage
    freia_common_tx_image(out, &output);
    freia_aipo_copy(previous, in);
  }
  freia_common_destruct_data(in);
  freia_common_destruct_data(previous);
  freia_common_destruct_data(out);
}

/* Every stage adds to one status, and the kind of erosion is known only when the loop starts. */
static void classic(int32_t connexity) {
  freia_data2d *in = new_frame(), *eroded = new_frame(), *out = new_frame();
  uint8_t *packed = malloc((size_t)input.framewidth * input.frameheight);
  freia_status ret = FREIA_OK;
#pragma weft pipeline
  for (int count = 0; count < 25; count++) {
    ret |= freia_common_rx_image(in, &input);
#pragma weft stage replicate(2)
    ret |= freia_cipo_erode(eroded, in, connexity, 2);
    for (int32_t y = 0; y < 30; y++)
      for (int32_t x = 0; x < 50; x++)
        freia_common_set(out, x, y, 255 - freia_common_get(eroded, x, y));
    ret |= freia_common_export(packed, out);
#pragma weft stage
    ret |= freia_common_tx_image(out, &output);
    fwrite(packed, 1, 500, stdout);
  }
  printf("%d\n", ret);
  free(packed);
  freia_common_destruct_data(in);
  freia_common_destruct_data(eroded);
  freia_common_destruct_data(out);
}

static void three_frames(void) {
  freia_data2d *now = new_frame(), *before = new_frame(), *next = new_frame(), *out = new_frame();
  int has_next = freia_common_rx_image(next, &input) == FREIA_OK;
#pragma weft pipeline
  while (has_next) {
    freia_aipo_absdiff(out, now, before);
    freia_aipo_sup(out, out, next);
#pragma weft stage
    freia_common_tx_image(out, &output);
    freia_data2d *spare = before;
    before = now;
    now = next;
    next = spare;
    has_next = freia_common_rx_image(next, &input) == FREIA_OK;
  }
  freia_common_destruct_data(now);
  freia_common_destruct_data(before);
  freia_common_destruct_data(next);
  freia_common_destruct_data(out);
}

static void created(void) {
#pragma weft pipeline
  for (int count = 0; count < 15; count++) {
#pragma weft stage
    freia_data2d *frame = new_frame();
    freia_common_rx_image(frame, &input);
#pragma weft stage replicate(2)
    freia_data2d *out = freia_common_create_data(8, frame->width, frame->height);
    freia_cipo_erode(out, frame, 8, 1);
    freia_common_destruct_data(frame);
#pragma weft stage
    freia_common_tx_image(out, &output);
    freia_common_destruct_data(out);
  }
}

int main(int argc, char **argv) {
  const char *mode = argv[argc - 1];
  if (freia_common_open_input(&input, 0) != FREIA_OK ||
      freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8) != FREIA_OK)
    return 1;
  if (!strcmp(mode, "filter"))
    filter();
  else if (!strcmp(mode, "rotate"))
    rotate();
  else if (!strcmp(mode, "ahead"))
    read_ahead();
  else if (!strcmp(mode, "copy"))
    copy();
  else if (!strcmp(mode, "classic"))
    classic(argc * 2);
  else if (!strcmp(mode, "three"))
    three_frames();
  else
    created();
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return 0;
}
