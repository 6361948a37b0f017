/* HMAX as a plain program: one scale after another, line by line.
 *
 *     weft cc -O2 sequential.c main.c -lm -o hmax */
#include "lines.h"

enum { PITCH = EDGE + PADDING };

void compute_layers(const struct picture *picture, const struct filters *filters,
                    const struct layers *layers) {
  float window[SIDE * PITCH] = {0}, energies[PITCH] = {0};
  for (int scale = 0; scale < SCALES; scale++)
    for (int line = 0; line < edges[scale]; line++) {
      scale_line(picture, edges[scale], line, &window[(ptrdiff_t)(line % SIDE) * PITCH]);
      const int row = line - BORDER;
      if (row < 0)
        continue;
      filter_line(filters, window, PITCH, row, s1_edge(scale), energies,
                  s1_line(layers, scale, row));
      pool_line(layers, scale, row);
    }
}
