/* Loads and stores. Without a cell, a load gives every pointer that any walk has stored there. */
#include "analyzer/pipeline/walk/contacts.h"

enum { COPIED_ELEMENT_LIMIT = 4 };

static struct resource *present_self(struct resource *resource) {
  return resource->kind == RESOURCE_AGED ? resource->twin : resource;
}

void scatter_pointers(struct walker *walker, const struct quantity *address,
                      const struct formula *size, const struct quantity *value) {
  EACH (holder, address->targets)
    EACH (target, value->targets) {
      struct resource *owner = present_self(*holder);
      const struct stored_pointer stored = {hull_at(walker, address, size, *holder), *target,
                                            equals_number(value->number, 0),
                                            string_around(walker, value)};
      bool is_new = true;
      EACH (old, owner->pointers)
        is_new &= !(old->target == stored.target && old->is_start <= stored.is_start &&
                    (!old->string || old->string == stored.string) &&
                    old->place.low <= stored.place.low && stored.place.high <= old->place.high);
      if (is_new)
        APPEND(walker->arena, &owner->pointers, stored);
      walker->has_learnt |= is_new;
    }
}

void poke(struct walker *walker, const struct quantity *address, const struct type *type,
          const struct quantity *value) {
  scatter_pointers(walker, address, formula_of(walker, type->size), value);
  if (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER)
    add_cell(walker, address, type, value);
}

static struct resource *aged(struct walker *walker, struct resource *target) {
  return target->kind != RESOURCE_ALLOCATED
             ? target
             : find_resource(walker, target, NULL,
                             (struct resource){RESOURCE_AGED, target->name, .twin = target});
}

/* Returns whether they all lead to the start of their targets. */
static bool gather_targets(struct walker *walker, struct resources *targets,
                           const struct quantity *address, struct resource *resource,
                           const struct type *type, const char *holder) {
  const struct formula *size = formula_of(walker, type->size);
  const struct hull hull = hull_at(walker, address, size, resource);
  const bool is_pointer = type->kind == TYPE_POINTER;
  if (resource->kind == RESOURCE_ROWS || resource->kind == RESOURCE_CONSTANT) {
    if (is_pointer)
      add_target(walker, targets, resource->twin ? resource->twin : resource);
    return false;
  }
  if (!is_pointer && !present_self(resource)->pointers.count)
    return true;
  const bool may_be_old = outlasts_iteration(resource) &&
                          !proves_written(prover_of(walker), prover_of(walker).knowledge, resource,
                                          range_at(walker, address, size));
  bool are_starts = true;
  if (may_be_old && is_pointer)
    add_initial_targets(walker, targets, resource, address->number, type, holder);
  EACH (stored, present_self(resource)->pointers)
    if (hulls_meet(stored->place, hull) &&
        (is_pointer || stored->target->kind != RESOURCE_UNKNOWN)) {
      add_target(walker, targets, may_be_old ? aged(walker, stored->target) : stored->target);
      are_starts &= stored->is_start;
    }
  return are_starts;
}

/* The pointers that a line is split into stay before its end. */
static void bound_by_string(struct walker *walker, const struct quantity *address,
                            const struct quantity *value) {
  const struct resource *holder = only_target(address), *maker = NULL;
  const struct formula *size = formula_of(walker, address_type->size);
  if (!holder || !only_target(value) || holder->kind == RESOURCE_AGED ||
      (outlasts_iteration(holder) && !proves_written(prover_of(walker), prover_of(walker).knowledge,
                                                     holder, range_at(walker, address, size))))
    return;
  EACH (stored, holder->pointers)
    if (hulls_meet(stored->place, hull_at(walker, address, size, holder))) {
      if (!stored->string || (maker && maker != stored->string))
        return;
      maker = stored->string;
    }
  if (maker)
    assume_at_most(walker, value->number, string_in(walker, only_target(value), maker));
}

/* What a table holds at a steady place is steady. */
static const struct formula *symbol_at(struct walker *walker, const struct quantity *address,
                                       const struct type *type) {
  const struct resource *table = only_target(address);
  struct symbol *symbol = any_symbol(walker, type);
  symbol->is_steady = table &&
                      (table->kind <= RESOURCE_POINTEE ||
                       (table->kind == RESOURCE_ROWS && table->twin->kind == RESOURCE_POINTEE)) &&
                      !table->written.count && !type->is_volatile &&
                      is_steady_formula(address->number);
  return symbol_formula(walker->arena, symbol);
}

static const struct quantity *peek_integer(struct walker *walker, const struct quantity *address,
                                           const struct type *type) {
  struct resource *resource = only_target(address);
  int64_t offset;
  if (resource && resource->is_nameable && !type->is_volatile &&
      as_number(address->number, &offset) &&
      !is_ever_written(resource, (struct hull){offset, offset + type->size}))
    return number_quantity(
        walker, invariant_symbol(
                    walker, (struct symbol){.type = type, .resource = resource, .offset = offset}));
  struct quantity value = {.number = symbol_at(walker, address, type)};
  const struct formula *end = type->size == 1 ? find_terminator(walker, address) : NULL;
  if (end && walker->now.knowledge)
    value.by_sign[SIGN_NEGATIVE] = value.by_sign[SIGN_POSITIVE] = learn_at_most(
        walker->arena, walker->now.knowledge, plus_number(walker->arena, address->number, 1), end);
  return keep_quantity(walker, value);
}

