/* Instructions for expressions. */
#include "analyzer/network/machine/compile/compiler.h"

void compile_filling(struct compiler *compiler, const struct type *type,
                     const struct expression *value) {
  while (value->kind == EXPRESSION_CONVERT && is_aggregate(value->type))
    value = operand(value, 0);
  if (value->kind != EXPRESSION_BRACES) {
    EMIT(compiler, OPCODE_COPY);
    compile_value(compiler, value);
    EMIT(compiler, OPCODE_STORE, .type = type, .place = value->place);
    EMIT(compiler, OPCODE_DROP);
    return;
  }
  EMIT(compiler, OPCODE_CLEAR, .type = type);
  for (size_t index = 0; index < value->parts.count; index++) {
    const struct field part = value->parts.items[index];
    if (part.width != 8 * part.type->size) /* a bit-field is never known */
      continue;
    EMIT(compiler, OPCODE_COPY);
    EMIT(compiler, OPCODE_PART, .number = part.offset / 8);
    compile_filling(compiler, part.type, operand(value, index));
    EMIT(compiler, OPCODE_DROP);
  }
}

static void compile_address(struct compiler *compiler, const struct expression *lvalue) {
  switch (lvalue->kind) {
  case EXPRESSION_VARIABLE:
  case EXPRESSION_LITERAL:
    EMIT(compiler, OPCODE_ADDRESS, .variable = lvalue->variable);
    if (lvalue->kind == EXPRESSION_LITERAL && is_local(lvalue->variable))
      compile_filling(compiler, lvalue->type, lvalue->variable->initializer);
    break;
  case EXPRESSION_DEREFERENCE:
    compile_value(compiler, operand(lvalue, 0));
    break;
  case EXPRESSION_MEMBER:
    compile_address(compiler, operand(lvalue, 0));
    EMIT(compiler, OPCODE_PART, .number = lvalue->member.offset / 8,
         .type = confines_pointers(compiler->world->conducts, lvalue) ? lvalue->type : NULL);
    break;
  default:
    compile_value(compiler, lvalue);
  }
}

static void compile_assignment(struct compiler *compiler, const struct expression *assignment) {
  const struct expression *target = operand(assignment, 0);
  if (names_bit_field(target)) {
    compile_value(compiler, operand(assignment, 1));
    EMIT(compiler, OPCODE_DROP);
    EMIT(compiler, OPCODE_OPAQUE, .expression = assignment);
    return;
  }
  compile_address(compiler, target);
  compile_value(compiler, operand(assignment, 1));
  EMIT(compiler, assignment->operator_kind ? OPCODE_UPDATE : OPCODE_STORE, .expression = assignment,
       .type = target->type);
}

/* Whether it is a number that may be computed even where the program would not compute it. */
static bool is_inert(const struct expression *expression) {
  static const unsigned kinds =
      1u << EXPRESSION_INTEGER | 1u << EXPRESSION_REAL | 1u << EXPRESSION_VARIABLE |
      1u << EXPRESSION_CONVERT | 1u << EXPRESSION_NEGATE | 1u << EXPRESSION_COMPLEMENT |
      1u << EXPRESSION_NOT | 1u << EXPRESSION_BINARY | 1u << EXPRESSION_CONDITIONAL |
      1u << EXPRESSION_AND | 1u << EXPRESSION_OR;
  EACH (part, expression->operands)
    if (!is_inert(*part))
      return false;
  return kinds >> expression->kind & 1 &&
         (expression->type->kind == TYPE_INTEGER || expression->type->kind == TYPE_REAL);
}

static bool is_named(const struct expression *lvalue) {
  return lvalue->kind == EXPRESSION_MEMBER ? is_named(operand(lvalue, 0))
                                           : lvalue->kind == EXPRESSION_VARIABLE;
}

/* Like is_inert(), for a pointer. One that leads to channels decides the network's shape. */
static bool is_inert_pointer(const struct expression *expression) {
  if (!is_data_pointer(expression->type) || leads_to_channel(expression->type))
    return false;
  if (expression->kind == EXPRESSION_ADDRESS)
    return is_named(operand(expression, 0));
  if (is_named(expression))
    return true;
  EACH (part, expression->operands)
    if (!is_inert(*part) && !is_inert_pointer(*part))
      return false;
  return expression->kind == EXPRESSION_CONVERT || expression->kind == EXPRESSION_BINARY ||
         expression->kind == EXPRESSION_CONDITIONAL;
}

