/* What an image region is planned for. */
#ifndef TRANSFORMS_IMAGE_WISHES_H
#define TRANSFORMS_IMAGE_WISHES_H

struct image_wishes {
  int gpu_count;
  int agent_cores; /* 0 unless its stages become agents */
  int line_width;  /* in pixels, for the agents' model */
  int round_steps; /* of a loop, in each pass; 0: Weft chooses */
};

#endif
