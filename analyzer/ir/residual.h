/* What the evaluator leaves of a run of statements: a program in single-assignment form, whose
 * control flow is nested blocks. Nothing in it has a visible effect but the nodes before an exit,
 * so a node that no exit or check needs may be dropped, and a check may give up at any time. */
#ifndef ANALYZER_IR_RESIDUAL_H
#define ANALYZER_IR_RESIDUAL_H

#include "analyzer/ir/arithmetic.h"

enum node_kind {
  NODE_CONSTANT,  /* in no block; an undefined value is a constant too */
  NODE_ARGUMENT,  /* a variable's value, or its address, when the region is reached */
  NODE_READ,      /* (base): memory as it was when the region was reached */
  NODE_CONVERT,   /* (value) */
  NODE_BINARY,    /* (left, right) */
  NODE_SELECT,    /* (condition, if true, if false) */
  NODE_INTRINSIC, /* the client's */
  NODE_BRANCH,    /* (condition), with two blocks that each yield a value for every result */
  NODE_LOOP,      /* (initial values), with a block that runs at least once; it yields the next
                     values, which are also the results, and last whether to run again */
  NODE_CARRIED,   /* in a loop's block: a value from before the iteration */
  NODE_RESULT,    /* (branch, loop or intrinsic) */
  NODE_ASSUME,    /* (condition): a check */
  NODE_CLAIM, /* (base, perhaps a size): a check that memory is there, and apart from other memory
               */
  NODE_WRITE, /* (base, value, whether to write) */
  NODE_EXIT,  /* (the values that the guard takes) */
};

struct nodes {
  LIST(struct node *);
};

struct block {
  struct block *parent;
  int depth;
  bool repeats;    /* it is a loop's block, or inside one */
  bool is_round;   /* a loop's block that holds several iterations of the source's loop */
  bool may_settle; /* a loop's block whose one pass changes only in the images that it is given */
  struct nodes nodes, yields;
};

/* The part of a client's operation that the evaluator and the generic passes go by. */
struct intrinsic {
  const char *name;
  bool is_check;  /* it may give up, and is kept even if nothing uses it */
  bool is_effect; /* it belongs to the exit that follows it */
};

/* The bytes of one object of the program's that the region touches. */
struct memory_use {
  const char *name;
  int64_t from, to;
  bool is_written;
  bool is_needed; /* false if nothing else can point there */
};

/* How the region leaves: at its end, or by a jump of its statements. */
struct exit {
  enum jump jump;
  const struct statement *target;
  struct variables assigned; /* by the guard, from the first operands; a returned value is last */
};

struct node {
  enum node_kind kind;
  int id;
  const struct type *type; /* plain; NULL if the node has no value */
  struct place place;
  struct block *home;
  struct nodes operands;
  struct node *replacement; /* while a pass rewrites the program */
  int uses;                 /* as last counted */
  bool is_late;             /* it depends on pixels, or on a loop's iteration */
  bool is_undefined;
  bool is_pinned; /* to its block; a scalar that is may trap, and follows the checks before it */
  union {
    int64_t integer; /* extended from the type's width */
    double real;
    struct {
      const struct variable *variable;
      bool is_address;
    } argument;
    struct field field;
    enum operator_kind operator_kind;
    struct {
      const struct intrinsic *intrinsic;
      void *subject;
    };
    struct block *blocks[2];
    size_t index;
    const char *reason;
    struct memory_use *memory;
    struct exit *exit;
  };
};

struct residual {
  struct arena *arena;
  struct block *top;
  struct block *current;        /* where new nodes go */
  struct place place;           /* of new nodes */
  struct map constants, shared; /* constants and pure scalars are each made once */
  int node_count;
};

struct residual *new_residual(struct arena *arena);
struct block *new_block(struct residual *residual, struct block *parent);
bool encloses(const struct block *outer, const struct block *inner);
size_t block_count(const struct node *node);
bool is_check(const struct node *node);
/* Whether it is a check, or has one in its blocks. */
bool holds_check(const struct node *node);
bool is_effect(const struct node *node);

#define OPERANDS(...)                                                                              \
  (struct nodes) {                                                                                 \
    .items = (struct node *[]){__VA_ARGS__}, .count = COUNT(((struct node *[]){__VA_ARGS__}))      \
  }
#define NO_OPERANDS ((struct nodes){0})

/* A node in no block yet, with a copy of the operands. */
struct node *new_node(struct residual *residual, enum node_kind kind, const struct type *type,
                      struct nodes operands);
struct node *place_node(struct residual *residual, struct block *block, struct node *node);
void remove_node(const struct node *node);
/* A new node, pinned to the end of the current block. */
struct node *add_node(struct residual *residual, enum node_kind kind, const struct type *type,
                      struct nodes operands);
struct node *add_result(struct residual *residual, struct node *source, size_t index,
                        const struct type *type);
/* The outermost block in which all the operands are known. */
struct block *earliest_block(const struct residual *residual, struct nodes operands);
struct node *input(const struct node *node, size_t index);

/* Every node in order, those of a branch or a loop before the node itself. */
struct nodes all_nodes(struct arena *arena, const struct block *block);
void count_uses(const struct residual *residual);

/* ---- Scalars, which are folded, or put as far out as their operands allow ---- */

struct node *integer_constant(struct residual *residual, const struct type *type, int64_t value);
struct node *real_constant(struct residual *residual, const struct type *type, double value);
struct node *undefined(struct residual *residual, const struct type *type);
struct node *argument(struct residual *residual, const struct variable *variable, bool is_address);
struct node *convert(struct residual *residual, const struct type *type, struct node *value);
/* The right operand has the left one's type, but for a shift or a pointer's offset in bytes.
 * Integers wrap, and the xor of a real with -0.0 negates it; the caller sees to it that a division
 * or a shift is defined. */
struct node *binary(struct residual *residual, enum operator_kind kind, struct node *left,
                    struct node *right);
/* An int that is 0 or 1. */
struct node *truth(struct residual *residual, struct node *value);
struct node *negation(struct residual *residual, struct node *value);
struct node *selection(struct residual *residual, struct node *condition, struct node *if_true,
                       struct node *if_false);
/* What a bit-field of this width holds after it is assigned the value. */
struct node *truncation(struct residual *residual, struct node *value, int64_t width);

bool is_constant(const struct node *node);
bool is_integer(const struct node *node, int64_t value);

#endif
