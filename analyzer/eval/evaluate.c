/* A run from start to exits. At each exit, what the program may still need is handed back. */
#include "analyzer/eval/machine.h"

#include <weft/region.h>

struct residual *residual_of(const struct evaluator *evaluator) {
  return evaluator->residual;
}

void *client_context(const struct evaluator *evaluator) {
  return evaluator->client->context;
}

size_t current_statement(const struct evaluator *evaluator) {
  return evaluator->statement;
}

bool is_testing_for_error(const struct evaluator *evaluator) {
  return evaluator->is_testing_for_error;
}

static void add_refusal(struct evaluator *evaluator, struct refusal refusal) {
  APPEND(evaluator->arena, &evaluator->evaluation->refusals, refusal);
}

void refuse(struct evaluator *evaluator, const char *pattern, ...) {
  refuse_advising(evaluator, NULL, "%s", FORMATTED(evaluator->arena, pattern));
}

void refuse_advising(struct evaluator *evaluator, const char *advice, const char *pattern, ...) {
  add_refusal(evaluator, (struct refusal){evaluator->statement, evaluator->residual->place,
                                          FORMATTED(evaluator->arena, pattern), false, advice});
  longjmp(evaluator->refused, 1);
}

void blame(struct evaluator *evaluator, size_t statement, const char *advice, const char *pattern,
           ...) {
  add_refusal(evaluator, (struct refusal){statement, evaluator->run.statements[statement]->place,
                                          FORMATTED(evaluator->arena, pattern), true, advice});
}

/* An exit while it is being made. */
struct leaving {
  struct exit *exit;
  const struct point *next;
  struct nodes values;
};

/* NULL, with the writer blamed, if the value cannot outlive the region. */
static struct node *lasting_value(struct evaluator *evaluator, const struct cell *cell,
                                  struct value value) {
  if (value.node && (cell->field.type->kind != TYPE_POINTER || value.node->is_undefined))
    return value.node;
  const struct node *address = value.object ? value.object->address : NULL;
  if (value.node &&
      (!value.object || (address && encloses(address->home, evaluator->residual->current))))
    return address_of(evaluator, value);
  blame(evaluator, cell->writer, NULL, "the pointer in '%s' is needed after the region",
        part_name(evaluator->arena, cell->object, cell->field));
  return NULL;
}

static bool has_namesake(const struct evaluator *evaluator, const struct variable *variable) {
  EACH (other, evaluator->run.function->locals)
    if (*other != variable && equal((*other)->name, variable->name) && (*other)->declaration &&
        (*other)->declaration->parent == evaluator->run.statements[0]->parent &&
        is_declared_in(evaluator->run, *other))
      return true;
  return false;
}

/* For a variable that has no address where the guard stands. */
static void assign_in_guard(struct evaluator *evaluator, struct leaving *leaving,
                            struct object *object) {
  const struct cell *cell = object->cells.items[0];
  struct node *value = lasting_value(
      evaluator, cell, load(evaluator, pointer_to(evaluator, object), whole(object->type)));
  if (leaving->values.count + 2 >= WEFT_RESULT_LIMIT || has_namesake(evaluator, object->variable))
    blame(evaluator, cell->writer, NULL, "the guard cannot assign '%s'", object->name);
  else if (value && !value->is_undefined) {
    APPEND(evaluator->arena, &leaving->exit->assigned, object->variable);
    APPEND(evaluator->arena, &leaving->values, value);
  }
}

static bool is_unchanged(struct evaluator *evaluator, const struct cell *cell) {
  const struct value entry = read_cell(evaluator, fact_about(evaluator, cell));
  return !cell->contents.is_set || is_integer(cell->contents.written, 0) ||
         (entry.node && entry.node == cell->contents.value.node &&
          entry.object == cell->contents.value.object);
}

