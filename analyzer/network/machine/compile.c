/* From the tree to the machine's instructions. */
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
  const struct passage *passage;
  int nesting; /* in expressions */
};

static void compile_value(struct compiler *compiler, const struct expression *expression);
static void compile_statement(struct compiler *compiler, const struct statement *statement);

static void emit_to(struct compiler *compiler, struct instruction instruction, int *label) {
  instruction.position = (int)compiler->code.count;
  instruction.passage = compiler->passage;
  if (instruction.expression) {
    instruction.place = instruction.expression->place;
    instruction.type = instruction.type ? instruction.type : instruction.expression->type;
  }
  APPEND(compiler->arena, &compiler->code, instruction);
  APPEND(compiler->arena, &compiler->targets, label);
}

#define EMIT(compiler, ...) emit_to(compiler, (struct instruction){.opcode = __VA_ARGS__}, NULL)

static int *new_label(struct compiler *compiler) {
  return NEW(compiler->arena, int, NOWHERE);
}

static int *label_of(struct compiler *compiler, const struct statement *statement, enum jump jump) {
  const int key[] = {statement->number, jump};
  void **slot = map_slot(compiler->arena, &compiler->labels, key, sizeof key);
  return *slot ? *slot : (*slot = new_label(compiler));
}

static void place_label(const struct compiler *compiler, int *label) {
  *label = (int)compiler->code.count;
}

static void jump_to(struct compiler *compiler, int *label) {
  emit_to(compiler, (struct instruction){.opcode = OPCODE_JUMP}, label);
}

static void jump_unless(struct compiler *compiler, const struct expression *condition, int *label) {
  compile_value(compiler, condition);
  emit_to(compiler, (struct instruction){.opcode = OPCODE_BRANCH, .expression = condition}, label);
}

/* ---- Expressions ---- */

/* The address is on the stack, and stays there. */
static void compile_filling(struct compiler *compiler, const struct type *type,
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

static bool is_bit_field(const struct expression *lvalue) {
  return lvalue->kind == EXPRESSION_MEMBER && is_scalar(lvalue->type) &&
         (lvalue->member.offset % 8 || lvalue->member.width != 8 * lvalue->type->size);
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
    EMIT(compiler, OPCODE_PART, .number = lvalue->member.offset / 8, .type = lvalue->type);
    break;
  default:
    compile_value(compiler, lvalue);
  }
}

static void compile_assignment(struct compiler *compiler, const struct expression *assignment) {
  const struct expression *target = operand(assignment, 0);
  if (is_bit_field(target)) {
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
  const struct statement *last = last_child(block);
  const bool has_value = last && last->kind == STATEMENT_EXPRESSION && last->expression;
  compiler->nesting++;
  for (size_t index = 0; index + has_value < block->children.count; index++)
    compile_statement(compiler, block->children.items[index]);
  compiler->nesting--;
  if (has_value)
    compile_value(compiler, last->expression);
  else
    EMIT(compiler, OPCODE_CONSTANT);
}

static void compile_value(struct compiler *compiler, const struct expression *expression) {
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
    EMIT(compiler, OPCODE_LOAD, .expression = expression, .number = is_bit_field(expression));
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
  default:
    EACH (part, expression->operands)
      compile_value(compiler, *part);
    EMIT(compiler, expression->kind == EXPRESSION_CALL ? OPCODE_CALL : OPCODE_COMPUTE,
         .expression = expression, .number = (int64_t)expression->operands.count - 1);
  }
}

/* ---- Passages ---- */

struct calls {
  struct conducts *conducts;
  unsigned habits;
  bool has_any;
};

static bool add_call(const struct expression *expression, void *context) {
  struct calls *calls = context;
  calls->has_any |= expression->kind == EXPRESSION_CALL;
  if (expression->kind == EXPRESSION_CALL)
    calls->habits |= habits_of_call(calls->conducts, expression);
  return false;
}

