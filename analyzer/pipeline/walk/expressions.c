#include "analyzer/ir/arithmetic.h"
#include "analyzer/ir/constructs.h"
#include "analyzer/pipeline/walk/walker.h"

enum { STEP_LIMIT = 3000000 };

static const struct quantity *constant(struct walker *walker, int64_t value) {
  return number_quantity(walker, formula_of(walker, value));
}

static const char *holder_for(struct walker *walker, const struct expression *lvalue) {
  if (!may_hold_pointer(lvalue->type))
    return OTHER_MEMORY;
  if (lvalue->kind == EXPRESSION_MEMBER && is_image(operand(lvalue, 0)->type))
    return lvalue->member.offset ? ROWS_HOLDER : PIXELS_HOLDER;
  return holder_of(walker->provenance, lvalue);
}

/* ---- Places ---- */

/* Adjacent bit-fields are one location, which a compiler may read and write whole. */
static void touch_bits(struct walker *walker, enum contact_kind kind,
                       const struct quantity *address, const struct expression *lvalue) {
  const struct field member = lvalue->member;
  struct hull run = {0, 8 * operand(lvalue, 0)->type->size};
  EACH (field, operand(lvalue, 0)->type->fields) {
    if (!fills_whole_bytes(*field) || operand(lvalue, 0)->type->kind == TYPE_UNION)
      continue;
    if (field->offset + field->width <= member.offset)
      run.low = field->offset + field->width;
    else if (field->offset > member.offset && field->offset < run.high)
      run.high = field->offset;
  }
  touch_memory(walker, kind,
               moved_by(walker, address, formula_of(walker, run.low / 8 - member.offset / 8)),
               formula_of(walker, (run.high + 7) / 8 - run.low / 8));
}

/* An index stays in its member, though an array of one element may stand for a longer one. */
static const struct quantity *locate_member(struct walker *walker,
                                            const struct expression *lvalue) {
  const struct quantity *record = locate_lvalue(walker, operand(lvalue, 0));
  struct quantity member = *moved_by(walker, record, formula_of(walker, lvalue->member.offset / 8));
  int64_t offset;
  if (lvalue->type->kind == TYPE_ARRAY && part_count(lvalue->type) > 1 &&
      as_number(member.number, &offset))
    member.member = (struct hull){offset, offset + lvalue->type->size};
  return keep_quantity(walker, member);
}

static bool has_substance(const struct expression *expression, void *unused) {
  (void)unused;
  return expression->kind == EXPRESSION_VARIABLE || expression->kind == EXPRESSION_CALL ||
         expression->kind == EXPRESSION_FUNCTION || expression->kind == EXPRESSION_BLOCK;
}

/* As va_arg() does. */
static bool takes_argument_list(const struct expression *opaque) {
  return opaque->operands.count == 1 && is_argument_list(operand(opaque, 0)->type);
}

/* As sizeof does where the length is variable. */
static bool measures_array(const struct expression *opaque) {
  return opaque->operands.count == 1 && operand(opaque, 0)->kind == EXPRESSION_VARIABLE &&
         operand(opaque, 0)->type->kind == TYPE_ARRAY && opaque->type->kind == TYPE_INTEGER;
}

static const struct quantity *evaluate_opaque(struct walker *walker,
                                              const struct expression *expression) {
  if (takes_argument_list(expression) && !is_argument_list(expression->type) &&
      may_hold_pointer(expression->type))
    return unknown_pointer(walker);
  if (!takes_argument_list(expression) && !measures_array(expression) &&
      any_subexpression(expression, has_substance, NULL))
    object_here(walker, "it holds %s", name_expression(walker->arena, expression));
  return expression->type->kind == TYPE_POINTER || is_aggregate(expression->type)
             ? pointer_at(walker, constant_resource(walker))
             : any_quantity(walker, expression->type);
}

const struct quantity *locate_lvalue(struct walker *walker, const struct expression *lvalue) {
  switch (lvalue->kind) {
  case EXPRESSION_VARIABLE:
    return pointer_at(walker, variable_resource(walker, lvalue->variable));
  case EXPRESSION_LITERAL:
    initialize_variable(walker, lvalue->variable);
    fix_in_place(walker, variable_resource(walker, lvalue->variable), "it has no name");
    return pointer_at(walker, variable_resource(walker, lvalue->variable));
  case EXPRESSION_MEMBER:
    return locate_member(walker, lvalue);
  case EXPRESSION_DEREFERENCE:
    return evaluate_quantity(walker, operand(lvalue, 0));
  case EXPRESSION_FUNCTION:
    return pointer_at(walker, function_resource(walker, lvalue->function));
  case EXPRESSION_TEXT:
    return pointer_at(walker, constant_resource(walker));
  default: /* a struct as a value */
    return evaluate_quantity(walker, lvalue);
  }
}

