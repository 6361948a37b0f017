/* Where a channel's frames are: in one file, or in numbered files of one frame each.
 *
 * A function here that fails has complained. */
#ifndef WEFT_FREIA_LOCATION_H
#define WEFT_FREIA_LOCATION_H

#include <freiaCommonTypes.h>
#include <limits.h>

enum frame_format { FORMAT_BY_EXTENSION, FORMAT_PGM, FORMAT_PNG };

struct location {
  char directory[PATH_MAX]; /* may be empty */
  char file[PATH_MAX];      /* a name, a numbered pattern, or "-" */
  enum frame_format format; /* of output; input is known by its content */
  bool has_start;
  uint32_t start; /* the number of the first file */
};

/* Looks in the environment, and then in ./fdescio. */
bool weft_locate_channel(bool is_input, uint32_t channel, struct location *location);

/* Reads the block called `block` from text in the syntax of fdescio. */
bool weft_parse_fdescio(const char *text, size_t size, const char *block,
                        struct location *location);

bool weft_is_numbered(const struct location *location);

/* The path of the file with this number, or of the only file. */
bool weft_frame_path(const struct location *location, uint64_t number, char path[PATH_MAX]);

#endif