/* A block cannot go both ways. But if neither way does anything, only the value is in doubt. */
static bool compile_selection(struct compiler *compiler, const struct expression *choice) {
  const bool is_conditional = choice->kind == EXPRESSION_CONDITIONAL;
  if (!compiler->block || choice->operands.count != 2u + is_conditional)
    return false;
  for (size_t arm = 1; arm < choice->operands.count; arm++)
    if (!is_inert(operand(choice, arm)) &&
        !(is_conditional && is_inert_pointer(operand(choice, arm))))
      return false;
  EACH (part, choice->operands)
    compile_value(compiler, *part);
  EMIT(compiler, OPCODE_SELECT, .expression = choice);
  return true;
}

static void compile_choice(struct compiler *compiler, const struct expression *choice) {
  int *otherwise = new_label(compiler), *end = new_label(compiler);
  jump_unless(compiler, operand(choice, 0), otherwise);
  if (choice->kind == EXPRESSION_CONDITIONAL) {
    compile_value(compiler, operand(choice, 1));
  } else {
    int *is_false = choice->kind == EXPRESSION_AND ? otherwise : new_label(compiler);
    int *is_true = new_label(compiler);
    if (choice->kind == EXPRESSION_OR) {
      jump_to(compiler, is_true);
      place_label(compiler, otherwise);
    }
    jump_unless(compiler, operand(choice, 1), is_false);
    place_label(compiler, is_true);
    EMIT(compiler, OPCODE_CONSTANT, .number = 1);
    otherwise = is_false;
  }
  jump_to(compiler, end);
  place_label(compiler, otherwise);
  if (choice->kind == EXPRESSION_CONDITIONAL)
    compile_value(compiler, operand(choice, 2));
  else
    EMIT(compiler, OPCODE_CONSTANT);
  place_label(compiler, end);
}

static void compile_block_value(struct compiler *compiler, const struct statement *block) {
  const struct expression *value = block_value(block);
  compiler->nesting++;
  for (size_t index = 0; index + (value != NULL) < block->children.count; index++)
    compile_statement(compiler, block->children.items[index]);
  compiler->nesting--;
  if (value)
    compile_value(compiler, value);
  else
    EMIT(compiler, OPCODE_CONSTANT);
}

void compile_value(struct compiler *compiler, const struct expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_INTEGER:
  case EXPRESSION_REAL:
  case EXPRESSION_FUNCTION:
  case EXPRESSION_TEXT:
    EMIT(compiler, OPCODE_CONSTANT, .expression = expression);
    break;
  case EXPRESSION_VARIABLE:
  case EXPRESSION_LITERAL:
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_MEMBER:
    compile_address(compiler, expression);
    EMIT(compiler, OPCODE_LOAD, .expression = expression, .number = names_bit_field(expression));
    break;
  case EXPRESSION_ADDRESS:
    compile_address(compiler, operand(expression, 0));
    break;
  case EXPRESSION_ASSIGN:
    compile_assignment(compiler, expression);
    break;
  case EXPRESSION_AND:
  case EXPRESSION_OR:
  case EXPRESSION_CONDITIONAL:
    if (!compile_selection(compiler, expression))
      compile_choice(compiler, expression);
    break;
  case EXPRESSION_COMMA:
    compile_value(compiler, operand(expression, 0));
    EMIT(compiler, OPCODE_DROP);
    compile_value(compiler, operand(expression, 1));
    break;
  case EXPRESSION_BLOCK:
    compile_block_value(compiler, expression->block);
    break;
  case EXPRESSION_BRACES:
  case EXPRESSION_OPAQUE:
    EMIT(compiler, OPCODE_OPAQUE, .expression = expression);
    break;
  case EXPRESSION_CALL:
    compile_call(compiler, expression);
    break;
  default:
    EACH (part, expression->operands)
      compile_value(compiler, *part);
    EMIT(compiler, OPCODE_COMPUTE, .expression = expression,
         .number = (int64_t)expression->operands.count - 1);
  }
}
