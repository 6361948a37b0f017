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
  FOR_GENERATED = 1 << 1, /* the compilation of NAME.weft.c */
  FOR_JOIN = 1 << 2,      /* the link that joins two objects into one */

  /* What it tells of the command: */
  MAKES_TEXT = 1 << 3,      /* it only preprocesses, or asks about the compiler */
  MAKES_NO_OBJECT = 1 << 4, /* it compiles, but not to machine code */
  MAKES_OBJECTS = 1 << 5,
  LINKS_PARTLY = 1 << 6,
  LINKS_STATICALLY = 1 << 7,
  OPTIMISES_AT_LINK = 1 << 8,

  /* What its value is: */
  NAMES_OUTPUT = 1 << 9,
  NAMES_DEPENDENCY_FILE = 1 << 10,
  NAMES_LANGUAGE = 1 << 11,
  NAMES_LIBRARY = 1 << 12,
  LISTS_PREPROCESSOR_FLAGS = 1 << 13,
  NAMES_FOLDER = 1 << 14,
  NAMES_HEADER = 1 << 15, /* which is sought in the current folder first */
};

struct flag {
  const char *name;
  enum flag_shape shape;
  unsigned traits;
};

/* The flag with the longest name that fits the word, or NULL. */
const struct flag *find_flag(const char *word);

#endif