/* The block's routine is of the runs that reach the network, and get through it. */
static bool breaks_out(const struct compiler *compiler, const struct statement *outer,
                       const struct statement *inner) {
  const struct statement *block = compiler->block;
  if (inner->kind == STATEMENT_CASE)
    for (const struct statement *around = inner; around->kind != STATEMENT_SWITCH;
         around = around->parent)
      if (around == outer)
        return true;
  if (inner->kind == STATEMENT_GOTO && !holds(outer, inner->jump.target))
    return !block || (holds(block, inner) && holds(block, inner->jump.target));
  return inner->kind == STATEMENT_LABEL || (inner->kind == STATEMENT_RETURN && !block);
}

static void begin_passage(struct compiler *compiler, struct passage pattern, struct place place,
                          enum doubt_kind kind) {
  const void *key = pattern.statement ? (const void *)pattern.statement : pattern.expression;
  pattern.doubt = number_of_doubt(
      compiler->world, key, 0,
      (struct doubt){.kind = kind, .place = place, .subject = "what this computes"});
  pattern.is_nested = compiler->nesting > 0;
  pattern.outer = compiler->passage;
  struct passage *passage = arena_copy(compiler->arena, &pattern, sizeof pattern);
  compiler->passage = passage;
  emit_to(compiler, (struct instruction){.opcode = OPCODE_SKIP, .place = place}, &passage->end);
}

/* Each of these is false if the code must be followed whatever happens. */
static bool open_quiet(struct compiler *compiler, struct passage pattern, struct place place,
                       struct calls calls) {
  pattern.is_light &= !calls.has_any;
  pattern.may_exit = calls.habits & HABIT_EXITS;
  if (!(calls.habits & HABIT_TALKS))
    begin_passage(compiler, pattern, place, DOUBT_SKIPPED);
  return !(calls.habits & HABIT_TALKS);
}

static bool open_step(struct compiler *compiler, const struct expression *step) {
  struct calls calls = {compiler->world->conducts, 0, false};
  any_subexpression(step, add_call, &calls);
  return open_quiet(compiler, (struct passage){.expression = step, .is_light = true}, step->place,
                    calls);
}

static bool open_passage(struct compiler *compiler, const struct statement *statement) {
  struct passage pattern = {.statement = statement, .is_light = true};
  struct calls calls = {compiler->world->conducts, 0, false};
  for (int number = statement->number; number <= statement->last; number++) {
    const struct statement *inner = compiler->function->statements.items[number];
    pattern.is_light &= inner->kind != STATEMENT_LOOP;
    if (breaks_out(compiler, statement, inner))
      return false;
  }
  any_expression(statement, add_call, &calls);
  return open_quiet(compiler, pattern, statement->place, calls);
}

static void close_passage(struct compiler *compiler) {
  place_label(compiler, &((struct passage *)compiler->passage)->end);
  compiler->passage = compiler->passage->outer;
}

/* ---- Statements ---- */

static void compile_effect(struct compiler *compiler, const struct expression *expression) {
  compile_value(compiler, expression);
  EMIT(compiler, OPCODE_DROP);
}

static void compile_declaration(struct compiler *compiler, const struct statement *declaration) {
  EACH (each, declaration->declaration.variables) {
    const struct variable *variable = *each;
    if (!is_local(variable) || !variable->initializer)
      continue;
    EMIT(compiler, OPCODE_ADDRESS, .variable = variable);
    compile_filling(compiler, variable->type, variable->initializer);
    EMIT(compiler, OPCODE_DROP);
  }
}

static void end_lives(struct compiler *compiler, const struct statement *scope) {
  EACH (child, scope->children)
    if ((*child)->kind == STATEMENT_DECLARATION)
      EACH (variable, (*child)->declaration.variables)
        if (is_local(*variable))
          EMIT(compiler, OPCODE_FORGET, .variable = *variable,
               .place = {scope->place.file, scope->end - 1});
}