static const struct quantity *take_address(struct walker *walker, const struct expression *lvalue) {
  const struct quantity *address = locate_lvalue(walker, lvalue);
  if (host_variable(lvalue) && only_target(address) &&
      only_target(address)->kind == RESOURCE_TEMPORARY)
    discover(walker, &only_target(address)->is_addressed);
  return address;
}

static const struct quantity *read_lvalue(struct walker *walker, const struct expression *lvalue,
                                          const struct quantity *address) {
  if (!names_bit_field(lvalue))
    return load_from(walker, address, lvalue->type, holder_for(walker, lvalue));
  touch_bits(walker, CONTACT_READS, address, lvalue);
  return any_quantity(walker, lvalue->type);
}

static const struct quantity *read_variable(struct walker *walker, const struct expression *name) {
  const struct variable *variable = name->variable;
  struct resource *stream =
      variable->is_from_system ? standard_resource_named(walker, variable->name) : NULL;
  if (stream)
    return keep_quantity(walker, (struct quantity){.targets = pointer_at(walker, stream)->targets});
  const struct quantity *value = read_lvalue(walker, name, locate_lvalue(walker, name));
  const struct variable *fixed =
      variable->type->kind == TYPE_INTEGER ? constant_definition(walker->effects, variable) : NULL;
  const struct expression *initial = fixed ? unconverted(fixed->initializer) : NULL;
  return initial && initial->kind == EXPRESSION_INTEGER &&
                 fixed->unit == walker->loop->function->unit
             ? evaluate_quantity(walker, fixed->initializer)
             : value;
}

/* ---- errno, which every stage has for itself ---- */

bool is_errno(const struct walker *walker, const struct expression *lvalue) {
  const struct contract *contract =
      lvalue->kind == EXPRESSION_DEREFERENCE
          ? contract_of_call(walker->effects->program, operand(lvalue, 0))
          : NULL;
  return contract && contract->behaviour == GIVES_ERRNO;
}

static const struct quantity *set_errno(struct walker *walker, const struct quantity *value) {
  const struct byte_range all = {formula_of(walker, 0), formula_of(walker, 1)};
  if (walker->now.knowledge)
    walker->now.knowledge =
        learn_written(walker->arena, walker->now.knowledge, state_resource(walker, "errno"), all);
  return value;
}

/* ---- Operators ---- */

static const struct quantity *combine(struct walker *walker, enum operator_kind kind,
                                      const struct quantity *left, const struct quantity *right,
                                      const struct type *left_type, const struct type *right_type) {
  struct arena *arena = walker->arena;
  const bool is_pointer = left_type->kind == TYPE_POINTER;
  if (!is_pointer && right_type->kind != TYPE_POINTER)
    return combine_numbers(walker, kind, left, right, left_type);
  if (!is_pointer)
    return combine(walker, kind, right, left, right_type, left_type);
  const int64_t unit = element_size(left_type);
  if (right_type->kind != TYPE_POINTER)
    return moved_by(walker, left,
                    unit < 0 ? NULL
                             : add_multiple(arena, number_formula(arena, 0),
                                            kind == OPERATOR_ADD ? unit : -unit, right->number));
  touch_memory(walker, CONTACT_NAMES, left, NULL);
  touch_memory(walker, CONTACT_NAMES, right, NULL);
  const struct formula *distance = add_multiple(arena, left->number, -1, right->number);
  return unit == 1 && distance && only_target(left) && only_target(left) == only_target(right)
             ? number_quantity(walker, distance)
             : any_quantity(walker, long_type);
}

/* The right operand of a compound assignment has the type of the operation, but for a shift. */
static const struct quantity *update(struct walker *walker, const struct expression *assignment,
                                     const struct quantity *old, const struct quantity *amount) {
  const struct type *type = operand(assignment, 0)->type, *right = operand(assignment, 1)->type;
  const enum operator_kind kind = assignment->operator_kind;
  if (type->kind == TYPE_POINTER)
    return combine(walker, kind, old, amount, type, right);
  const struct type *common = is_shift(kind) ? promoted_type(type) : right;
  const struct quantity *result =
      combine_numbers(walker, kind, convert_quantity(walker, old, type, common), amount, common);
  return convert_quantity(walker, result, common, type);
}

static void note_counting(struct walker *walker, const struct expression *assignment,
                          struct resource *resource) {
  const struct expression *name = operand(assignment, 0),
                          *amount = unconverted(operand(assignment, 1));
  const size_t count = walker->survey->contacts.count;
  if ((assignment->operator_kind != OPERATOR_ADD &&
       assignment->operator_kind != OPERATOR_SUBTRACT) ||
      name->kind != EXPRESSION_VARIABLE || name->type->kind != TYPE_INTEGER ||
      name->type->size < int_type->size || amount->kind != EXPRESSION_INTEGER || !amount->integer ||
      walker->activation || walker->loop_depth || walker->spot.is_conditional ||
      !walker->now.knowledge || resource->kind != RESOURCE_VARIABLE || name->type->is_volatile)
    return;
  discover(walker, &resource->counts);
  walker->survey->contacts.items[count - 1].step =
      assignment->operator_kind == OPERATOR_ADD ? amount->integer : -amount->integer;
}

