/* Statements. Every jump leads forward, and waits as a leap until the walk gets there. */
#include "analyzer/ir/constructs.h"
#include "analyzer/pipeline/walk/walker.h"

static void leap_to(struct walker *walker, enum jump kind, const struct statement *target) {
  if (walker->now.knowledge)
    APPEND(walker->arena, &walker->leaps,
           (struct leap){kind, target, walker->activation, walker->now});
  walker->now.knowledge = NULL;
}

struct moment land_leaps(struct walker *walker, enum jump kind, const struct statement *target) {
  struct moment joined = {0};
  size_t kept = 0;
  EACH (leap, walker->leaps)
    if (leap->kind == kind && leap->target == target && leap->activation == walker->activation)
      joined = join_moments(walker, joined, leap->moment);
    else
      walker->leaps.items[kept++] = *leap;
  walker->leaps.count = kept;
  return joined;
}

static void walk_arm(struct walker *walker, const struct statement *arm) {
  const bool was_conditional = walker->spot.is_conditional;
  walker->spot.is_conditional = true;
  walk_statement(walker, arm);
  walker->spot.is_conditional = was_conditional;
}

static void walk_if(struct walker *walker, const struct statement *choice) {
  const struct moments fork = branch_on(walker, choice->expression);
  walker->now = fork.yes;
  walk_arm(walker, choice->children.items[0]);
  const struct moment first = walker->now;
  walker->now = fork.no;
  if (choice->children.count > 1)
    walk_arm(walker, choice->children.items[1]);
  walker->now = join_moments(walker, first, walker->now);
}

static void walk_switch(struct walker *walker, const struct statement *choice) {
  const struct quantity *value = evaluate_quantity(walker, choice->expression);
  const struct statement *otherwise = NULL;
  int64_t constant = 0;
  const bool is_constant = as_number(value->number, &constant);
  const bool is_steady = is_steady_formula(value->number);
  const struct moment entry = walker->now;
  bool is_matched = false;
  EACH (each, choice->cases) {
    const struct statement *label = *each;
    const bool matches = label->match.low <= constant && constant <= label->match.high;
    walker->now = is_steady ? entry : in_doubt(walker, entry);
    if (label->parent != choice->children.items[0])
      object_here(walker, "a 'case' lies inside another statement");
    if (label->match.is_default)
      otherwise = label;
    else if (!is_constant || matches)
      leap_to(walker, JUMP_GOTO, label);
    is_matched |= is_constant && matches && !label->match.is_default;
  }
  walker->now = is_matched ? (struct moment){0} : is_steady ? entry : in_doubt(walker, entry);
  leap_to(walker, otherwise ? JUMP_GOTO : JUMP_BREAK, otherwise ? otherwise : choice);
  walk_arm(walker, choice->children.items[0]);
  walker->now = join_moments(walker, walker->now, land_leaps(walker, JUMP_BREAK, choice));
}

static bool leaves_iteration(const struct walker *walker, const struct statement *jump) {
  return !walker->activation &&
         (jump->kind == STATEMENT_RETURN || jump->jump.target == walker->loop->loop ||
          !holds(walker->loop->loop, jump->jump.target));
}

static void walk_jump(struct walker *walker, const struct statement *jump) {
  const struct statement *target = jump->jump.target;
  if (leaves_iteration(walker, jump)) {
    note_incident(walker, (struct incident){.kind = INCIDENT_JUMPS, .jump = jump});
    leap_to(walker, jump->jump.kind == JUMP_CONTINUE ? JUMP_CONTINUE : JUMP_BREAK,
            walker->loop->loop);
  } else if (jump->jump.kind == JUMP_GOTO &&
             (target->number < jump->number || !holds(target->parent, jump))) {
    object_here(walker, "a 'goto' leads backwards, or into a block");
  } else {
    leap_to(walker, jump->jump.kind, target);
  }
}

static void walk_return(struct walker *walker, const struct statement *statement) {
  const struct expression *result = statement->expression;
  const struct quantity *value = result ? evaluate_quantity(walker, result) : NULL;
  if (!walker->activation) {
    if (result && (!is_scalar(result->type) || unconverted(result)->kind == EXPRESSION_COMMA))
      object_here(walker, "only a number or a pointer can be returned from a stage");
    for (size_t index = 0; value && index < value->targets.count; index++)
      fix_in_place(walker, value->targets.items[index], "a pointer to it is returned");
    note_incident(walker, (struct incident){.kind = INCIDENT_JUMPS, .jump = statement});
    leap_to(walker, JUMP_BREAK, walker->loop->loop);
    return;
  }
  if (result && result->type->kind != TYPE_VOID)
    store_to(walker, pointer_at(walker, temporary_resource(walker, walker->activation)),
             result->type, value, OTHER_MEMORY);
  leap_to(walker, JUMP_RETURN, NULL);
}

static void walk_declaration(struct walker *walker, const struct statement *statement) {
  if (statement->expression) { /* the lengths of arrays */
    note_risk(walker);
    EACH (declarator, statement->expression->operands)
      EACH (length, (*declarator)->operands)
        evaluate_quantity(walker, *length);
  }
  EACH (variable, statement->declaration.variables)
    if (walker->now.knowledge)
      initialize_variable(walker, *variable);
}

/* What follows a helper's early return is conditional. */
static void walk_block(struct walker *walker, const struct statement *block) {
  const bool was_conditional = walker->spot.is_conditional;
  const size_t leap_count = walker->leaps.count;
  EACH (child, block->children) {
    walk_statement(walker, *child);
    walker->spot.is_conditional |= walker->activation && walker->leaps.count > leap_count;
  }
  walker->spot.is_conditional = was_conditional;
}

void walk_statement(struct walker *walker, const struct statement *statement) {
  if (statement->kind == STATEMENT_CASE || statement->kind == STATEMENT_LABEL)
    walker->now = join_moments(walker, walker->now, land_leaps(walker, JUMP_GOTO, statement));
  if (!walker->now.knowledge && statement->kind != STATEMENT_BLOCK)
    return;
  walker->spot.place = statement->place;
  switch (statement->kind) {
  case STATEMENT_EXPRESSION:
    if (statement->expression)
      evaluate_quantity(walker, statement->expression);
    break;
  case STATEMENT_DECLARATION:
    walk_declaration(walker, statement);
    break;
  case STATEMENT_BLOCK:
    walk_block(walker, statement);
    break;
  case STATEMENT_IF:
    walk_if(walker, statement);
    break;
  case STATEMENT_LOOP:
    walk_inner_loop(walker, statement);
    break;
  case STATEMENT_SWITCH:
    walk_switch(walker, statement);
    break;
  case STATEMENT_GOTO:
    walk_jump(walker, statement);
    break;
  case STATEMENT_RETURN:
    walk_return(walker, statement);
    break;
  case STATEMENT_OPAQUE:
    object_here(walker, "it holds %s", name_statement(statement));
    break;
  default:
    break;
  }
}
