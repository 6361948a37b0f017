/* Variables and other lvalues. What outlives the run reaches it through the guard, so a variable
 * that the guard cannot name cannot be used. */
#include "analyzer/loops/lowering.h"

#include "analyzer/loops/range.h"
#include "analyzer/source/written.h"

enum {
  LONGEST_TAIL = 16,     /* an array so short at the end of a struct may be allocated longer */
  STACK_LIMIT = 1 << 20, /* of all arrays that are declared in loops, on a worker */
};

static const struct term *bounded(struct lowering *lowering, enum term_kind kind,
                                  const struct term *address, int64_t size) {
  const struct term pattern = {
      .kind = kind, .type = address_type, .operands = {address}, .integer = size};
  return size > 0 ? term_like(lowering->algebra, pattern) : address;
}

const struct term *as_declared(struct lowering *lowering, const struct variable *parameter,
                               const struct term *value) {
  return bounded(lowering, TERM_DECLARED, value, parameter->declared_size);
}

/* ---- Variables that begin their life in the run ---- */

struct home new_home(struct lowering *lowering, const char *name, const struct type *type,
                     bool is_addressed) {
  struct home home = {.type = type, .name = name, .is_unseen = lowering->activation->caller};
  if (type->kind == TYPE_VOID)
    return home;
  if (is_scalar(type) && !is_addressed) {
    home.local = add_local(lowering->code, name, type);
    return home;
  }
  lowering->stack_size += lowering->loop ? type->size : 0;
  if (type->size <= 0 || lowering->stack_size > STACK_LIMIT)
    give_up(lowering, "the size of '%s' is unknown, or too large for a worker's stack", name);
  const struct given *memory =
      add_given(lowering->code, address_type,
                (struct given){.kind = lowering->loop ? GIVEN_STACK : GIVEN_SCRATCH,
                               .name = name,
                               .bytes = range_between(lowering->algebra, 0, type->size - 1),
                               .loop = lowering->loop});
  emit_step(lowering, (struct step){.kind = STEP_DECLARE, .address = memory->term});
  home.address = bounded(lowering, TERM_WITHIN, memory->term, type->size);
  return home;
}

static bool is_addressed(struct lowering *lowering, const struct variable *variable) {
  const struct summary *summary = summarize(lowering->request.effects, variable->function);
  return map_find_address(&summary->addressed, variable);
}

static bool is_needed_later(const struct lowering *lowering, const struct variable *variable) {
  const struct lowering_request *request = &lowering->request;
  const struct statement *last = request->run.statements[request->run.count - 1];
  return is_live(request->flow, point_after(request->flow, last), variable);
}

static struct home keep(struct lowering *lowering, struct map *homes,
                        const struct variable *variable, struct home home) {
  *map_address_slot(lowering->algebra->arena, homes, variable) =
      arena_copy(lowering->algebra->arena, &home, sizeof home);
  return home;
}

struct home declare_variable(struct lowering *lowering, const struct variable *variable) {
  const struct run run = lowering->request.run;
  if (variable->has_hidden_uses || variable->type->is_volatile)
    give_up(lowering, "'%s' is volatile, or has an attribute", variable->name);
  const struct home home =
      new_home(lowering, variable->name, variable->type, is_addressed(lowering, variable));
  const bool outlives_run =
      !lowering->activation->caller && variable->declaration->parent == run.statements[0]->parent;
  /* The guard jumps past the declaration, and can then only assign to it. */
  if (outlives_run && is_needed_later(lowering, variable)) {
    if (!home.local || is_const(variable->type))
      give_up(lowering, "it declares '%s' for later, which a guard could not set", variable->name);
    home.local->result = is_named_after(run, variable) ? variable : NULL;
  } else if (outlives_run && !home.local && is_named_after(run, variable)) {
    give_up(lowering, "it declares '%s' for later, which a guard could not set", variable->name);
  }
  return keep(lowering, &lowering->activation->homes, variable, home);
}

/* ---- Variables from outside ---- */

/* The variable by which the guard can reach this one, or NULL. */
static const struct variable *visible_variable(const struct lowering *lowering,
                                               const struct variable *variable) {
  const struct run run = lowering->request.run;
  if (is_macro(run.function->unit, variable->name))
    return NULL;
  if (variable->function)
    return variable->function == run.function && !is_declared_in(run, variable) ? variable : NULL;
  const bool is_hidden =
      lowering->activation->caller && declares_name(run.function, variable->name);
  return is_hidden ? NULL : global_before(run.function, variable);
}

