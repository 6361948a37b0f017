/* The machine runs C on what is known, and can be stopped, copied and resumed at a channel call.
 *
 * It starts out knowing little: it skips every statement that does not talk, and forgets what that
 * might write. Each unknown value carries a *doubt*, which says where it came from. When an answer
 * hinges on one, the doubt is *sharpened* if it can be, and the work starts again. So the machine
 * comes to follow just the code that decides who talks when.
 *
 * This file has what all its runs for one network share. */
#ifndef ANALYZER_NETWORK_MACHINE_WORLD_H
#define ANALYZER_NETWORK_MACHINE_WORLD_H

#include "analyzer/network/network.h"

enum doubt_kind {
  DOUBT_FINAL,   /* input, or code that the machine cannot follow */
  DOUBT_SKIPPED, /* what a skipped statement may have written */
  DOUBT_CHANNEL, /* bytes from a channel whose values are not followed */
  DOUBT_COUNTER, /* a count that has grown large */
  DOUBT_MODULUS, /* its remainder */
};

enum { NO_DOUBT = -1, PLAIN_DOUBT }; /* every world has the latter, which tells of no source */
enum { NO_END = INT32_MAX };

enum datum_kind {
  DATUM_NUMBER,  /* a real as its bits; a null pointer too */
  DATUM_UNKNOWN, /* `tag` is the doubt */
  DATUM_LARGE, /* above `low`, and `bits` more than a multiple of the modulus; `tag` is the doubt */
  DATUM_POINTER, /* `bits` bytes into the object `tag`, and it stays from `low` up to `high` */
  DATUM_VAGUE,   /* somewhere in such a range, or null; `bits` is the doubt */
  DATUM_CHANNEL, /* `tag` is its number */
  DATUM_ZEROS,   /* any number of bytes, in memory */
};

/* Equal ones have equal bytes. */
struct datum {
  enum datum_kind kind;
  int32_t tag;
  int64_t bits;
  int32_t low, high;
};

struct data {
  LIST(struct datum);
};

/* The offsets in a thing that are `phase` more than a multiple of `period`, which may be 0. */
struct slots {
  int64_t period, phase;
};

/* A pointer that unknown bytes may hold; see prospects.h. */
struct prospect {
  struct datum pointer;
  struct slots slots;
};

struct prospects {
  LIST(struct prospect);
};

struct doubt {
  enum doubt_kind kind;
  int level; /* how often it has been sharpened */
  struct place place;
  const char *subject; /* what a message calls the value */
  int64_t modulus;
  bool is_settled;
  bool is_sent;   /* of a pointer that came through a channel */
  bool is_unseen; /* it is a function whose source is out of sight */
  struct prospects prospects;
  int origin; /* if it has prospects: the same doubt without them */
};

/* Bytes of an object, from `from` up to `to`. */
struct object_bytes {
  int32_t object, from, to;
};

struct piece_of_memory {
  struct object_bytes extent;
  int32_t unused; /* leaves no padding, since pieces are compared as bytes */
  struct datum datum;
};

struct pieces_of_memory {
  LIST(struct piece_of_memory);
};

/* What it does not hold itself is looked up in the one under it. */
struct memory {
  struct pieces_of_memory pieces; /* in order */
  const struct memory *under;
};

enum { LASTING = -1 };

/* What else a write through a pointer may change. */
enum reach_of_alias {
  ALIASES_NOTHING,
  ALIASES_OUTER,  /* what was there before the block's function was called */
  ALIASES_EXPOSED /* also the heap, and the locals whose address is taken */
};

struct thing {
  const char *name;
  struct place place;
  int64_t size;                    /* negative if it is not known */
  int depth;                       /* of the call that it belongs to, or LASTING */
  const struct variable *variable; /* these three may be NULL */
  const struct function *function;
  const char *text;
  int unset;       /* the doubt of bytes that nothing has written */
  bool is_literal; /* a string, wide or not */
  bool is_foreign; /* a pointer to it may in fact be null, or to some other */
  enum reach_of_alias aliases;
  struct prospects prospects; /* of the pointer that it stands in for */
  int namelessness; /* the block's allocations take the name of any holder that scores less */
};

/* How the search for deadlock treats a branch on a doubt that can be sharpened. In this order: */
enum tactic {
  TACTIC_GLANCE,  /* goes both ways, as long as that is little work */
  TACTIC_FOLLOW,  /* sharpens the doubt, and so runs just what the processes would */
  TACTIC_PERSIST, /* goes both ways */
};