static void compile_loop(struct compiler *compiler, const struct statement *loop) {
  int *top = new_label(compiler), *end = label_of(compiler, loop, JUMP_BREAK);
  if (loop->children.count == 2)
    compile_statement(compiler, loop->children.items[0]);
  place_label(compiler, top);
  if (loop->expression && loop->loop.tests_first)
    jump_unless(compiler, loop->expression, end);
  compile_statement(compiler, last_child(loop));
  place_label(compiler, label_of(compiler, loop, JUMP_CONTINUE));
  if (loop->loop.step) {
    const bool is_passage = open_step(compiler, loop->loop.step);
    compile_effect(compiler, loop->loop.step);
    if (is_passage)
      close_passage(compiler);
  }
  if (!loop->loop.tests_first)
    jump_unless(compiler, loop->expression, end);
  jump_to(compiler, top);
  place_label(compiler, end);
  end_lives(compiler, loop);
}

static void compile_switch(struct compiler *compiler, const struct statement *choice) {
  int *end = label_of(compiler, choice, JUMP_BREAK), *otherwise = end;
  compile_value(compiler, choice->expression);
  EACH (each, choice->cases) {
    int *next = new_label(compiler), *match = label_of(compiler, *each, JUMP_GOTO);
    otherwise = (*each)->match.is_default ? match : otherwise;
    if ((*each)->match.is_default)
      continue;
    EMIT(compiler, OPCODE_MATCH, .expression = choice->expression, .statement = *each);
    emit_to(compiler,
            (struct instruction){
                .opcode = OPCODE_BRANCH, .expression = choice->expression, .type = int_type},
            next);
    EMIT(compiler, OPCODE_DROP);
    jump_to(compiler, match);
    place_label(compiler, next);
  }
  EMIT(compiler, OPCODE_DROP);
  jump_to(compiler, otherwise);
  compile_statement(compiler, last_child(choice));
  place_label(compiler, end);
}

static void compile_if(struct compiler *compiler, const struct statement *branch) {
  int *otherwise = new_label(compiler), *end = new_label(compiler);
  jump_unless(compiler, branch->expression, otherwise);
  compile_statement(compiler, branch->children.items[0]);
  jump_to(compiler, end);
  place_label(compiler, otherwise);
  if (branch->children.count == 2)
    compile_statement(compiler, last_child(branch));
  place_label(compiler, end);
}

static void compile_return(struct compiler *compiler, const struct expression *value) {
  if (value)
    compile_value(compiler, value);
  else
    EMIT(compiler, OPCODE_CONSTANT);
  EMIT(compiler, compiler->block ? OPCODE_FINISH : OPCODE_RETURN,
       .type = compiler->function->result);
}

static void compile_parts(struct compiler *compiler, const struct statement *statement) {
  switch (statement->kind) {
  case STATEMENT_DECLARATION:
    compile_declaration(compiler, statement);
    break;
  case STATEMENT_BLOCK:
    EACH (child, statement->children)
      compile_statement(compiler, *child);
    if (statement != compiler->block)
      end_lives(compiler, statement);
    break;
  case STATEMENT_IF:
    compile_if(compiler, statement);
    break;
  case STATEMENT_LOOP:
    compile_loop(compiler, statement);
    break;
  case STATEMENT_SWITCH:
    compile_switch(compiler, statement);
    break;
  case STATEMENT_CASE:
  case STATEMENT_LABEL:
    place_label(compiler, label_of(compiler, statement, JUMP_GOTO));
    break;
  case STATEMENT_GOTO:
    jump_to(compiler, label_of(compiler, statement->jump.target, statement->jump.kind));
    break;
  case STATEMENT_RETURN:
    compile_return(compiler, statement->expression);
    break;
  default:
    if (statement->expression)
      compile_effect(compiler, statement->expression);
  }
}

/* A block needs no passage beside those of its statements. */
static void compile_statement(struct compiler *compiler, const struct statement *statement) {
  const bool is_passage = statement->kind != STATEMENT_BLOCK && open_passage(compiler, statement);
  compile_parts(compiler, statement);
  if (is_passage)
    close_passage(compiler);
}

/* ---- Routines ---- */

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
  begin_passage(compiler, (struct passage){.statement = statement}, statement->place, DOUBT_FINAL);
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
    emit_to(&compiler, (struct instruction){.opcode = OPCODE_BRANCH, .type = int_type}, goes_on);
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
