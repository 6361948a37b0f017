/* The one table of image operators: the atomic calls of FREIA, and the nodes that Weft adds. */
#ifndef ANALYZER_IMAGE_OPERATORS_H
#define ANALYZER_IMAGE_OPERATORS_H

#include "analyzer/ir/residual.h"

/* Operators of one form are treated alike. A node's operands are its images, then its scalars. */
enum form {
  FORM_POINTWISE,
  FORM_COPY,
  FORM_CAST,
  FORM_MORPHOLOGY,  /* see enum morphology_operand */
  FORM_MEDIAN,      /* (image, nine neighbours) */
  FORM_CONVOLUTION, /* (image, width, height, the weights or one pointer to them) */
  FORM_MEASURE,     /* with one result */
  FORM_LOCATE,      /* with three results: value, x, y */
  FORM_CORRELATION,
  FORM_WINDOW,      /* see enum window_operand */
  FORM_TAPS,        /* see enum taps_operand */
  FORM_SLIDE,       /* (image, left, right): a short window along the row */
  FORM_PACK,        /* (image, reach, least, greatest), or (reach) for the area; see weft/stage.h */
  FORM_UNPACK,      /* (bits, reach) */
  FORM_RECONSTRUCT, /* see enum reconstruct_operand */
  FORM_DISTANCE,    /* (image, whether diagonal steps count as one); see weft/stage.h */
  FORM_LOAD,        /* (pointer): an image as it was when the region was reached */
  FORM_STORE,       /* (image, pointer) */
  FORM_CLAIM,       /* (pointer) */
  FORM_TEMPORARY,   /* (bpp, width, height): a check */
  FORM_CREATE,      /* (bpp, width, height): an image that outlives the region */
};

/* `count` steps of an erosion or a dilation. Each neighbour is 0 or 1. */
enum morphology_operand {
  MORPHOLOGY_COUNT = 1,
  MORPHOLOGY_IS_HEXAGONAL,
  MORPHOLOGY_NEIGHBOURS,
  NEIGHBOUR_COUNT = 9
};

/* The extreme over a rectangle around each pixel, or over its diagonal if the slope is not 0. */
enum window_operand { WINDOW_SLOPE = 1, WINDOW_LEFT, WINDOW_RIGHT, WINDOW_UP, WINDOW_DOWN };

/* The extreme over a list of offsets, each an x and a y. Outside the image, a tap finds the nearest
 * pixel if the node clamps, and otherwise nothing. */
enum taps_operand { TAPS_CLAMPS = 1, TAPS_IS_HEXAGONAL, TAPS_OFFSETS };

/* The marker, or if the condition holds, the fixed point of a step by the neighbours towards the
 * mask. */
enum reconstruct_operand {
  RECONSTRUCT_MASK = 1,
  RECONSTRUCT_CONDITION,
  RECONSTRUCT_IS_HEXAGONAL,
  RECONSTRUCT_NEIGHBOURS
};

struct image_operator {
  struct intrinsic intrinsic; /* the name is the library's, after freia_aipo_ */
  /* A letter for each parameter: o the output, i an image, c an int32_t, u a uint32_t, b a bool,
   * k nine neighbours, w weights, r and R where to put an int32_t and a uint32_t. NULL for the
   * operators that are not the library's. */
  const char *signature;
  enum form form;
  bool commutes;
  bool takes_greatest; /* of those that take an extreme */
  bool is_hexagonal;
  bool divides; /* by its constant */
};

/* The type of the nodes whose value is an image's pixels. */
extern const struct type *const pixels_type;

/* NULL if there is none. */
const struct image_operator *find_operator(const char *name);
/* NULL unless the node is an intrinsic. */
const struct image_operator *operator_of(const struct node *node);
bool has_form(const struct node *node, enum form form);
bool is_operator(const struct node *node, const char *name);
/* Whether it computes on pixels. */
bool is_operation(const struct node *node);

#endif
