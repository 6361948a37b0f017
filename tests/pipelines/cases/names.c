/* Names in stages: labels, macros that quote them, and globals that only inner regions pass.
 * modes: plain frames */
#include <freia.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

#define QUOTE(text) #text
#define SPELL(text) QUOTE(text)
#define SHOW(value) printf(SPELL(__LINE__) ": %s = %d\n", #value, value)
#define SHOW_TWICE(value) (SHOW(value), SHOW(value))

enum { LENGTH = 50000 };

static int samples[LENGTH], doubled[LENGTH];
static freia_data2d *frame, *eroded, *edges;
static int32_t volume;

static void set_in_condition(void) {
  char *line;
  if ((line = malloc(1000)) != NULL) {
#pragma weft pipeline
    for (int count = 0; count < 200 && fgets(line, 1000, stdin); count++) {
      line[0] ^= 1;
#pragma weft stage
      fputs(line, stdout);
    }
  }
  free(line);
}

static void labels(void) {
  char end[1000];
#pragma weft pipeline
  for (int count = 0; count < 200 && fgets(end, sizeof end, stdin); count++) {
    int value = atoi(end);
    if (value % 2)
      goto odd;
    value /= 2;
  odd:
    value++;
#pragma weft stage
    if (value % 3) {
      if (value % 5)
        goto end;
      putchar('*');
    end:
      printf("%d %s", value, end);
    }
  }
}

static void quoted(void) {
  int pair[2];
#pragma weft pipeline
  for (int i = 0; i < 20; i++) {
    pair[0] = i;
#pragma weft stage
    SHOW(pair[0]);
  }
#pragma weft pipeline
  for (int i = 0; i < 20; i++) { /* refused: a macro hands 'pair' to another */
    pair[1] = i;
#pragma weft stage
    SHOW_TWICE(pair[1]);
  }
#pragma weft pipeline
  for (int i = 0; i < 20; i++) { /* refused: __COUNTER__ */
    const int number = i + __COUNTER__;
#pragma weft stage
    SHOW(number);
  }
}

static void double_samples(void) {
  for (int k = 0; k < LENGTH; k++)
    doubled[k] = 2 * samples[k];
}

static void split_loop(void) {
#pragma weft pipeline
  for (int i = 0; i < 12; i++) {
    for (int k = 0; k < LENGTH; k++)
      samples[k] = i + k;
#pragma weft stage
#pragma weft tasks
    {
      double_samples();
    }
#pragma weft stage
    printf("%d %d\n", doubled[7], doubled[LENGTH - 1]);
  }
}

static void find_edges(void) {
  freia_cipo_erode(eroded, frame, 8, 2);
  freia_aipo_sub(edges, frame, eroded);
  freia_aipo_global_vol(edges, &volume);
}

static void global_images(void) {
  freia_dataio input;
  if (freia_common_open_input(&input, 0) != FREIA_OK)
    exit(1);
  frame = freia_common_create_data(8, input.framewidth, input.frameheight);
  eroded = freia_common_create_data(8, input.framewidth, input.frameheight);
  edges = freia_common_create_data(8, input.framewidth, input.frameheight);
#pragma weft pipeline
  while (freia_common_rx_image(frame, &input) == FREIA_OK) {
#pragma weft stage replicate(2)
    find_edges();
#pragma weft stage
    printf("%d %d\n", volume, freia_common_get(edges, 3, 4));
  }
  freia_common_close_input(&input);
}

int main(int argc, char **argv) {
  if (*argv[argc - 1] == 'f') {
    global_images();
    return 0;
  }
  set_in_condition();
  labels();
  quoted();
  split_loop();
  return 0;
}
