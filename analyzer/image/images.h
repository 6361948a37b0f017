/* The images of a region while it is being evaluated. */
#ifndef ANALYZER_IMAGE_IMAGES_H
#define ANALYZER_IMAGE_IMAGES_H

#include "analyzer/image/region.h"

/* The evaluator's client context. */
struct unfolding {
  struct arena *arena;
  struct region *region;
  struct map images; /* by pointer node, or by the object that the region created */
};

struct unfolding *unfolding_of(const struct evaluator *evaluator);
void record_access(struct evaluator *evaluator, struct access access);

/* The image that a pointer leads to, checked to be valid on this path. */
struct image *claim_image(struct evaluator *evaluator, struct value pointer);
/* The same without the check, for a pointer from before the region. */
struct image *entry_image(struct evaluator *evaluator, struct value pointer);
void unite_shapes(struct shape_class *first, struct shape_class *second);

struct value create_image(struct evaluator *evaluator, const struct values *arguments,
                          const struct type *type);
void destroy_image(struct evaluator *evaluator, struct value pointer);
/* Stores the images that the region has changed. */
void leave_images(struct evaluator *evaluator, const struct point *next);

#endif
