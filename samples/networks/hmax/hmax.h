/* Layers S1 and C1 of HMAX, a model of object recognition. sequential.c and network.c each define
 * compute_layers(), and give the same bits. */
#ifndef HMAX_H
#define HMAX_H

#ifndef EDGE
#define EDGE 256 /* of the largest scale, in pixels */
#endif

enum {
  SCALES = 12,
  ORIENTATIONS = 3,
  SIDE = 11,         /* of a filter */
  BORDER = SIDE - 1, /* what a scale's edge loses in S1 */
  LANES = 4,         /* so many sums run side by side, so that a compiler can use vectors */
  PADDED_SIDE = 12,  /* a multiple of LANES */
  STRIDE = 5,        /* C1 steps by so many positions of S1, and pools twice as many */
};

_Static_assert(EDGE >= 136 && EDGE <= 4096, "EDGE must be from 136 to 4096");

/* Scale k is smaller by 2^(k/4), and even. */
#define EVEN_EDGE(divisor) (2 * (int)(EDGE / (divisor) / 2))
#define OCTAVE(divisor)                                                                            \
  EVEN_EDGE(divisor), EVEN_EDGE((divisor) * 1.189207115002721),                                    \
      EVEN_EDGE((divisor) * 1.414213562373095), EVEN_EDGE((divisor) * 1.681792830507429)
static const int edges[SCALES] = {OCTAVE(1), OCTAVE(2), OCTAVE(4)};

struct picture {
  int width, height;
  float *pixels;
};

struct filters {
  _Alignas(LANES * sizeof(float)) float weights[SIDE][ORIENTATIONS][PADDED_SIDE];
};

/* Each is a square of positions, row by row, and a position has a value for each orientation. */
struct layers {
  float *s1[SCALES], *c1[SCALES - 1];
};

static inline int s1_edge(int scale) {
  return edges[scale] - BORDER;
}

static inline int c1_edge(int scale) {
  return s1_edge(scale) / STRIDE - 1;
}

/* C1 must hold zeros. */
void compute_layers(const struct picture *picture, const struct filters *filters,
                    const struct layers *layers);

#endif