static const struct quantity *peek_rows(struct walker *walker, const struct quantity *address) {
  const struct quantity *pixels =
      peek(walker, moved_by(walker, address, formula_of(walker, -address_type->size)),
           NEW(walker->arena, struct type, TYPE_POINTER, address_type->size, .element = void_type),
           PIXELS_HOLDER);
  struct quantity rows = {.number = formula_of(walker, 0)};
  EACH (target, pixels->targets)
    add_target(walker, &rows.targets,
               find_resource(walker, *target, NULL,
                             (struct resource){RESOURCE_ROWS, (*target)->name, .twin = *target}));
  return keep_quantity(walker, rows);
}

const struct quantity *peek(struct walker *walker, const struct quantity *address,
                            const struct type *type, const char *holder) {
  const struct known_cell *cell =
      find_cell(walker->now.cells,
                &(struct known_cell){NULL, only_target(address), address->number, type, NULL});
  if (holder == ROWS_HOLDER)
    return peek_rows(walker, address);
  if (cell && plain_type(cell->type) == plain_type(type))
    return cell->value;
  struct quantity value =
      type->kind == TYPE_INTEGER ? *peek_integer(walker, address, type) : (struct quantity){0};
  bool are_starts = true;
  EACH (resource, address->targets)
    are_starts &= gather_targets(walker, &value.targets, address, *resource, type, holder);
  EACH (target, value.targets)
    are_starts &= (*target)->kind != RESOURCE_MANY;
  if (type->kind == TYPE_POINTER)
    value.number = are_starts ? formula_of(walker, 0)
                   : only_target(&value) && only_target(&value)->is_pixels
                       ? symbol_at(walker, address, long_type)
                       : any_quantity(walker, long_type)->number;
  if (type->kind == TYPE_POINTER && !are_starts)
    bound_by_string(walker, address, &value);
  const struct quantity *kept = keep_quantity(walker, value);
  if (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER)
    add_cell(walker, address, type, kept);
  return kept;
}

const struct quantity *load_from(struct walker *walker, const struct quantity *address,
                                 const struct type *type, const char *holder) {
  const struct formula *size = type->size < 0 ? NULL : formula_of(walker, type->size);
  touch_memory(walker, CONTACT_READS, address, size);
  if (type->is_volatile &&
      !(only_target(address) && only_target(address)->kind == RESOURCE_TEMPORARY))
    note_risk(walker);
  return is_aggregate(type) ? address : peek(walker, address, type, holder);
}

void copy_values(struct walker *walker, const struct quantity *target,
                 const struct quantity *source, const struct type *type, const char *holder) {
  if (!is_aggregate(type)) {
    poke(walker, target, type, peek(walker, source, type, holder));
  } else if (type->kind == TYPE_ARRAY &&
             (type->size < 0 || part_count(type) > COPIED_ELEMENT_LIMIT)) {
    const struct formula *index = any_quantity(walker, long_type)->number;
    if (may_hold_pointer(type))
      copy_values(walker, moved_by(walker, target, index), moved_by(walker, source, index),
                  type->element, holder);
  } else {
    for (int64_t index = 0; index < part_count(type); index++) {
      const struct field part = part_of(whole(type), index);
      const struct formula *offset = formula_of(walker, part.offset / 8);
      const char *inner = is_image(type) && index < 2 ? (index ? ROWS_HOLDER : PIXELS_HOLDER)
                          : type->kind == TYPE_UNION
                              ? OTHER_MEMORY
                              : holder_of_part(walker->provenance, part, holder);
      if (fills_whole_bytes(part))
        copy_values(walker, moved_by(walker, target, offset), moved_by(walker, source, offset),
                    part.type, inner);
    }
  }
}

/* A NUL that is put into a string leaves it ended where it was, or earlier. */
void store_to(struct walker *walker, const struct quantity *address, const struct type *type,
              const struct quantity *value, const char *holder) {
  const bool is_nul =
      type->kind == TYPE_INTEGER && type->size == 1 && equals_number(value->number, 0);
  const struct known_cell *before = walker->now.cells;
  fill_memory(walker, address, type->size < 0 ? NULL : formula_of(walker, type->size));
  if (is_aggregate(type))
    copy_values(walker, address, value, type, holder);
  else
    poke(walker, address, type, value);
  for (const struct known_cell *cell = before; is_nul && cell; cell = cell->next)
    if (!cell->type && cell->resource == only_target(address))
      put_terminator(walker, &(struct quantity){cell->offset, .targets = address->targets});
  if (is_nul && !(only_target(address) && only_target(address)->type &&
                  is_scalar(only_target(address)->type) && only_target(address)->variable))
    put_terminator(walker, address);
}