static void write_back(struct evaluator *evaluator, struct leaving *leaving,
                       struct object *object) {
  if (!object->use.is_written ||
      (object->kind == OBJECT_ROOT && !is_live(evaluator->flow, leaving->next, object->variable)))
    return;
  EACH (each, object->cells) {
    const struct cell *cell = *each;
    if (is_unchanged(evaluator, cell))
      continue;
    if (!object->address) {
      assign_in_guard(evaluator, leaving, object);
      return;
    }
    struct node *value = lasting_value(evaluator, cell, cell->contents.value);
    if (!encloses(object->address->home, evaluator->residual->current)) {
      blame(evaluator, cell->writer, NULL,
            "'%s' is written through a pointer that only one path reads", object->name);
    } else if (value && !value->is_undefined) {
      struct node *write = add_node(evaluator->residual, NODE_WRITE, NULL,
                                    OPERANDS(object->address, value, cell->contents.written));
      write->field = cell->field;
      write->field.name = part_name(evaluator->arena, object, cell->field);
    }
  }
}

/* The guard jumps past the declarations of the run, and gives a value to those still needed. */
static void keep_declared(struct evaluator *evaluator, struct leaving *leaving, size_t statement,
                          const struct variable *variable) {
  if (!is_local(variable) || !is_named_after(evaluator->run, variable))
    return;
  struct object *object = object_of(evaluator, variable);
  const bool has_value = variable->initializer || object->cells.count;
  if (!has_value || !is_live(evaluator->flow, leaving->next, variable))
    return;
  if (!is_scalar(variable->type) || is_const(variable->type))
    blame(evaluator, statement,
          is_scalar(variable->type) ? "remove 'const'"
                                    : "declare it first, and assign it in a statement",
          "'%s' is const or an aggregate, and is used after the region", variable->name);
  else if (object->cells.count)
    assign_in_guard(evaluator, leaving, object);
}

static void add_returned_value(struct evaluator *evaluator, struct leaving *leaving) {
  const struct object *result = evaluator->top_frame->result;
  if (result->type->kind == TYPE_VOID)
    return;
  const struct cell *cell = result->cells.count ? result->cells.items[0] : NULL;
  if (!is_scalar(result->type) || !cell || !cell->contents.is_set)
    refuse(evaluator, "the function returns a struct, or no value");
  struct node *value = lasting_value(evaluator, cell, cell->contents.value);
  if (value)
    APPEND(evaluator->arena, &leaving->values, value);
}

static struct outcome run_to_exit(struct evaluator *evaluator, const struct statement *last) {
  const struct run run = evaluator->run;
  const struct outcome outcome = execute_sequence(evaluator, run.statements, run.count);
  struct exit *exit = NEW(evaluator->arena, struct exit, .jump = jump_of(outcome),
                          .target = target_of(evaluator, outcome));
  struct leaving leaving = {.exit = exit,
                            .next = exit->jump
                                        ? point_of_jump(evaluator->flow, exit->jump, exit->target)
                                        : point_after(evaluator->flow, last)};
  evaluator->client->leaves(evaluator, leaving.next);
  for (size_t index = 0; index < evaluator->outer_objects.count; index++)
    write_back(evaluator, &leaving, evaluator->outer_objects.items[index]);
  for (size_t index = 0; index < run.count; index++)
    if (run.statements[index]->kind == STATEMENT_DECLARATION)
      EACH (variable, run.statements[index]->declaration.variables)
        keep_declared(evaluator, &leaving, index, *variable);
  if (exit->jump == JUMP_RETURN)
    add_returned_value(evaluator, &leaving);
  add_node(evaluator->residual, NODE_EXIT, NULL, leaving.values)->exit = exit;
  return (struct outcome){0};
}

struct evaluation evaluate_run(struct arena *arena, struct effects *effects,
                               const struct flow *flow, struct run run,
                               const struct client *client) {
  struct evaluation *evaluation = NEW(arena, struct evaluation, .residual = new_residual(arena));
  struct frame *frame = NEW(arena, struct frame, .function = run.function);
  struct evaluator *evaluator =
      NEW(arena, struct evaluator, .arena = arena, .effects = effects, .flow = flow, .run = run,
          .client = client, .evaluation = evaluation, .residual = evaluation->residual,
          .frame = frame, .top_frame = frame, .clock = 1);
  frame->result = new_object(evaluator, OBJECT_LOCAL, run.function->result);
  evaluator->residual->place = run.statements[0]->place;
  if (!setjmp(evaluator->refused))
    join(evaluator, run_to_exit, run.statements[run.count - 1]);
  return *evaluation;
}
