/* Loads and stores. Each scalar of an object has a cell. A store to the program's memory stays in
 * its cell until the region's exit, so different objects must not overlap: a claim tests that. */
#include "analyzer/base/numbers.h"
#include "analyzer/eval/machine.h"

enum {
  TABLE_LIMIT = 128, /* entries of a local table that is indexed at run time */
  STRIDE_DEPTH_LIMIT = 6,
};

static void check_bounds(struct evaluator *evaluator, const struct object *object,
                         struct field field) {
  if (object->kind == OBJECT_FUNCTION)
    refuse(evaluator, "a function's code is accessed");
  const bool has_size = object->kind != OBJECT_OUTSIDE && object->type->size >= 0;
  if (has_size && (field.offset < 0 || field.offset + field.width > 8 * object->type->size))
    refuse(evaluator, "an access lies outside '%s'", object->name ? object->name : "its object");
  if (object->cells.count >= PART_LIMIT)
    refuse(evaluator, "more than %d parts of one object are used", PART_LIMIT);
}

static struct cell *cell_of(struct evaluator *evaluator, struct object *object,
                            struct field field) {
  const int64_t key[] = {(int64_t)object, field.offset, field.width, field.type->kind,
                         field.type->is_bool};
  void **slot = map_slot(evaluator->arena, &evaluator->cells, key, sizeof key);
  if (*slot)
    return *slot;
  check_bounds(evaluator, object, field);
  EACH (other, object->cells)
    if (fields_overlap(field, (*other)->field))
      refuse_advising(evaluator, ADVICE_TO_SEPARATE, "the same bytes are used as two types");
  evaluator->evaluation->steps += object->cells.count / 16;
  struct cell *cell = *slot = new_cell(evaluator, (struct value){0}, false);
  cell->object = object;
  cell->field = field;
  if (object->is_zero_filled)
    cell->initial =
        converted(evaluator, plain(integer_constant(evaluator->residual, int_type, 0)), field.type);
  APPEND(evaluator->arena, &object->cells, cell);
  return cell;
}

/* A variable is always there, so its claim is made once, at the top. What a pointer leads to is
 * claimed only on the paths on which the original touches it. */
static void claim(struct evaluator *evaluator, struct object *object, struct field field) {
  struct residual *residual = evaluator->residual;
  struct memory_use *use = &object->use;
  const bool is_first = use->from == use->to;
  const int64_t from = field.offset >> 3, to = (field.offset + field.width + 7) >> 3;
  use->from = is_first || from < use->from ? from : use->from;
  use->to = is_first || to > use->to ? to : use->to;
  struct cell *claimed = fact_about(evaluator, use);
  if (object->kind == OBJECT_ROOT && is_first && object->address) {
    struct node *node = new_node(residual, NODE_CLAIM, NULL, OPERANDS(object->address));
    place_node(residual, residual->top, node)->memory = use;
  } else if (object->kind == OBJECT_OUTSIDE && !claimed->contents.is_set) {
    struct node *address = address_of(evaluator, pointer_to(evaluator, object));
    struct node *node = add_node(residual, NODE_CLAIM, NULL, OPERANDS(address));
    node->memory = use;
    write_cell(evaluator, claimed, plain(node));
  }
}

static struct node *read_node(struct evaluator *evaluator, struct cell *cell) {
  struct residual *residual = evaluator->residual;
  struct object *object = cell->object;
  if (object->is_passed_by_value) {
    if (cell->field.width != 8 * object->type->size || cell->field.type->kind != object->type->kind)
      refuse_advising(evaluator, ADVICE_TO_SEPARATE, "'%s' is read as another type", object->name);
    return argument(residual, object->variable, false);
  }
  claim(evaluator, object, cell->field);
  struct node *node =
      new_node(residual, NODE_READ, plain_type(cell->field.type), OPERANDS(object->address));
  node->field = cell->field;
  node->field.name = part_name(evaluator->arena, object, cell->field);
  node->is_pinned = object->kind == OBJECT_OUTSIDE;
  return place_node(residual, node->is_pinned ? residual->current : residual->top, node);
}

