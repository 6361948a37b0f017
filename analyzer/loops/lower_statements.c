#include "analyzer/loops/lowering.h"

#include "analyzer/ir/constructs.h"

/* ---- Jumps ---- */

static void emit_leave(struct lowering *lowering, struct step *target) {
  if (!target)
    give_up(lowering, "it jumps elsewhere");
  target->scope.leave_count++;
  emit_step(lowering, (struct step){.kind = STEP_LEAVE, .target = target});
}

static void drop_final_leaves(struct steps *steps, struct step *block) {
  struct step *last = steps->count ? steps->items[steps->count - 1] : NULL;
  if (last && last->kind == STEP_LEAVE && last->target == block) {
    steps->count--;
    block->scope.leave_count--;
  } else if (last && last->kind == STEP_IF) {
    drop_final_leaves(&last->body, block);
    drop_final_leaves(&last->other, block);
  }
}

static struct step *open_block(struct lowering *lowering, struct steps **outer) {
  struct step *block = emit_step(lowering, (struct step){.kind = STEP_BLOCK});
  *outer = divert(lowering, &block->body);
  return block;
}

/* A block that nothing leaves early is only its steps. */
static void close_block(struct lowering *lowering, struct step *block, struct steps *outer) {
  divert(lowering, outer);
  drop_final_leaves(&block->body, block);
  if (block->scope.leave_count)
    return;
  outer->count--;
  EACH (step, block->body)
    APPEND(lowering->algebra->arena, outer, *step);
}

static void set_target(struct lowering *lowering, struct map *targets,
                       const struct statement *statement, struct step *step) {
  *map_address_slot(lowering->algebra->arena, targets, statement) = step;
}

static void lower_jump(struct lowering *lowering, const struct statement *jump) {
  const struct activation *activation = lowering->activation;
  if (jump->kind == STATEMENT_RETURN && !activation->exit)
    give_up(lowering, "it returns from the function");
  if (jump->kind == STATEMENT_RETURN && jump->expression)
    initialize_home(lowering, activation->result, jump->expression);
  if (jump->kind == STATEMENT_RETURN)
    emit_leave(lowering, activation->exit);
  else if (jump->jump.kind == JUMP_GOTO)
    give_up(lowering, "it holds a goto");
  else
    emit_leave(lowering, map_find_address(jump->jump.kind == JUMP_BREAK ? &activation->breaks
                                                                        : &activation->continues,
                                          jump->jump.target));
}

/* ---- Statements ---- */

static void lower_to(struct lowering *lowering, struct steps *output,
                     const struct statement *statement) {
  struct steps *outer = divert(lowering, output);
  emit_statement(lowering, statement);
  divert(lowering, outer);
}

static void lower_if(struct lowering *lowering, const struct statement *choice) {
  const struct term *condition = lower_condition(lowering, choice->expression);
  struct step *step = emit_step(lowering, (struct step){.kind = STEP_IF, .value = condition});
  for (size_t arm = 0; arm < choice->children.count; arm++)
    lower_to(lowering, arm ? &step->other : &step->body, choice->children.items[arm]);
}

static void lower_iteration(struct lowering *lowering, const struct statement *loop) {
  struct steps *outer;
  struct step *block = open_block(lowering, &outer);
  set_target(lowering, &lowering->activation->continues, loop, block);
  if (!loop->loop.tests_first && !map_find_address(&lowering->activation->breaks, loop))
    set_target(lowering, &lowering->activation->breaks, loop, block);
  emit_statement(lowering, last_child(loop));
  close_block(lowering, block, outer);
}

static bool runs_once(const struct statement *loop) {
  const struct expression *condition =
      loop->loop.tests_first ? NULL : unconverted(loop->expression);
  return condition && condition->kind == EXPRESSION_INTEGER && !condition->integer;
}

static void lower_loop(struct lowering *lowering, const struct statement *loop) {
  if (loop->children.count > 1)
    emit_statement(lowering, loop->children.items[0]);
  struct step *step =
      emit_step(lowering, (struct step){.kind = STEP_LOOP,
                                        .value = term_integer(lowering->algebra, int_type, 1),
                                        .scope.is_written = true});
  const struct step *outer_loop = lowering->loop;
  lowering->loop = step;
  set_target(lowering, &lowering->activation->breaks, loop, step);
  struct steps *outer = divert(lowering, &step->other);
  if (loop->loop.tests_first && loop->expression)
    step->value = lower_condition(lowering, loop->expression);
  divert(lowering, &step->body);
  lower_iteration(lowering, loop);
  if (loop->loop.step)
    lower_value(lowering, loop->loop.step);
  if (!loop->loop.tests_first) {
    const struct term *goes_on = lower_condition(lowering, loop->expression);
    divert(lowering, &emit_step(lowering, (struct step){.kind = STEP_IF, .value = goes_on})->other);
    emit_leave(lowering, step);
  }
  divert(lowering, outer);
  lowering->loop = outer_loop;
}

static void emit_case_test(struct lowering *lowering, const struct term *value,
                           const struct statement *label, struct step *target) {
  struct algebra *algebra = lowering->algebra;
  if (label->match.low != label->match.high)
    give_up(lowering, "it has a range of cases");
  const struct term *matches = term_binary(algebra, OPERATOR_EQUAL, value,
                                           term_integer(algebra, value->type, label->match.low));
  struct steps *outer = divert(
      lowering, &emit_step(lowering, (struct step){.kind = STEP_IF, .value = matches})->body);
  emit_leave(lowering, target);
  divert(lowering, outer);
}

