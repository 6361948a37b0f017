#include "analyzer/loops/lowering.h"

#include "analyzer/ir/constructs.h"
#include "analyzer/loops/liveness.h"
#include "analyzer/source/written.h"

enum { STEP_LIMIT = 40000 };

static _Noreturn void refuse_run(struct lowering *lowering, const char *reason,
                                 const char *advice) {
  *lowering->refusal = (struct refusal){.statement = lowering->source.index,
                                        .place = lowering->place,
                                        .reason = reason,
                                        .is_final = lowering->step_count <= STEP_LIMIT,
                                        .advice = advice};
  longjmp(lowering->escape, 1);
}

_Noreturn void give_up(struct lowering *lowering, const char *pattern, ...) {
  refuse_run(lowering, FORMATTED(lowering->algebra->arena, pattern), NULL);
}

_Noreturn void give_up_at(struct lowering *lowering, const struct expression *unmodelled) {
  struct arena *arena = lowering->algebra->arena;
  if (is_assertion(unmodelled))
    refuse_run(lowering, "it holds an 'assert', which may end the program",
               "compile with -DNDEBUG");
  refuse_run(lowering, format(arena, "it holds %s", name_expression(arena, unmodelled)),
             unmodelled->kind == EXPRESSION_BLOCK ? "make a function of that" : NULL);
}

void check_options(struct lowering *lowering, const struct function *function) {
  const char *option = own_option(function->unit);
  if (option)
    give_up(lowering, "the file of '%s' sets '%s' with gcc's 'optimize'; make that a flag",
            function->name, option);
}

struct step *emit_step(struct lowering *lowering, struct step step) {
  if (++lowering->step_count > STEP_LIMIT)
    give_up(lowering, "with its helpers it takes more than %d steps", STEP_LIMIT);
  step.source = lowering->source;
  step.place = lowering->place;
  struct step *added = new_step(lowering->code, step);
  APPEND(lowering->algebra->arena, lowering->output, added);
  return added;
}

void emit_set(struct lowering *lowering, struct local *local, const struct term *value) {
  value = term_convert(lowering->algebra, local->term->type, value);
  if (value != local->term)
    emit_step(lowering, (struct step){.kind = STEP_SET, .local = local, .value = value});
}

struct local *temporary(struct lowering *lowering, const struct term *value) {
  struct local *local = add_local(lowering->code, "t", value->type);
  emit_set(lowering, local, value);
  return local;
}

struct steps *divert(struct lowering *lowering, struct steps *output) {
  struct steps *previous = lowering->output;
  lowering->output = output;
  return previous;
}

/* ---- The run ---- */

/* A variable that the run only reads need not come back. */
static void find_results(struct code *code) {
  const struct local_set assigned = assigned_by(code, &code->steps);
  EACH (each, code->locals) {
    struct local *local = *each;
    local->result = has_local(assigned, local) ? local->result : NULL;
    local->is_needed = local->result;
  }
}

static bool inspects_address(const struct term *term) {
  if (!term || !term->operands[0])
    return false;
  const bool is_test =
      compares(term) && is_equality(term->operator_kind) && !is_number(term->operands[1], 0);
  return (is_test && term->operands[0]->type == address_type) ||
         inspects_address(term->operands[0]) || inspects_address(term->operands[1]) ||
         inspects_address(term->operands[2]);
}

/* The copy of a constant has another address than the constant, and ends with the region. */
static bool refuse_kept_address(struct step *step, void *context) {
  struct lowering *lowering = context;
  const bool keeps =
      (step->kind == STEP_STORE && step->value->type == address_type) ||
      (step->local && step->local->result && step->local->term->type == address_type);
  if (!keeps && !calls_abroad(step, NULL) && !inspects_address(step->value))
    return false;
  lowering->source = step->source;
  lowering->place = step->place;
  give_up(lowering, "it may keep or compare the address of '%s', which cannot be named here",
          lowering->copied->name);
}

static void lower_all(struct lowering *lowering) {
  const struct run run = lowering->request.run;
  struct steps steps = {0};
  lowering->output = &steps;
  for (size_t index = 0; index < run.count; index++) {
    lowering->source.index = index;
    lowering->place = run.statements[index]->place;
    check_options(lowering, run.function);
    emit_statement(lowering, run.statements[index]);
  }
  lowering->code->steps = lowering->prologue;
  EACH (step, steps)
    APPEND(lowering->algebra->arena, &lowering->code->steps, *step);
  lowering->output = NULL;
  find_results(lowering->code);
  if (lowering->copied)
    any_step_in(&steps, refuse_kept_address, lowering);
}

struct code *lower_run(struct arena *arena, struct lowering_request request,
                       struct refusal *refusal) {
  const struct function *function = request.run.function;
  struct code *code = NEW(arena, struct code, .algebra.arena = arena,
                          .algebra.wraps_signed = function->unit->wraps_signed);
  struct lowering *lowering =
      NEW(arena, struct lowering, .request = request, .code = code, .algebra = &code->algebra,
          .activation = NEW(arena, struct activation, .function = function), .refusal = refusal);
  for (const struct statement *outer = request.run.statements[0]->parent; outer;
       outer = outer->parent)
    lowering->source.reassociates |= outer->task && outer->task->reassociates;
  if (setjmp(lowering->escape))
    return NULL;
  lower_all(lowering);
  return lowering->code;
}