/* What the cell's memory held when the region was reached. */
static struct value entry_value(struct evaluator *evaluator, struct cell *cell) {
  struct cell *memo = fact_about(evaluator, cell);
  if (read_cell(evaluator, memo).node)
    return read_cell(evaluator, memo);
  struct node *node = read_node(evaluator, cell);
  struct value value = plain(node);
  if (cell->field.type->kind == TYPE_POINTER)
    value = pointer_to(evaluator, outside_object(evaluator, node, cell->object, cell->field));
  if (node->is_pinned)
    write_cell(evaluator, memo, value);
  else
    memo->initial = value;
  return value;
}

struct value choose(struct evaluator *evaluator, struct node *condition, struct value first,
                    struct value second) {
  if ((!first.node && !first.choice) || (!second.node && !second.choice))
    return (struct value){0};
  if (first.node && second.node && first.object == second.object)
    return (struct value){.object = first.object,
                          .node =
                              selection(evaluator->residual, condition, first.node, second.node),
                          .is_assumed = first.is_assumed || second.is_assumed};
  if (first.node && first.node->is_undefined)
    return second;
  if (second.node && second.node->is_undefined)
    return first;
  return (struct value){.choice = NEW(evaluator->arena, struct choice, condition, {first, second})};
}

bool points_to_constant(struct value pointer) {
  if (pointer.choice)
    return points_to_constant(pointer.choice->pointers[0]) &&
           points_to_constant(pointer.choice->pointers[1]);
  return pointer.object && pointer.object->kind == OBJECT_CONSTANT && is_constant(pointer.node);
}

/* What is read is right only if the claims find that no earlier write had another name for it. */
static void note_read(struct evaluator *evaluator, const struct object *object,
                      const struct type *type) {
  if (!is_outer(object) || !object->use.is_needed)
    return;
  if (evaluator->has_written_memory)
    evaluator->client->relies(evaluator, true, (struct value){0});
  if (type->kind != TYPE_POINTER && !is_image(object->type))
    evaluator->client->reads_memory(evaluator);
}

static struct value load_cell(struct evaluator *evaluator, struct cell *cell) {
  const struct value value = read_cell(evaluator, cell);
  struct node *written = cell->contents.written;
  note_read(evaluator, cell->object, cell->field.type);
  if (is_outer(cell->object) && !cell->contents.is_set)
    return entry_value(evaluator, cell);
  if (is_outer(cell->object) && !is_integer(written, 1))
    return choose(evaluator, written, value, entry_value(evaluator, cell));
  const struct object *object = cell->object;
  const bool is_preset = object->kind == OBJECT_CLIENT || object->kind == OBJECT_CONSTANT;
  if (!cell->contents.is_set && !value.node && !is_preset)
    return plain(undefined(evaluator->residual, cell->field.type));
  return value;
}

/* What an offset seems to be a multiple of, such as the size of a table's rows. */
static uint64_t apparent_stride(const struct node *offset, int depth) {
  if (is_constant(offset))
    return offset->integer < 0 ? -(uint64_t)offset->integer : (uint64_t)offset->integer;
  if (offset->kind != NODE_BINARY || depth == STRIDE_DEPTH_LIMIT)
    return 1;
  const uint64_t left = apparent_stride(input(offset, 0), depth + 1);
  const uint64_t right = apparent_stride(input(offset, 1), depth + 1);
  if (offset->operator_kind == OPERATOR_MULTIPLY)
    return left * right;
  const bool is_sum =
      offset->operator_kind == OPERATOR_ADD || offset->operator_kind == OPERATOR_SUBTRACT;
  return is_sum ? common_divisor(left, right) : 1;
}

