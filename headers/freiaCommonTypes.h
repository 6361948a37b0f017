/* Statuses, images and frame channels. */
#ifndef FREIA_COMMON_TYPES_H
#define FREIA_COMMON_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
#define FREIA_BEGIN_DECLARATIONS extern "C" {
#define FREIA_END_DECLARATIONS }
#elif defined(__clang__)
/* The interface uses `bool`, which clang faults in strict C89. */
#define FREIA_BEGIN_DECLARATIONS                                                                   \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc99-extensions\"")
#define FREIA_END_DECLARATIONS _Pragma("clang diagnostic pop")
#else
#define FREIA_BEGIN_DECLARATIONS
#define FREIA_END_DECLARATIONS
#endif

FREIA_BEGIN_DECLARATIONS

typedef void *freia_ptr;

/* Programs accumulate statuses with |=, which keeps the failure nearest to zero. */
typedef int32_t freia_status;

typedef enum freia_status_enum {
  FREIA_OK = 0,
  FREIA_INVALID_PARAM = -1,
  FREIA_TRANSMIT_ERROR = -2,
  FREIA_TIMEOUT = -4,
  FREIA_SIZE_ERROR = -8,
  FREIA_NULL_PARAM = -16,
  FREIA_UNDEF_ERROR = -32,
  FREIA_NOT_IMPLEMENTED = -64,
  FREIA_POOL_EXHAUSTED = -128
} freia_status_enum;

typedef struct freia_data2d {
  freia_ptr raw;  /* the pixels, row after row, with no padding and no alignment */
  freia_ptr *row; /* the start of each row */
  uint32_t bpp;   /* 8 for uint8_t pixels, 16 for int16_t */
  uint32_t width, height;
  uint32_t xStartWa, yStartWa, widthWa, heightWa; /* the working area */
  uint32_t originalWidth;                         /* equals width */
  uint32_t clId;                                  /* 0 */
} freia_data2d;

typedef struct freia_dataio {
  uint32_t frameindex; /* how many frames have passed */
  uint32_t framewidth, frameheight, framebpp;
  int32_t framecount; /* how many may pass; -1 for no limit */
  uint32_t vidchan;
  bool isinput;
  freia_ptr extend; /* the library's own */
} freia_dataio;

FREIA_END_DECLARATIONS

#endif
