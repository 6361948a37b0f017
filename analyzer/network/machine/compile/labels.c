/* Instructions, and the labels that they jump to. */
#include "analyzer/network/machine/compile/compiler.h"

void emit_instruction(struct compiler *compiler, struct instruction instruction, int *label) {
  instruction.position = (int)compiler->code.count;
  instruction.passage = compiler->passage;
  if (instruction.expression) {
    instruction.place = instruction.expression->place;
    instruction.type = instruction.type ? instruction.type : instruction.expression->type;
  }
  APPEND(compiler->arena, &compiler->code, instruction);
  APPEND(compiler->arena, &compiler->targets, label);
}

int *new_label(struct compiler *compiler) {
  return NEW(compiler->arena, int, NOWHERE);
}

int *label_of(struct compiler *compiler, const struct statement *statement, enum jump jump) {
  const int key[] = {statement->number, jump};
  void **slot = map_slot(compiler->arena, &compiler->labels, key, sizeof key);
  return *slot ? *slot : (*slot = new_label(compiler));
}

void place_label(const struct compiler *compiler, int *label) {
  *label = (int)compiler->code.count;
}

void jump_to(struct compiler *compiler, int *label) {
  emit_instruction(compiler, (struct instruction){.opcode = OPCODE_JUMP}, label);
}

void jump_unless(struct compiler *compiler, const struct expression *condition, int *label) {
  compile_value(compiler, condition);
  emit_instruction(compiler, (struct instruction){.opcode = OPCODE_BRANCH, .expression = condition},
                   label);
}
