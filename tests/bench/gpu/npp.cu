/* Samples as a user of NPP would write them: a chain of steps is one window, and nothing is
 * computed twice or in vain. $NPP_APPLICATION chooses one, and the harness runs it. */
#include "npp_operators.cuh"

/* One run's channels and images. */
struct session {
  freia_dataio input, output;
  image taken[16];
  int count = 0;

  session() {
    freia_common_open_input(&input, 0);
    freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);
  }
  ~session() {
    while (count)
      resident_destruct(taken[--count]);
  }
  image create(uint32_t depth = 8) {
    return taken[count++] = resident_create(depth, input.framewidth, input.frameheight);
  }
  image receive(uint32_t depth = 8) {
    const image frame = create(depth);
    require(resident_receive(frame, &input) == FREIA_OK, "the video", "it is too short");
    return frame;
  }
  void transmit(image frame) {
    resident_transmit(frame, &output);
  }
};

static void anr999(session &run) {
  const image in = run.receive(), high = run.create(), low = run.create(), gradient = run.create();
  measure_minimum(in);
  measure_volume(in, 0);
  dilate(high, in, 10, 10);
  erode(low, in, 10, 10);
  difference(gradient, high, low);
  const measures found = fetch_measures();
  printf("minimum %d, volume %d\n", found.minimum, (int32_t)found.volumes[0]);
  run.transmit(high);
  run.transmit(gradient);
}

static void toggle(session &run) {
  const image in = run.receive(), high = run.create(), out = run.create();
  const image rise = run.create(), fall = run.create(), choice = run.create();
  dilate(high, in, 3, 3);
  erode(out, in, 3, 3);
  difference(rise, high, in);
  difference(fall, in, out);
  NPP(nppiCompare_8u_C1R_Ctx, ROWS(fall), ROWS(rise), ROWS(choice), size_of(in), NPP_CMP_GREATER);
  NPP(nppiCopy_8u_C1MR_Ctx, ROWS(high), ROWS(out), size_of(in), ROWS(choice));
  measure_volume(out, 0);
  printf("volume %d\n", (int32_t)fetch_measures().volumes[0]);
  run.transmit(out);
}

static void oop(session &run) {
  const image frames[] = {run.receive(), run.receive(), run.receive()};
  const image first = run.create(), second = run.create();
  for (const image frame : frames) {
    dilate(first, frame, 1, 1);
    erode(second, frame, 1, 1);
    difference(frame, first, second);
  }
  for (int outer = 0; outer <= 2; outer += 2) {
    difference(first, frames[outer], frames[1]);
    erode(second, first, 1, 1);
    dilate(frames[outer], second, 1, 1);
  }
  lower_to(frames[0], frames[2]);
  compare(first, frames[0], NPP_CMP_GREATER_EQ, 15);
  run.transmit(first);
}

/* Like the peers on the cores, it takes the 16-bit frame to hold 8-bit values. */
static void license_plate(session &run) {
  const image wide = run.receive(16), in = run.create(), mask = run.create();
  const image first = run.create(), second = run.create();
  NPP(nppiConvert_16s8u_C1R_Ctx, WIDE_ROWS(wide), ROWS(in), size_of(in));
  erode(first, in, 15, 0);
  dilate(second, first, 15, 0);
  compare(mask, second, NPP_CMP_GREATER_EQ, 1);
  compare(first, second, NPP_CMP_LESS_EQ, 50);
  lower_to(mask, first);
  dilate(first, in, 8, 0);
  erode(second, first, 8, 0);
  compare(first, second, NPP_CMP_GREATER_EQ, 150);
  lower_to(mask, first);
  erode(first, mask, 0, 4);
  dilate(second, first, 0, 4);
  erode(first, second, 4, 0);
  dilate(mask, first, 4 + 3, 3);
  lower_to(in, mask);
  NPP(nppiConvert_8u16s_C1R_Ctx, ROWS(in), WIDE_ROWS(wide), size_of(in));
  run.transmit(wide);
}

/* The two dilations in the middle of a size are one, and so are the erosions between two sizes. */
static void alternating_filter(session &run) {
  enum { LARGEST_SIZE = 5 };
  const image in = run.receive(), out = run.create();
  erode(out, in, 1, 1);
  for (int size = 1; size <= LARGEST_SIZE; size++) {
    const int reach = size < LARGEST_SIZE ? 2 * size + 1 : size;
    dilate(in, out, 2 * size, 2 * size);
    erode(out, in, reach, reach);
  }
  run.transmit(out);
}

/* Each erosion is one step from the last. */
static void granulometry(session &run) {
  enum { SIEVES = 10 };
  const image eroded[] = {run.receive(), run.create()}, opened = run.create();
  measure_volume(eroded[0], 0);
  for (int size = 1; size <= SIEVES; size++) {
    erode(eroded[size % 2], eroded[1 - size % 2], 1, 1);
    dilate(opened, eroded[size % 2], size, size);
    measure_volume(opened, size);
  }
  const measures found = fetch_measures();
  run.transmit(opened);
  for (int size = 1; size <= SIEVES; size++)
    printf("volume %d\n", (int32_t)(found.volumes[size - 1] - found.volumes[size]));
}

/* The script finds the names here. */
#define COVERS(name) {#name, name}
static const struct {
  const char *name;
  void (*compute)(session &run);
} applications[] = {
    COVERS(alternating_filter), COVERS(anr999), COVERS(granulometry),
    COVERS(license_plate),      COVERS(oop),    COVERS(toggle),
};

int main() {
  const char *const chosen = getenv("NPP_APPLICATION");
  session run;
  for (const auto &application : applications)
    if (chosen && strcmp(chosen, application.name) == 0) {
      application.compute(run);
      return EXIT_SUCCESS;
    }
  return EXIT_FAILURE;
}