static const struct quantity *assign(struct walker *walker, const struct expression *assignment) {
  const struct expression *lvalue = operand(assignment, 0);
  const struct quantity *value = evaluate_quantity(walker, operand(assignment, 1));
  if (!assignment->operator_kind && is_errno(walker, lvalue))
    return set_errno(walker, value);
  const struct quantity *address = locate_lvalue(walker, lvalue);
  const struct quantity *old = assignment->operator_kind || names_bit_field(lvalue)
                                   ? read_lvalue(walker, lvalue, address)
                                   : NULL;
  if (names_bit_field(lvalue)) {
    touch_bits(walker, CONTACT_WRITES, address, lvalue);
    return any_quantity(walker, lvalue->type);
  }
  if (old)
    value = update(walker, assignment, old, value);
  if (lvalue->kind == EXPRESSION_VARIABLE && lvalue->variable->is_from_system)
    object_here(walker, "it assigns the library's '%s'", lvalue->variable->name);
  store_to(walker, address, lvalue->type, value, holder_for(walker, lvalue));
  note_counting(walker, assignment, only_target(address));
  return assignment->is_postfix ? old : value;
}

/* ---- Conditions ---- */

static struct moments branch_in_turn(struct walker *walker, const struct expression *condition) {
  const bool is_and = condition->kind == EXPRESSION_AND,
             was_conditional = walker->spot.is_conditional;
  const struct moments first = branch_on(walker, operand(condition, 0));
  walker->now = is_and ? first.yes : first.no;
  walker->spot.is_conditional = true;
  const struct moments second = branch_on(walker, operand(condition, 1));
  walker->spot.is_conditional = was_conditional;
  return is_and ? (struct moments){second.yes, join_moments(walker, first.no, second.no)}
                : (struct moments){join_moments(walker, first.yes, second.yes), second.no};
}

/* The guard tests for the null images that a composed operation would turn down. */
static bool requires_image(struct walker *walker, const struct quantity *value,
                           const struct type *type) {
  struct resource *image = only_target(value);
  if (!walker->activation || !walker->activation->function->unit->is_library ||
      !is_image_pointer(type) || !image || image->kind != RESOURCE_POINTEE ||
      image->holder->written.count)
    return false;
  return image->is_required = true;
}

struct moments branch_on(struct walker *walker, const struct expression *condition) {
  if (condition->kind == EXPRESSION_AND || condition->kind == EXPRESSION_OR)
    return branch_in_turn(walker, condition);
  if (condition->kind == EXPRESSION_NOT) {
    const struct moments fork = branch_on(walker, operand(condition, 0));
    return (struct moments){fork.no, fork.yes};
  }
  if (condition->kind == EXPRESSION_BINARY && is_comparison(condition->operator_kind)) {
    const struct quantity *left = evaluate_quantity(walker, operand(condition, 0));
    const struct quantity *right = evaluate_quantity(walker, operand(condition, 1));
    return compare_quantities(walker, condition->operator_kind, left, right,
                              operand(condition, 0)->type);
  }
  const struct quantity *value = evaluate_quantity(walker, condition);
  return requires_image(walker, value, condition->type)
             ? (struct moments){.yes = walker->now}
             : test_quantity(walker, value, condition->type);
}

/* The two values meet in a temporary. */
static const struct quantity *choose(struct walker *walker, const struct expression *choice) {
  const struct quantity *result = pointer_at(walker, temporary_resource(walker, choice));
  const struct moments fork = branch_on(walker, operand(choice, 0));
  const bool was_conditional = walker->spot.is_conditional,
             has_value = choice->type->kind != TYPE_VOID;
  struct moment ends[2] = {fork.yes, fork.no};
  walker->spot.is_conditional = true;
  for (size_t arm = 0; arm < COUNT(ends); arm++) {
    walker->now = ends[arm];
    const struct quantity *value = evaluate_quantity(walker, operand(choice, arm + 1));
    if (has_value)
      store_to(walker, result, choice->type, value, OTHER_MEMORY);
    ends[arm] = walker->now;
  }
  walker->spot.is_conditional = was_conditional;
  walker->now = join_moments(walker, ends[0], ends[1]);
  return has_value ? load_from(walker, result, choice->type, OTHER_MEMORY) : result;
}

/* ---- Initializers ---- */