/* Each label ends a block, and the innermost block holds the tests. */
static void lower_switch(struct lowering *lowering, const struct statement *choice) {
  const struct statement *body = last_child(choice);
  const struct term *value = temporary(lowering, lower_scalar(lowering, choice->expression))->term;
  const size_t count = choice->cases.count;
  struct step **blocks = NEW_ARRAY(lowering->algebra->arena, struct step *, count + 1);
  struct steps **outers = NEW_ARRAY(lowering->algebra->arena, struct steps *, count + 1);
  for (size_t index = count + 1; index--;)
    blocks[index] = open_block(lowering, &outers[index]);
  set_target(lowering, &lowering->activation->breaks, choice, blocks[count]);
  size_t otherwise = count;
  for (size_t index = 0; index < count; index++) {
    const struct statement *label = choice->cases.items[index];
    if (label->parent != body)
      give_up(lowering, "a case lies inside another statement");
    if (label->match.is_default)
      otherwise = index;
    else
      emit_case_test(lowering, value, label, blocks[index]);
  }
  emit_leave(lowering, blocks[otherwise]);
  size_t closed = 0;
  EACH (child, body->children)
    if ((*child)->kind == STATEMENT_CASE) {
      close_block(lowering, blocks[closed], outers[closed]);
      closed++;
    } else {
      emit_statement(lowering, *child);
    }
  close_block(lowering, blocks[count], outers[count]);
}

static void lower_declaration(struct lowering *lowering, const struct statement *statement) {
  if (statement->expression)
    give_up(lowering, "it declares an array of variable length");
  EACH (each, statement->declaration.variables) {
    const struct variable *variable = *each;
    if (!is_local(variable))
      continue;
    const struct home home = declare_variable(lowering, variable);
    if (variable->initializer)
      initialize_home(lowering, home, variable->initializer);
    else if (home.local)
      emit_set(lowering, home.local, term_zero(lowering->algebra, home.type));
  }
}

static void lower_section(struct lowering *lowering, const struct section *section) {
  const struct home home = lower_place(lowering, section->first);
  if (home.local)
    return;
  if (home.type->size < 0)
    give_up(lowering, "the size of '%s' is not known", home.name);
  const struct term *size = term_long(lowering->algebra, home.type->size);
  if (section->length)
    size = term_wide(lowering->algebra, OPERATOR_MULTIPLY, size,
                     lower_scalar(lowering, section->length));
  emit_step(lowering, (struct step){.kind = STEP_TOUCH,
                                    .address = home.address,
                                    .value = size,
                                    .memory = {.name = home.name,
                                               .is_read = section->is_read,
                                               .is_written = section->is_written}});
}

static void lower_kind(struct lowering *lowering, const struct statement *statement) {
  switch (statement->kind) {
  case STATEMENT_EXPRESSION:
    if (statement->expression)
      lower_value(lowering, statement->expression);
    break;
  case STATEMENT_DECLARATION:
    lower_declaration(lowering, statement);
    break;
  case STATEMENT_BLOCK:
    EACH (child, statement->children)
      emit_statement(lowering, *child);
    break;
  case STATEMENT_IF:
    lower_if(lowering, statement);
    break;
  case STATEMENT_LOOP:
    (runs_once(statement) ? lower_iteration : lower_loop)(lowering, statement);
    break;
  case STATEMENT_SWITCH:
    lower_switch(lowering, statement);
    break;
  case STATEMENT_GOTO:
  case STATEMENT_RETURN:
    lower_jump(lowering, statement);
    break;
  default:
    give_up(lowering, "it holds %s", name_statement(statement));
  }
}

/* One block keeps the sections and the calls that they speak for in one task. */
static void lower_vouched(struct lowering *lowering, const struct statement *statement) {
  struct steps *outer;
  open_block(lowering, &outer);
  EACH (section, statement->task->sections)
    lower_section(lowering, section);
  lowering->trusts_calls = true;
  lower_kind(lowering, statement);
  lowering->trusts_calls = false;
  divert(lowering, outer);
}

static void note_source(struct source_of_step *source, const struct statement *statement) {
  const struct clauses *clauses = statement->task;
  source->statement = statement;
  if (statement->title && !(source->clauses && source->clauses->name))
    source->title = statement->title;
  if (!clauses)
    return;
  source->clauses = clauses;
  source->title = clauses->name ? clauses->name : source->title;
  source->reassociates |= clauses->reassociates;
}

void emit_statement(struct lowering *lowering, const struct statement *statement) {
  const struct source_of_step source = lowering->source;
  const struct place place = lowering->place;
  note_source(&lowering->source, statement);
  lowering->place = statement->place;
  if (statement->marking >= MARKING_FOREIGN)
    give_up(lowering, "it is under %s",
            statement->marking == MARKING_OFF ? "'#pragma weft off'" : "another tool's pragma");
  if (statement->task && statement->task->sections.count && !lowering->trusts_calls &&
      lowering->request.is_vouched[source.index])
    lower_vouched(lowering, statement);
  else
    lower_kind(lowering, statement);
  lowering->source = source;
  lowering->place = place;
}

void lower_body(struct lowering *lowering, const struct statement *body) {
  struct steps *outer;
  struct step *block = open_block(lowering, &outer);
  lowering->activation->exit = block;
  emit_statement(lowering, body);
  close_block(lowering, block, outer);
}
