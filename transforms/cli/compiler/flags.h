/* The flags of gcc and clang that matter to Weft. Any other goes to the user's compilation only. */
#ifndef TRANSFORMS_CLI_COMPILER_FLAGS_H
#define TRANSFORMS_CLI_COMPILER_FLAGS_H

enum flag_shape {
  FLAG_EXACT,    /* -c */
  FLAG_PREFIX,   /* -O2 */
  FLAG_SEPARATE, /* -Xlinker VALUE */
  FLAG_VALUE,    /* -I VALUE or -IVALUE */
};

enum flag_trait {
  /* Who else gets it: */
  FOR_PARSER = 1 << 0,
  FOR_GENERATED = 1 << 1,   /* the compilation of NAME.weft.c */
  FOR_JOIN = 1 << 2,        /* the link that joins two objects into one */
  FOR_DEVICE_FILE = 1 << 3, /* the host side of NAME.weft.cu; any gcc or clang must know the flag */

  /* What it tells of the command: */
  MAKES_TEXT = 1 << 4,      /* it only preprocesses, or asks about the compiler */
  MAKES_NO_OBJECT = 1 << 5, /* it compiles, but not to machine code */
  MAKES_OBJECTS = 1 << 6,
  LINKS_PARTLY = 1 << 7,
  LINKS_STATICALLY = 1 << 8,
  OPTIMISES_AT_LINK = 1 << 9,

  /* What its value is: */
  NAMES_OUTPUT = 1 << 10,
  NAMES_DEPENDENCY_FILE = 1 << 11,
  NAMES_LANGUAGE = 1 << 12,
  NAMES_LIBRARY = 1 << 13,
  LISTS_PREPROCESSOR_FLAGS = 1 << 14,
  NAMES_FOLDER = 1 << 15,
  NAMES_HEADER = 1 << 16, /* which is sought in the current folder first */
};

struct flag {
  const char *name;
  enum flag_shape shape;
  unsigned traits;
};

/* The flag with the longest name that fits the word, the first of equals, or NULL. */
const struct flag *find_flag(const char *word);

#endif