struct doubts {
  LIST(struct doubt);
};

/* How sharp the doubts were at some time. */
struct sharpness {
  struct doubts doubts;
  int64_t modulus;
};

struct world {
  struct arena *arena;
  struct conducts *conducts;
  struct network *network;
  struct doubts doubts;
  struct {
    LIST(struct thing);
  } things;
  struct map doubt_numbers, thing_numbers, routines, names, prospects;
  struct map exposures;     /* struct exposure, by a process's function */
  struct automata *shelved; /* or NULL */
  int64_t modulus;
  enum tactic tactic;
  struct sharpness glanced; /* when that tactic was given up */
  bool starts_fresh;        /* variables still have their initial values when its code starts */

  struct memory initial; /* of static variables */
  struct memory built;   /* as the block leaves it */
  struct {
    LIST(struct data);
  } arguments; /* by process */
  struct {
    LIST(struct pieces_of_memory);
  } primers; /* by channel: what the block wrote */
};

/* world.c */
struct world *new_world(struct conducts *conducts, struct network *network);
/* These two give the same number for the same key, and take a pattern for a new one. */
int number_of_doubt(struct world *world, const void *key, int64_t detail, struct doubt pattern);
int number_of_thing(struct world *world, const void *key, int64_t detail, struct thing pattern);
int final_doubt(struct world *world, struct place place, const char *subject);
/* Of a function that may use channels, and whose source is out of sight. */
int doubt_of_unseen(struct world *world, struct place place, const struct function *function);
int doubt_of_channel(struct world *world, int channel);
int origin_of_doubt(const struct world *world, int doubt);
bool can_sharpen(const struct world *world, int doubt);
/* False if it cannot be. */
bool sharpen(struct world *world, int doubt);
/* After too much work: gives up on exact counts. False if none were followed. */
bool blunt_counters(struct world *world);
struct sharpness sharpness_of(const struct world *world);
/* False if nothing changes. */
bool restore_sharpness(struct world *world, const struct sharpness *sharpness);
/* Beyond this a counter is only known to be large. */
int64_t limit_of_counter(const struct doubt *counter);
struct obscurity obscurity_of(const struct world *world, int doubt);

/* data.c */
struct datum known_number(int64_t bits);
struct datum unknown_datum(int doubt);
/* NO_DOUBT if it is known. */
int doubt_in(struct datum datum);
/* PLAIN_DOUBT if it is known, for where only a part of it is left. */
int some_doubt_in(struct datum datum);
bool is_pointing(struct datum datum);
struct datum start_of_thing(const struct world *world, int thing);
struct datum part_at(struct datum pointer, int64_t offset, int64_t size);
struct datum member_at(struct world *world, struct datum pointer, const struct expression *member);
struct datum blurred(struct datum pointer, int doubt);
struct datum real_datum(double real, const struct type *type);
struct datum truth_of(struct world *world, struct datum datum, const struct type *type);
struct datum converted_datum(struct world *world, struct datum datum, const struct type *from,
                             const struct type *to);
/* The operation of `at`, on operands of these types. */
struct datum operated(struct world *world, const struct expression *at, enum operator_kind kind,
                      const struct datum operands[2], const struct type *const types[2]);

/* memory.c */
/* All that it may point to, of `size` bytes; any number if that is negative. */
struct object_bytes extent_at(struct datum pointer, int64_t size);
/* Adds pieces that cover the extent. */
void read_pieces(struct arena *arena, const struct world *world, const struct memory *memory,
                 struct object_bytes extent, struct pieces_of_memory *pieces);
void write_piece(struct arena *arena, struct memory *memory, struct object_bytes extent,
                 struct datum datum);
/* The part of a piece that lies in another range. */
struct piece_of_memory clipped(struct piece_of_memory piece, int32_t from, int32_t to);
/* Pieces that follow each other, as one scalar. */
struct datum joined_pieces(struct world *world, const struct pieces_of_memory *pieces);
void forget_things(const struct world *world, struct memory *memory, int depth);
void forget_thing(struct memory *memory, int thing);

/* block/run.c. Runs the block again, with what has been sharpened since; the network stays as it
 * is. */
void rerun_block(struct world *world);

#endif
