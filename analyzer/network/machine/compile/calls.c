/* Instructions for calls. Compilers differ in the order of arguments, so no answer may rest on the
 * order of the calls in those. */
#include "analyzer/network/machine/compile/compiler.h"

struct search {
  struct conducts *conducts;
  unsigned usage;
};

static bool talks(const struct expression *expression, void *conducts) {
  return expression->kind == EXPRESSION_CALL && habits_of_call(conducts, expression) & HABIT_TALKS;
}

/* What the library gives is unknown in any order. */
static bool add_usage(const struct expression *expression, void *context) {
  struct search *search = context;
  if (expression->kind != EXPRESSION_CALL)
    return false;
  const struct functions callees = callees_of(search->conducts, expression);
  EACH (function, callees)
    if (*function && (*function)->body)
      EACH (deed, conduct_of(search->conducts, *function)->deeds)
        search->usage |= deed->usage & (USAGE_READS | USAGE_WRITES);
  return false;
}

static unsigned usage_of(const struct compiler *compiler, const struct expression *argument) {
  struct search search = {compiler->world->conducts, 0};
  any_subexpression(argument, add_usage, &search);
  return search.usage;
}

static void forget_writes(struct compiler *compiler, const struct expression *call) {
  EACH (argument, call->operands)
    if (usage_of(compiler, *argument) & USAGE_WRITES) {
      EMIT(compiler, OPCODE_OPAQUE, .expression = *argument);
      EMIT(compiler, OPCODE_DROP);
    }
}

static void note_disorder(struct compiler *compiler, const struct expression *call) {
  int *next = new_label(compiler);
  emit_instruction(compiler, (struct instruction){.opcode = OPCODE_UNORDERED, .expression = call},
                   next);
  place_label(compiler, next);
}

void compile_call(struct compiler *compiler, const struct expression *call) {
  int talkers = 0, users = 0;
  EACH (argument, call->operands) {
    talkers += any_subexpression(*argument, talks, compiler->world->conducts);
    users += usage_of(compiler, *argument) != 0;
  }
  if (talkers > 1)
    note_disorder(compiler, call);
  const bool may_interfere = users > 1 && talkers < 2;
  EACH (argument, call->operands) {
    if (may_interfere && usage_of(compiler, *argument))
      forget_writes(compiler, call);
    compile_value(compiler, *argument);
  }
  if (may_interfere)
    forget_writes(compiler, call);
  EMIT(compiler, OPCODE_CALL, .expression = call, .number = (int64_t)call->operands.count - 1);
}
