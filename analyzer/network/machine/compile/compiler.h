/* What the files that turn the tree into the machine's instructions share. */
#ifndef ANALYZER_NETWORK_MACHINE_COMPILE_COMPILER_H
#define ANALYZER_NETWORK_MACHINE_COMPILE_COMPILER_H

#include "analyzer/network/machine/machine.h"

enum { NOWHERE = -1 };

struct compiler {
  struct world *world;
  struct arena *arena;
  const struct function *function;
  const struct statement *block; /* the network's, if this is its routine */
  struct {
    LIST(struct instruction);
  } code;
  struct {
    LIST(int *);
  } targets;         /* by instruction: where its label keeps its position */
  struct map labels; /* int, by statement and jump */
  const struct quiet_code *passage;
  int nesting; /* in expressions */
};

#define EMIT(compiler, ...)                                                                        \
  emit_instruction(compiler, (struct instruction){.opcode = __VA_ARGS__}, NULL)

/* labels.c */
void emit_instruction(struct compiler *compiler, struct instruction instruction, int *label);
int *new_label(struct compiler *compiler);
int *label_of(struct compiler *compiler, const struct statement *statement, enum jump jump);
void place_label(const struct compiler *compiler, int *label);
void jump_to(struct compiler *compiler, int *label);
void jump_unless(struct compiler *compiler, const struct expression *condition, int *label);

/* expressions.c */
/* The address is on the stack, and stays there. */
void compile_filling(struct compiler *compiler, const struct type *type,
                     const struct expression *value);
void compile_value(struct compiler *compiler, const struct expression *expression);

/* calls.c */
void compile_call(struct compiler *compiler, const struct expression *call);

/* passages.c */
void begin_passage(struct compiler *compiler, struct quiet_code pattern, struct place place,
                   enum doubt_kind kind);
/* These two are false if the code must be followed whatever happens. */
bool open_step(struct compiler *compiler, const struct expression *step);
bool open_passage(struct compiler *compiler, const struct statement *statement);
void close_passage(struct compiler *compiler);

/* statements.c */
void compile_return(struct compiler *compiler, const struct expression *value);
void compile_parts(struct compiler *compiler, const struct statement *statement);
/* A block needs no passage beside those of its statements. */
void compile_statement(struct compiler *compiler, const struct statement *statement);

#endif
