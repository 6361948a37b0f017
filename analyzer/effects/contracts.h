/* Exactly what the library's functions touch, for code that moves memory from one thread to another
 * and so must know which bytes are read and written. Any that is not listed is out of sight. */
#ifndef ANALYZER_EFFECTS_CONTRACTS_H
#define ANALYZER_EFFECTS_CONTRACTS_H

#include "analyzer/ir/tree.h"

/* What a call does besides what its letters say. */
enum behaviour {
  COMPUTES,
  GIVES_CONSTANT, /* a pointer to memory that nothing changes */
  GIVES_BUFFER,   /* a pointer to memory of its own, which it has just filled */
  NUMBERS_FILE,   /* as fileno() */
  GIVES_ARGUMENT, /* its first */
  GIVES_SECOND,
  GIVES_MESSAGE, /* as strerror(), whose text for an unknown number is its thread's */
  SORTS,
  FINDS,          /* a pointer into its first argument, or null */
  MEASURES,       /* a length within the string that is its first argument */
  PARSES,         /* it stores such a pointer through its second */
  TOKENISES,      /* strtok() and its kin */
  SEPARATES,      /* as strsep() */
  ALLOCATES,      /* the size argument, times any count argument, is the block's */
  ALLOCATES_INTO, /* through its first argument */
  OPENS,          /* a stream or a descriptor */
  COPIES_BYTES,
  PUTS_STRING, /* in its first argument */
  READS_ITEMS, /* into its buffer, and returns their number */
  READS_BYTES, /* likewise, but it may return -1 */
  READS_LINE,  /* as fgets() */
  GROWS_LINE,  /* as getline() */
  SCANS,       /* as scanf() */
  GIVES_ERRNO,
  EXITS,
  MAY_EXIT, /* unless its first argument is 0 */
  MAKES_IMAGE,
  OPERATES,  /* on images: it fills the first if all have its shape */
  CONVERTS,  /* the same, at any depths */
  CONVOLVES, /* the same, if the sides of its kernel are odd */
  RECEIVES_FRAME,
  EXPORTS, /* an image to its first argument */
  DRAWS,
};

struct contract {
  const char *name, *arguments; /* see functions.h */
  enum behaviour behaviour;
  int size_argument, count_argument; /* from 1; the size in bytes is their product */
  const char *state;                 /* of the library's, or a standard stream, that it uses */
  const char *lender; /* the function that can make it use the program's memory unseen */
  bool changes_state, reads_errno;
  bool acts; /* outside the program's memory */
};

extern const char FILE_SYSTEM[];

/* NULL if it is not listed, or if the program defines it. */
const struct contract *find_contract(const struct program *program,
                                     const struct function *function);
/* The same, and NULL unless the expression is a call. */
const struct contract *contract_of_call(const struct program *program,
                                        const struct expression *expression);
char letter_of_argument(const struct contract *contract, size_t index);
bool is_stream_letter(int letter);
/* The same for the calls that give the same buffer. */
const void *owner_of_buffer(const struct contract *contract);
/* Whether the pointer that it gives is one that free() takes. */
bool makes_block(const struct contract *contract);

#endif
