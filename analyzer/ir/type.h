/* C's types with typedefs and enumerations resolved, and their layout. */
#ifndef ANALYZER_IR_TYPE_H
#define ANALYZER_IR_TYPE_H

#include "analyzer/base/arena.h"

enum type_kind {
  TYPE_VOID,
  TYPE_INTEGER,
  TYPE_REAL, /* float and double */
  TYPE_POINTER,
  TYPE_ARRAY,
  TYPE_STRUCT,
  TYPE_UNION,
  TYPE_FUNCTION,
  TYPE_OTHER, /* atomic, complex, vector and extended types */
};

/* Where a part lies in its whole, in bits. `width` is less than the type's in a bit-field. */
struct field {
  const char *name;
  const struct type *type;
  int64_t offset, width;
};

struct fields {
  LIST(struct field);
};

struct type {
  enum type_kind kind;
  int64_t size; /* in bytes; negative if incomplete or variable */
  bool is_const, is_volatile, is_restrict;
  bool is_signed, is_bool;
  bool is_plain_char;         /* whose sign depends on the target */
  const struct type *element; /* of a pointer or an array */
  const char *tag;            /* of a struct or union */
  struct fields fields;
};

/* Unqualified scalars have one instance each, so these compare by address. */
extern const struct type *const bool_type,
    *const int_type, *const unsigned_type, *const long_type, *const unsigned_long_type,
                                                                 *const double_type,
                                                                     *const address_type,
                                                                         *const void_type;

/* The one instance for a scalar type. Every pointer is an `address_type`. */
const struct type *plain_type(const struct type *type);

const struct type *integer_type(int64_t size, bool is_signed);
/* An int for what is narrower. */
const struct type *promoted_type(const struct type *type);
/* The bytes that a pointer moves by at each step; negative if that is not constant. */
int64_t element_size(const struct type *pointer);

bool is_scalar(const struct type *type);
bool is_aggregate(const struct type *type);
/* An array of const elements counts as const. */
bool is_const(const struct type *type);
bool may_hold_pointer(const struct type *type);
bool is_data_pointer(const struct type *type);
bool is_function_pointer(const struct type *type);

/* A variable of this type, as a part of itself. */
struct field whole(const struct type *type);
int64_t part_count(const struct type *aggregate);
/* An element or member of `outer`, placed like `outer` itself. */
struct field part_of(struct field outer, int64_t index);
/* It has no type if there is no such member. */
struct field field_named(const struct type *record, const char *name);
/* False for a bit-field, unless it lies just as a plain member of its type could. */
bool fills_whole_bytes(struct field field);
bool fields_overlap(struct field first, struct field second);

#endif