static void fill_braces(struct walker *walker, const struct quantity *address,
                        const struct expression *braces) {
  fill_memory(walker, address, formula_of(walker, braces->type->size));
  for (size_t index = 0; index < braces->parts.count; index++) {
    const struct field part = braces->parts.items[index];
    const struct quantity *value = evaluate_quantity(walker, operand(braces, index));
    if (fills_whole_bytes(part) && part.type->kind != TYPE_ARRAY)
      store_to(walker, moved_by(walker, address, formula_of(walker, part.offset / 8)), part.type,
               value, OTHER_MEMORY);
  }
}

void initialize_variable(struct walker *walker, const struct variable *variable) {
  struct resource *resource = variable_resource(walker, variable);
  const struct quantity *address = pointer_at(walker, resource);
  const struct expression *initializer = variable->initializer;
  if (!is_local(variable))
    return;
  forget_cells(walker, resource);
  if (!initializer)
    touch_memory(walker, CONTACT_NAMES, address, NULL);
  else if (initializer->kind == EXPRESSION_BRACES)
    fill_braces(walker, address, initializer);
  else
    store_to(walker, address, variable->type, evaluate_quantity(walker, initializer), OTHER_MEMORY);
}

static const struct quantity *evaluate_block(struct walker *walker, const struct statement *block) {
  const struct expression *value = block_value(block);
  for (size_t index = 0; index + (value != NULL) < block->children.count; index++)
    walk_statement(walker, block->children.items[index]);
  return value ? evaluate_quantity(walker, value) : number_quantity(walker, NULL);
}

static const struct quantity *evaluate_unary(struct walker *walker,
                                             const struct expression *unary) {
  const struct quantity *value = evaluate_quantity(walker, operand(unary, 0));
  if (unary->kind == EXPRESSION_CONVERT)
    return convert_quantity(walker, value, operand(unary, 0)->type, unary->type);
  return combine_numbers(walker, OPERATOR_SUBTRACT,
                         constant(walker, unary->kind == EXPRESSION_NEGATE ? 0 : -1), value,
                         unary->type);
}

static const struct quantity *evaluate_binary(struct walker *walker,
                                              const struct expression *binary) {
  if (is_comparison(binary->operator_kind))
    return truth_value(walker, branch_on(walker, binary));
  const struct quantity *left = evaluate_quantity(walker, operand(binary, 0));
  const struct quantity *right = evaluate_quantity(walker, operand(binary, 1));
  return combine(walker, binary->operator_kind, left, right, operand(binary, 0)->type,
                 operand(binary, 1)->type);
}

static const struct quantity *evaluate_by_kind(struct walker *walker,
                                               const struct expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_INTEGER:
    return constant(walker, expression->integer);
  case EXPRESSION_REAL:
    return number_quantity(walker, NULL);
  case EXPRESSION_VARIABLE:
    return read_variable(walker, expression);
  case EXPRESSION_FUNCTION:
  case EXPRESSION_TEXT:
    return locate_lvalue(walker, expression);
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_MEMBER:
  case EXPRESSION_LITERAL:
    return read_lvalue(walker, expression, locate_lvalue(walker, expression));
  case EXPRESSION_ADDRESS:
    return take_address(walker, operand(expression, 0));
  case EXPRESSION_CONVERT:
  case EXPRESSION_NEGATE:
  case EXPRESSION_COMPLEMENT:
    return evaluate_unary(walker, expression);
  case EXPRESSION_NOT:
  case EXPRESSION_AND:
  case EXPRESSION_OR:
    return truth_value(walker, branch_on(walker, expression));
  case EXPRESSION_BINARY:
    return evaluate_binary(walker, expression);
  case EXPRESSION_ASSIGN:
    return assign(walker, expression);
  case EXPRESSION_CONDITIONAL:
    return choose(walker, expression);
  case EXPRESSION_COMMA:
    evaluate_quantity(walker, operand(expression, 0));
    return evaluate_quantity(walker, operand(expression, 1));
  case EXPRESSION_CALL:
    return walk_call(walker, expression);
  case EXPRESSION_BRACES:
    fill_braces(walker, pointer_at(walker, temporary_resource(walker, expression)), expression);
    return load_from(walker, pointer_at(walker, temporary_resource(walker, expression)),
                     expression->type, OTHER_MEMORY);
  case EXPRESSION_BLOCK:
    return evaluate_block(walker, expression->block);
  default:
    return evaluate_opaque(walker, expression);
  }
}

const struct quantity *evaluate_quantity(struct walker *walker,
                                         const struct expression *expression) {
  if (++walker->steps > STEP_LIMIT)
    object_here(walker, "it takes too many steps to analyse");
  if (!walker->now.knowledge)
    return number_quantity(walker, NULL);
  const struct place outer = walker->spot.place;
  walker->spot.place = expression->place;
  const struct quantity *value = evaluate_by_kind(walker, expression);
  walker->spot.place = outer;
  return value;
}
