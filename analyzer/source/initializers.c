/* Initializers. libclang gives braced ones as they are written, with designators and without the
 * braces that C lets one leave out; the tree has one value for each part, at its offset. */
#include "analyzer/source/clang.h"

#include <math.h>

/* A position among the parts of an aggregate. */
struct level {
  struct field outer;
  int64_t index;
};

struct filling {
  struct reader *reader;
  struct expression *braces;
  bool is_understood;
};

struct levels {
  LIST(struct level);
};

static void fill_list(struct filling *filling, struct field target, CXCursor list);

/* A NaN stays as it is written, since a number in the tree has no payload. */
static const struct expression *lower_item(struct reader *reader, CXCursor item) {
  const struct expression *value = lower_expression(reader, item);
  if (!reader->is_in_static_initializer || value->type->kind != TYPE_REAL)
    return value;
  const struct expression *folded = lower_real(reader, item);
  return folded->kind == EXPRESSION_REAL && !isnan(folded->real) ? folded : value;
}

static struct level *innermost(const struct levels *levels) {
  return &levels->items[levels->count - 1];
}

static bool is_exhausted(const struct level *level) {
  return level->index >= part_count(level->outer.type);
}

static void descend(struct filling *filling, struct levels *levels) {
  const struct level *level = innermost(levels);
  APPEND(filling->reader->arena, levels, (struct level){part_of(level->outer, level->index), 0});
}

static bool is_designation(CXCursor item) {
  return item.kind == CXCursor_UnexposedExpr && clang_getCursorType(item).kind == CXType_Void;
}

static bool designate(struct filling *filling, struct level *level, CXCursor designator) {
  const struct type *type = level->outer.type;
  if (designator.kind != CXCursor_MemberRef)
    return type->kind == TYPE_ARRAY && constant_integer(designator, &level->index) &&
           !is_exhausted(level);
  const char *name = cursor_name(filling->reader->arena, designator);
  for (level->index = 0; type->kind == TYPE_STRUCT && !is_exhausted(level); level->index++)
    if (equal(type->fields.items[level->index].name, name))
      return true;
  return false;
}

/* `[0 ... 1]` has the same children as `[0][1]`, so only the text tells them apart. */
static bool may_be_range(struct filling *filling, const struct cursors *parts, size_t index) {
  if (!index || parts->items[index].kind == CXCursor_MemberRef ||
      parts->items[index - 1].kind == CXCursor_MemberRef)
    return false;
  const struct place place = start_of(filling->reader, parts->items[index]);
  const struct user_file *file = user_file_at(filling->reader, place);
  const size_t token = file ? token_at(file, place.offset) : 0;
  return !token || !equal(file->tokens.items[token - 1].spelling, "[");
}

/* Moves to the part that an item designates, and returns its value. */
static CXCursor follow_designators(struct filling *filling, struct levels *levels, CXCursor item) {
  const struct cursors parts = children_of(filling->reader->arena, item);
  levels->count = 1;
  for (size_t index = 0; index + 1 < parts.count && filling->is_understood; index++) {
    if (index)
      descend(filling, levels);
    filling->is_understood = !may_be_range(filling, &parts, index) &&
                             designate(filling, innermost(levels), parts.items[index]);
  }
  return parts.items[parts.count - 1];
}

static void add_part(struct filling *filling, struct field part, const struct expression *value) {
  APPEND(filling->reader->arena, &filling->braces->parts, part);
  APPEND(filling->reader->arena, &filling->braces->operands, value);
}

/* A later item may override an earlier one, which then need not even be evaluated. */
static bool overrides(const struct filling *filling, struct field target) {
  EACH (part, filling->braces->parts)
    if (fields_overlap(*part, target))
      return true;
  return false;
}

static void fill_item(struct filling *filling, struct levels *levels, CXCursor item) {
  struct field part = part_of(innermost(levels)->outer, innermost(levels)->index);
  if (item.kind == CXCursor_InitListExpr) {
    fill_list(filling, part, item);
    return;
  }
  const struct expression *value = lower_item(filling->reader, item);
  while (is_aggregate(part.type) &&
         !(value->type->tag && part.type->tag && equal(value->type->tag, part.type->tag))) {
    if (part.type->kind == TYPE_UNION || !part_count(part.type) ||
        unconverted(value)->kind == EXPRESSION_TEXT) {
      filling->is_understood = false;
      return;
    }
    descend(filling, levels);
    part = part_of(part, 0);
  }
  add_part(filling, part, value);
}

static void fill_list(struct filling *filling, struct field target, CXCursor list) {
  const struct cursors items = children_of(filling->reader->arena, list);
  if (is_scalar(target.type) && items.count == 1) {
    add_part(filling, target, lower_item(filling->reader, items.items[0]));
    return;
  }
  filling->is_understood &= target.type->kind == TYPE_ARRAY || target.type->kind == TYPE_STRUCT;
  struct levels levels = {0};
  APPEND(filling->reader->arena, &levels, (struct level){target, 0});
  bool has_jumped = false;
  for (size_t index = 0; index < items.count && filling->is_understood; index++) {
    CXCursor item = items.items[index];
    if (is_designation(item)) {
      item = follow_designators(filling, &levels, item);
      has_jumped = true;
    }
    const struct level *level = innermost(&levels);
    if (!filling->is_understood || is_exhausted(level) ||
        (has_jumped && overrides(filling, part_of(level->outer, level->index)))) {
      filling->is_understood = false;
      return;
    }
    fill_item(filling, &levels, item);
    innermost(&levels)->index++;
    while (levels.count > 1 && is_exhausted(innermost(&levels))) {
      levels.count--;
      innermost(&levels)->index++;
    }
  }
}

const struct expression *lower_braces(struct reader *reader, CXCursor list) {
  struct filling filling = {reader, new_expression(reader, EXPRESSION_BRACES, list), true};
  fill_list(&filling, whole(filling.braces->type), list);
  return filling.is_understood ? filling.braces : lower_opaque(reader, list);
}

/* The compiler computes static reals, so the program's rounding mode has no say in them. */
const struct expression *lower_initializer(struct reader *reader, CXCursor initializer,
                                           const struct variable *variable) {
  const bool was_static = reader->is_in_static_initializer;
  reader->is_in_static_initializer = !is_local(variable);
  const bool is_folded = !is_local(variable) && variable->type->kind == TYPE_REAL;
  const struct expression *value = (is_folded ? lower_real : lower_expression)(reader, initializer);
  reader->is_in_static_initializer = was_static;
  return value;
}
