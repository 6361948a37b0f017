/* An index never leaves its member. But a cast may lead from a member to the struct around it, as
 * from a base to what extends it, or from a list's link to its item. */
#include "analyzer/network/conduct.h"

enum reached_from { FROM_FIRST_STRUCT = 1, FROM_ANY_MEMBER = 2 };

/* Each unit has types of its own, so structs that are much alike count as one. */
static unsigned *origins_of(struct conducts *conducts, const struct type *record) {
  struct arena *arena = conducts->bounder.effects->arena;
  const int64_t key[] = {record->size, (int64_t)record->fields.count};
  void **slot = map_slot(arena, &conducts->casts, key, sizeof key);
  return *slot ? *slot : (*slot = NEW(arena, unsigned, 0));
}

static void note_origin(struct conducts *conducts, const struct type *record, unsigned origin) {
  *origins_of(conducts, record) |= origin;
  EACH (field, record->fields)
    if (field->type->fields.count && (!field->offset || origin == FROM_ANY_MEMBER))
      note_origin(conducts, field->type, origin);
}

static bool note_cast(const struct expression *cast, void *conducts) {
  if (cast->kind != EXPRESSION_CONVERT || cast->type->kind != TYPE_POINTER)
    return false;
  const struct expression *source = unconverted(cast);
  const struct type *from = source->type->element, *to = cast->type->element;
  if (!to->fields.count || source->kind == EXPRESSION_INTEGER || (from && from->size == to->size))
    return false;
  const bool is_untyped = from && from->kind == TYPE_VOID && source->kind != EXPRESSION_BINARY;
  if (!is_untyped || source->kind != EXPRESSION_CALL || !callee(source) ||
      !callee(source)->is_from_system)
    note_origin(conducts, to, is_untyped ? FROM_FIRST_STRUCT : FROM_ANY_MEMBER);
  return false;
}

bool confines_pointers(struct conducts *conducts, const struct expression *member) {
  if (!conducts->has_casts)
    any_in_program(analysed_program(conducts), note_cast, conducts);
  conducts->has_casts = true;
  const unsigned origins = *origins_of(conducts, operand(member, 0)->type);
  const bool is_first_struct = !member->member.offset && member->type->fields.count;
  return member->type->kind == TYPE_ARRAY ||
         !(origins & (FROM_ANY_MEMBER | (is_first_struct ? FROM_FIRST_STRUCT : 0)));
}
