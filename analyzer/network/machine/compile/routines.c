/* The machine's routines: of functions, network blocks, initializers and DOL's loop. */
#include "analyzer/network/machine/compile/compiler.h"

/* A jump to a statement that is not in the routine ends it. */
static const struct instruction *finish_routine(struct compiler *compiler) {
  EMIT(compiler, OPCODE_FINISH);
  EACH (instruction, compiler->code) {
    const int *target = compiler->targets.items[instruction->position];
    instruction->target = target && *target != NOWHERE ? *target : (int)compiler->code.count - 1;
  }
  return compiler->code.items;
}

static const struct instruction *compile_function(struct compiler compiler) {
  compile_statement(&compiler, compiler.function->body);
  compile_return(&compiler, NULL);
  return finish_routine(&compiler);
}

const struct instruction *routine_of_function(struct world *world,
                                              const struct function *function) {
  return REMEMBERED(world->arena, &world->routines, function,
                    compile_function((struct compiler){world, world->arena, .function = function}));
}

static void compile_skip(struct compiler *compiler, const struct statement *statement) {
  begin_passage(compiler, (struct quiet_code){.statement = statement}, statement->place,
                DOUBT_FINAL);
  close_passage(compiler);
}

/* Whatever may have run some other number of times than once is skipped. */
static void compile_way_to(struct compiler *compiler, const struct statement *goal) {
  const struct statement *parent = goal->parent;
  if (!parent)
    return;
  compile_way_to(compiler, parent);
  bool is_straight = parent->kind == STATEMENT_BLOCK;
  for (int number = parent->number; is_straight && number < goal->number; number++) {
    const struct statement *earlier = compiler->function->statements.items[number];
    is_straight = earlier->kind != STATEMENT_LABEL &&
                  (earlier->kind != STATEMENT_CASE || earlier->parent != parent);
  }
  if (!is_straight && parent->kind == STATEMENT_IF) {
    EMIT(compiler, OPCODE_OPAQUE, .expression = parent->expression);
    EMIT(compiler, OPCODE_DROP);
  } else if (!is_straight) {
    compile_skip(compiler, parent);
  }
  for (size_t index = 0; is_straight && parent->children.items[index] != goal; index++) {
    const struct statement *earlier = parent->children.items[index];
    if (open_passage(compiler, earlier)) {
      compile_parts(compiler, earlier);
      close_passage(compiler);
    } else {
      compile_skip(compiler, earlier);
    }
  }
}

static const struct instruction *compile_block(struct compiler compiler) {
  compile_way_to(&compiler, compiler.block);
  compile_parts(&compiler, compiler.block);
  return finish_routine(&compiler);
}

const struct instruction *routine_of_block(struct world *world, const struct function *function,
                                           const struct statement *block) {
  return REMEMBERED(
      world->arena, &world->routines, block,
      compile_block((struct compiler){world, world->arena, .function = function, .block = block}));
}

const struct instruction *routine_of_initializer(struct world *world,
                                                 const struct variable *variable) {
  struct compiler compiler = {world, world->arena, .function = variable->function};
  EMIT(&compiler, OPCODE_CLEAR, .type = variable->type);
  if (variable->initializer)
    compile_filling(&compiler, variable->type, variable->initializer);
  return finish_routine(&compiler);
}

static const struct instruction *compile_dol(struct compiler compiler, bool repeats) {
  int *top = new_label(&compiler), *goes_on = new_label(&compiler);
  place_label(&compiler, top);
  if (repeats) {
    EMIT(&compiler, OPCODE_DETACHED);
    emit_instruction(&compiler, (struct instruction){.opcode = OPCODE_BRANCH, .type = int_type},
                     goes_on);
    EMIT(&compiler, OPCODE_FINISH);
  }
  place_label(&compiler, goes_on);
  EMIT(&compiler, OPCODE_COPY, .number = 1);
  EMIT(&compiler, OPCODE_COPY, .number = 1);
  EMIT(&compiler, OPCODE_CALL, .number = 1);
  EMIT(&compiler, OPCODE_DROP);
  if (repeats)
    jump_to(&compiler, top);
  return finish_routine(&compiler);
}

const struct instruction *routine_of_dol(struct world *world, bool repeats) {
  static const char keys[2];
  return REMEMBERED(world->arena, &world->routines, &keys[repeats],
                    compile_dol((struct compiler){world, .arena = world->arena}, repeats));
}