/* An entry of the evaluator's own table, chosen at run time. */
static struct value load_indexed(struct evaluator *evaluator, struct value pointer,
                                 struct field field) {
  struct residual *residual = evaluator->residual;
  const int64_t width = field.type->size, size = pointer.object->type->size - field.offset / 8;
  const int64_t row = (int64_t)apparent_stride(pointer.node, 0); /* a check below makes it sure */
  const int64_t step = row > width && row <= pointer.object->type->size ? row : width;
  if (field.width != 8 * width || size > TABLE_LIMIT * step)
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "'%s' is indexed by a value known only at run time", pointer.object->name);
  struct node *stride = integer_constant(residual, unsigned_long_type, step);
  struct node *offset = convert(residual, unsigned_long_type, pointer.node);
  const char *reason = format(evaluator->arena, "an index is outside '%s'", pointer.object->name);
  assume(evaluator,
         binary(residual, OPERATOR_AT_MOST, offset,
                integer_constant(residual, offset->type, size - width)),
         reason);
  assume(evaluator, negation(residual, binary(residual, OPERATOR_REMAINDER, offset, stride)),
         reason);
  struct value value = plain(undefined(residual, field.type));
  for (int64_t at = 0; at + width <= size; at += step) {
    struct node *here = integer_constant(residual, long_type, at);
    const struct value entry =
        load(evaluator, (struct value){.object = pointer.object, .node = here}, field);
    value = choose(evaluator, binary(residual, OPERATOR_EQUAL, pointer.node, here), entry, value);
  }
  return value;
}

static void require_usable(struct evaluator *evaluator, struct value value) {
  if (!value.node)
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "which object a pointer points to is known only at run time");
  if (value.node->is_undefined)
    refuse_advising(evaluator, "initialize it", "a variable is used before it has a value");
}

/* An element at a run-time index is an object of its own. If the array has cells too, and either is
 * written, their claims would fail on every run. */
static void keep_elements_apart(struct evaluator *evaluator, struct value pointer, bool is_write) {
  struct object *array = pointer.object;
  if (array->kind != OBJECT_ROOT || array->type->kind != TYPE_ARRAY)
    return;
  const bool is_indexed = !is_constant(pointer.node);
  array->is_indexed |= is_indexed;
  array->is_written_by_index |= is_indexed && is_write;
  if (array->is_indexed && (array->cells.count || !is_indexed) &&
      (is_write || array->use.is_written || array->is_written_by_index))
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "'%s' changes, and is indexed by a value known only at run time", array->name);
}

static struct location resolve(struct evaluator *evaluator, struct value pointer,
                               struct field field, bool is_write) {
  require_usable(evaluator, pointer);
  if (!pointer.object)
    refuse(evaluator, "a null pointer is followed");
  if (field.type->is_volatile || pointer.object->type->is_volatile)
    refuse_advising(evaluator, ADVICE_TO_SEPARATE, "'%s' is volatile", pointer.object->name);
  if (!is_scalar(field.type))
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "a union, an atomic or an extended type is accessed");
  if (field.width > 8 * int_type->size && field.width < 8 * field.type->size)
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "compilers differ in the type of a bit-field that is wider than an int");
  evaluator->evaluation->uses_plain_char |= field.type->is_plain_char;
  keep_elements_apart(evaluator, pointer, is_write);
  if (is_outer(pointer.object) && !is_constant(pointer.node)) {
    struct object *source = pointer.object;
    if (source->is_passed_by_value)
      refuse_advising(evaluator, ADVICE_TO_SEPARATE, "'%s' is indexed like an array", source->name);
    source->use.is_needed = true;
    const struct type *type = NEW(evaluator->arena, struct type, .element = field.type);
    pointer = pointer_to(evaluator, outside_object(evaluator, address_of(evaluator, pointer),
                                                   source, (struct field){.type = type}));
    pointer.object->name = pointer.object->use.name = source->name;
  }
  if (is_constant(pointer.node))
    field.offset += (int64_t)(8 * (uint64_t)pointer.node->integer);
  if (field.offset > INT32_MAX || field.offset < INT32_MIN)
    refuse(evaluator, "an access lies very far into '%s'", pointer.object->name);
  return (struct location){pointer, field};
}