static bool computes_real(const struct term *term) {
  return term &&
         (may_raise(term) || computes_real(term->operands[0]) || computes_real(term->operands[1]));
}

/* The compiler would have done so to nearest, and without a flag. */
static bool stores_computed_real(struct step *step, void *unused) {
  (void)unused;
  return computes_real(step->value);
}

/* A constant that the guard cannot name is made anew when the region starts. */
static struct home copy_constant(struct lowering *lowering, const struct variable *variable) {
  if (is_local(variable) || !is_const(variable->type) || !variable->initializer)
    give_up(lowering, "it uses '%s', which cannot be named here", variable->name);
  const struct step *loop = lowering->loop;
  struct steps *outer = divert(lowering, &lowering->prologue);
  lowering->loop = NULL;
  const struct home home = new_home(lowering, variable->name, variable->type, true);
  keep(lowering, &lowering->outer_homes, variable, home);
  initialize_home(lowering, home, variable->initializer);
  if (any_step_in(&lowering->prologue, stores_computed_real, NULL))
    give_up(lowering, "it uses '%s', whose value Weft cannot work out", variable->name);
  lowering->copied = variable;
  lowering->loop = loop;
  divert(lowering, outer);
  return home;
}

/* A variable that may have no value yet goes by address, or the compiler would warn. */
static bool goes_by_value(struct lowering *lowering, const struct variable *variable) {
  const struct flow *flow = lowering->request.flow;
  const struct point *start = point_before(flow, lowering->request.run.statements[0]);
  return is_local(variable) && is_scalar(variable->type) && !is_addressed(lowering, variable) &&
         (variable->is_register || !may_be_unset(flow, start, variable) ||
          !is_live(flow, start, variable));
}

static struct home pass_variable(struct lowering *lowering, const struct variable *variable) {
  struct home home = {.type = variable->type, .name = variable->name};
  struct given given = {.kind = GIVEN_ADDRESS, .name = variable->name, .variable = variable};
  if (goes_by_value(lowering, variable)) {
    given.kind = GIVEN_VALUE;
    home.local = add_local(lowering->code, variable->name, variable->type);
    home.local->start = add_given(lowering->code, variable->type, given)->term;
    if (!variable->is_assigned)
      home.local->start = as_declared(lowering, variable, home.local->start);
    home.local->result = is_needed_later(lowering, variable) ? variable : NULL;
  } else if (variable->is_register) {
    give_up(lowering, "'%s' is a register, and no scalar", variable->name);
  } else {
    const struct term *address = add_given(lowering->code, address_type, given)->term;
    const bool has_tail = variable->type->fields.count &&
                          variable->type->fields.items[variable->type->fields.count - 1].width < 0;
    home.address = bounded(lowering, TERM_WITHIN, address, has_tail ? 0 : variable->type->size);
  }
  return keep(lowering, &lowering->outer_homes, variable, home);
}

static struct home variable_home(struct lowering *lowering, const struct variable *variable) {
  const struct home *home = map_find_address(&lowering->activation->homes, variable);
  if (home)
    return *home;
  const struct variable *visible = visible_variable(lowering, variable);
  if (variable->has_hidden_uses || (visible && visible->has_hidden_uses))
    give_up(lowering, "an attribute lets unseen code at '%s'", variable->name);
  home = map_find_address(&lowering->outer_homes, visible ? visible : variable);
  if (home)
    return *home;
  return visible ? pass_variable(lowering, visible) : copy_constant(lowering, variable);
}

/* ---- Lvalues ---- */

static const char *spelling_of(struct arena *arena, const struct expression *expression) {
  if (expression->kind == EXPRESSION_VARIABLE)
    return expression->variable->name;
  if (!expression->operands.count || expression->kind == EXPRESSION_CALL)
    return "memory";
  const struct expression *inner = operand(expression, 0);
  if (expression->kind != EXPRESSION_MEMBER)
    return spelling_of(arena, inner);
  const bool is_arrow =
      inner->kind == EXPRESSION_DEREFERENCE && operand(inner, 0)->kind != EXPRESSION_BINARY;
  return format(arena, "%s%s%s", spelling_of(arena, inner), is_arrow ? "->" : ".",
                expression->member.name);
}

