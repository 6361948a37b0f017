#include "analyzer/ir/type.h"

#include "analyzer/base/text.h"

#define INTEGERS(bytes)                                                                            \
  [bytes] = {{.kind = TYPE_INTEGER, .size = (bytes)},                                              \
             {.kind = TYPE_INTEGER, .size = (bytes), .is_signed = true}}

static const struct type integers[][2] = {INTEGERS(1), INTEGERS(2), INTEGERS(4), INTEGERS(8)};
static const struct type reals[] = {{.kind = TYPE_REAL, .size = 4}, {.kind = TYPE_REAL, .size = 8}};
static const struct type boolean = {.kind = TYPE_INTEGER, .size = 1, .is_bool = true};
static const struct type nothing = {.kind = TYPE_VOID, .size = -1};
static const struct type address = {.kind = TYPE_POINTER, .size = 8, .element = &nothing};

const struct type *const bool_type = &boolean;
const struct type *const int_type = &integers[4][true];
const struct type *const unsigned_type = &integers[4][false];
const struct type *const long_type = &integers[8][true];
const struct type *const unsigned_long_type = &integers[8][false];
const struct type *const double_type = &reals[1];
const struct type *const address_type = &address;
const struct type *const void_type = &nothing;

const struct type *plain_type(const struct type *type) {
  switch (type->kind) {
  case TYPE_INTEGER:
    return type->is_bool ? bool_type : integer_type(type->size, type->is_signed);
  case TYPE_REAL:
    return &reals[type->size == 8];
  case TYPE_POINTER:
    return address_type;
  default:
    return type;
  }
}

const struct type *integer_type(int64_t size, bool is_signed) {
  return &integers[size][is_signed];
}

const struct type *promoted_type(const struct type *type) {
  return type->size < int_type->size ? int_type : type;
}

int64_t element_size(const struct type *pointer) {
  return pointer->element->kind == TYPE_VOID ? 1 : pointer->element->size;
}

bool is_scalar(const struct type *type) {
  return type->kind == TYPE_INTEGER || type->kind == TYPE_REAL || type->kind == TYPE_POINTER;
}

bool is_aggregate(const struct type *type) {
  return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

bool is_const(const struct type *type) {
  return type->is_const || (type->kind == TYPE_ARRAY && is_const(type->element));
}

bool may_hold_pointer(const struct type *type) {
  if (type->kind == TYPE_ARRAY)
    return may_hold_pointer(type->element);
  EACH (field, type->fields)
    if (may_hold_pointer(field->type))
      return true;
  return type->kind == TYPE_POINTER || type->kind == TYPE_OTHER;
}

bool is_data_pointer(const struct type *type) {
  return type->kind == TYPE_POINTER && type->element->kind != TYPE_FUNCTION;
}

bool is_function_pointer(const struct type *type) {
  return type->kind == TYPE_POINTER && type->element->kind == TYPE_FUNCTION;
}

struct field whole(const struct type *type) {
  return (struct field){.name = "", .type = type, .width = 8 * type->size};
}

int64_t part_count(const struct type *aggregate) {
  if (aggregate->kind != TYPE_ARRAY)
    return (int64_t)aggregate->fields.count;
  const int64_t unit = aggregate->element->size;
  return aggregate->size > 0 && unit > 0 ? aggregate->size / unit : 0;
}

struct field part_of(struct field outer, int64_t index) {
  struct field part;
  if (outer.type->kind == TYPE_ARRAY) {
    part = whole(outer.type->element);
    part.offset = index * part.width;
  } else {
    part = outer.type->fields.items[index];
  }
  part.offset += outer.offset;
  return part;
}

struct field field_named(const struct type *record, const char *name) {
  EACH (field, record->fields)
    if (equal(field->name, name))
      return *field;
  return (struct field){0};
}

bool fills_whole_bytes(struct field field) {
  return field.offset % 8 == 0 && field.width == 8 * field.type->size;
}

bool fields_overlap(struct field first, struct field second) {
  return first.offset < second.offset + second.width && second.offset < first.offset + first.width;
}