struct value load(struct evaluator *evaluator, struct value pointer, struct field field) {
  if (pointer.choice && points_to_constant(pointer)) {
    const struct value first = load(evaluator, pointer.choice->pointers[0], field);
    return choose(evaluator, pointer.choice->condition, first,
                  load(evaluator, pointer.choice->pointers[1], field));
  }
  const struct location location = resolve(evaluator, pointer, field, false);
  if (!is_constant(location.pointer.node))
    return load_indexed(evaluator, pointer, field);
  struct value value =
      load_cell(evaluator, cell_of(evaluator, location.pointer.object, location.field));
  if (value.node && !value.node->is_undefined && field.type->kind != TYPE_POINTER)
    value.node = convert(evaluator->residual, field.type, value.node);
  return value;
}

/* The value of a struct is a pointer to where it lies. */
static void copy_parts(struct evaluator *evaluator, struct value target, struct field field,
                       struct value source, int64_t shift) {
  if (field.type->kind != TYPE_ARRAY && field.type->kind != TYPE_STRUCT) {
    struct field from = field;
    from.offset -= shift;
    store(evaluator, target, field, load(evaluator, source, from));
    return;
  }
  if (is_image(field.type))
    refuse(evaluator, "an image's descriptor is copied");
  for (int64_t index = 0; index < part_count(field.type); index++)
    copy_parts(evaluator, target, part_of(field, index), source, shift);
}

void store(struct evaluator *evaluator, struct value pointer, struct field field,
           struct value value) {
  if (field.type->kind == TYPE_ARRAY || field.type->kind == TYPE_STRUCT) {
    copy_parts(evaluator, pointer, field, value, field.offset);
    return;
  }
  const struct location location = resolve(evaluator, pointer, field, true);
  struct object *object = location.pointer.object;
  if (!is_constant(location.pointer.node))
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "'%s' is written at an index known only at run time", object->name);
  if (object->kind == OBJECT_CONSTANT || object->kind == OBJECT_CLIENT)
    refuse(evaluator, "'%s' is written, which Weft does not follow", object->name);
  struct cell *cell = cell_of(evaluator, object, location.field);
  if (value.node && !value.node->is_undefined) {
    value = converted(evaluator, value, cell->field.type);
    if (field.type->kind == TYPE_INTEGER)
      value.node = truncation(evaluator->residual, value.node, field.width);
  }
  if (value.object && !value.object->name && object->name)
    value.object->name = part_name(evaluator->arena, object, location.field);
  if (is_outer(object)) {
    claim(evaluator, object, location.field);
    object->use.is_written = true;
    evaluator->has_written_memory |= object->use.is_needed;
  }
  write_cell(evaluator, cell, value);
}

struct node *lend(struct evaluator *evaluator, struct value pointer, struct node *size) {
  struct object *object = pointer.object;
  if (!object || !is_outer(object) || object->use.is_written || object->is_written_by_index ||
      object->is_passed_by_value)
    return NULL;
  struct node *address = address_of(evaluator, pointer);
  note_read(evaluator, object, int_type);
  object->use.is_needed = true; /* a later write must be seen to overlap */
  add_node(evaluator->residual, NODE_CLAIM, NULL, OPERANDS(address, size))->memory =
      NEW(evaluator->arena, struct memory_use, .name = object->use.name, .is_needed = true);
  return address;
}

void preset(struct evaluator *evaluator, struct object *object, struct field field,
            struct value value) {
  cell_of(evaluator, object, field)->initial = value;
}

struct node *number(struct evaluator *evaluator, struct value value, const struct type *type) {
  require_usable(evaluator, value);
  if (value.object)
    refuse_advising(evaluator, ADVICE_TO_SEPARATE, "a pointer is used as a number");
  return convert(evaluator->residual, type, value.node);
}

struct node *address_of(struct evaluator *evaluator, struct value pointer) {
  require_usable(evaluator, pointer);
  struct residual *residual = evaluator->residual;
  if (!pointer.object)
    return integer_constant(residual, address_type, 0);
  struct node *address = pointer.object->address;
  if (!address || !encloses(address->home, residual->current))
    refuse(evaluator, "the address of '%s' would be needed at run time",
           pointer.object->name ? pointer.object->name : "a temporary");
  return binary(residual, OPERATOR_ADD, address, pointer.node);
}