static struct home member_home(struct lowering *lowering, const struct expression *member) {
  struct home home = lower_place(lowering, operand(member, 0));
  const struct field field = member->member;
  if (names_bit_field(member))
    give_up(lowering, "it uses the bit-field '%s'", field.name);
  home.record = home.record ? home.record : home.type;
  home.record_offset += field.offset / 8;
  home.address = term_offset(lowering->algebra, home.address, field.offset / 8);
  return home;
}

static struct home find_home(struct lowering *lowering, const struct expression *lvalue) {
  const struct variable *host = host_variable(lvalue);
  switch (lvalue->kind) {
  case EXPRESSION_VARIABLE:
    return variable_home(lowering, lvalue->variable);
  case EXPRESSION_MEMBER:
    return member_home(lowering, lvalue);
  case EXPRESSION_DEREFERENCE:
    return (struct home){.address = lower_scalar(lowering, operand(lvalue, 0)),
                         .is_unseen = host && is_local(host) && lowering->activation->caller};
  case EXPRESSION_CONVERT:
    return lower_place(lowering, operand(lvalue, 0));
  case EXPRESSION_CALL:
    return lower_call(lowering, lvalue);
  case EXPRESSION_LITERAL: {
    if (!is_local(lvalue->variable) || (!lowering->activation->caller && !lowering->loop))
      give_up(lowering, "it holds a compound literal that may outlive it");
    const struct home home = new_home(lowering, "literal", lvalue->type, true);
    initialize_home(lowering, home, lvalue->variable->initializer);
    return home;
  }
  default:
    give_up_at(lowering, lvalue);
  }
}

struct home lower_place(struct lowering *lowering, const struct expression *lvalue) {
  const char *name = spelling_of(lowering->algebra->arena, lvalue);
  if (lvalue->type->is_volatile)
    give_up(lowering, "'%s' is volatile", name);
  struct home home = find_home(lowering, lvalue);
  home.type = lvalue->type;
  home.name = name;
  return home;
}

/* Programs index a matrix through its first row, so only a member is taken to bound accesses. */
static bool bounds_accesses(const struct expression *array) {
  if (array->kind != EXPRESSION_MEMBER || array->type->kind != TYPE_ARRAY)
    return false;
  const struct type *record = operand(array, 0)->type;
  const bool is_last =
      array->member.offset >= record->fields.items[record->fields.count - 1].offset;
  return record->kind == TYPE_STRUCT && (!is_last || part_count(array->type) > LONGEST_TAIL);
}

const struct term *lower_address(struct lowering *lowering, const struct expression *address) {
  const struct expression *lvalue = operand(address, 0);
  if (lvalue->kind == EXPRESSION_TEXT || lvalue->kind == EXPRESSION_FUNCTION)
    give_up(lowering, "it uses a string, or the address of a function");
  const struct home home = lower_place(lowering, lvalue);
  if (!home.address)
    give_up(lowering, "it takes the address of '%s'", home.name);
  return bounded(lowering, TERM_WITHIN, home.address,
                 bounds_accesses(lvalue) ? lvalue->type->size : 0);
}

/* ---- Arrays of variable length ---- */

static int rank_of(const struct type *type) {
  return type->element ? 1 + rank_of(type->element) : 0;
}

static const struct variable *indexed_variable(const struct expression *pointer) {
  while (pointer->kind == EXPRESSION_ADDRESS || pointer->kind == EXPRESSION_DEREFERENCE ||
         pointer->kind == EXPRESSION_BINARY || pointer->kind == EXPRESSION_CONVERT)
    pointer = operand(pointer, 0);
  return pointer->kind == EXPRESSION_VARIABLE ? pointer->variable : NULL;
}

/* The length was fixed at the declaration, so the guard asks sizeof for it. */
const struct term *pointee_size(struct lowering *lowering, const struct expression *pointer) {
  const struct type *element = pointer->type->element;
  if (element_size(pointer->type) >= 0)
    return term_long(lowering->algebra, element_size(pointer->type));
  const struct variable *variable = indexed_variable(pointer);
  if (!variable || element->kind != TYPE_ARRAY || !visible_variable(lowering, variable))
    give_up(lowering, "it indexes an array whose variable length is not known here");
  const int levels = rank_of(variable->type) - rank_of(element);
  EACH (given, lowering->code->givens)
    if ((*given)->kind == GIVEN_SIZE && (*given)->variable == variable &&
        (*given)->levels == levels)
      return (*given)->term;
  const struct given size = {
      .kind = GIVEN_SIZE, .name = variable->name, .variable = variable, .levels = levels};
  return add_given(lowering->code, long_type, size)->term;
}
