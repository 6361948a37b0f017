/* The main program of every model: PROGRAM [STEPS [RECORDING]].
 *
 * After each step it prints digests of the outputs, signals and state on stdout, and at the end
 * the median time of the step function on stderr. RECORDING is a file that gets the bytes of the
 * inputs and then the outputs of every step. */
#ifndef DRIVER_H
#define DRIVER_H

#include <stddef.h>

struct bytes {
  const void *start;
  size_t size;
};
#define BYTES_OF(object) {&(object), sizeof(object)}

struct model {
  void (*initialize)(void);
  void (*set_inputs)(int step);
  void (*step)(void);
  int calls_per_step; /* more than one where a call is too short for the clock; inputs are held */
  struct bytes inputs, outputs, signals, state;
};

/* Returns the exit status. */
int drive(const struct model *model, int argc, char **argv);

/* A frame of a dim, noisy scene that drifts and brightens. Its values are in [0, 1]. */
void draw_frame(float *frame, int rows, int columns, int step);

#endif
