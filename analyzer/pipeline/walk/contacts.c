/* Contacts with memory, and the cells that they undo. A cell holds the exact value of a scalar on
 * the present path. */
#include "analyzer/pipeline/walk/contacts.h"

static bool is_exact(const struct resource *resource) {
  return resource && !resource->is_plural && resource->kind != RESOURCE_MANY &&
         resource->kind != RESOURCE_AGED && resource->kind != RESOURCE_CONSTANT &&
         resource->kind != RESOURCE_ROWS;
}

struct byte_range range_at(struct walker *walker, const struct quantity *address,
                           const struct formula *size) {
  return (struct byte_range){address->number,
                             add_multiple(walker->arena, address->number, 1, size)};
}

struct hull hull_at(struct walker *walker, const struct quantity *address,
                    const struct formula *size, const struct resource *resource) {
  const struct byte_range range = range_at(walker, address, size);
  struct hull hull = ALL_BYTES;
  if (resource->kind == RESOURCE_MANY)
    return hull;
  if (address->member.high)
    hull = address->member;
  as_number(range.low, &hull.low);
  as_number(range.high, &hull.high);
  return hull;
}

/* ---- Cells ---- */

const struct known_cell *find_cell(const struct known_cell *cells, const struct known_cell *like) {
  while (cells && !(cells->resource == like->resource && !cells->type == !like->type &&
                    same_formula(cells->offset, like->offset)))
    cells = cells->next;
  return cells;
}

static bool survives(struct walker *walker, const struct known_cell *cell, struct byte_range range,
                     struct hull hull) {
  const int64_t size = cell->type ? cell->type->size : 1;
  int64_t offset;
  if (as_number(cell->offset, &offset))
    return !hulls_meet(hull, (struct hull){offset, offset + size});
  return proves_at_most(prover_of(walker), range.high, cell->offset) ||
         proves_at_most(prover_of(walker), plus_number(walker->arena, cell->offset, size),
                        range.low);
}

static const struct known_cell *without(struct walker *walker, const struct known_cell *cells,
                                        const struct resource *resource, struct byte_range range,
                                        struct hull hull) {
  if (!cells)
    return NULL;
  const struct known_cell *rest = without(walker, cells->next, resource, range, hull);
  if (cells->resource == resource && !survives(walker, cells, range, hull))
    return rest;
  return rest == cells->next ? cells
                             : NEW(walker->arena, struct known_cell, rest, cells->resource,
                                   cells->offset, cells->type, cells->value);
}

void forget_cells(struct walker *walker, const struct resource *resource) {
  walker->now.cells =
      without(walker, walker->now.cells, resource, (struct byte_range){0}, ALL_BYTES);
}

void add_cell(struct walker *walker, const struct quantity *address, const struct type *type,
              const struct quantity *value) {
  struct known_cell cell = {walker->now.cells, only_target(address), address->number, type, value};
  if (is_exact(cell.resource) && cell.offset &&
      (!type || (!latest_symbol(cell.offset) && !type->is_volatile)) &&
      !find_cell(walker->now.cells, &cell))
    walker->now.cells = arena_copy(walker->arena, &cell, sizeof cell);
}

void put_terminator(struct walker *walker, const struct quantity *address) {
  add_cell(walker, address, NULL, NULL);
}

const struct formula *find_terminator(struct walker *walker, const struct quantity *address) {
  for (const struct known_cell *cell = walker->now.cells; cell; cell = cell->next)
    if (!cell->type && cell->resource == only_target(address) &&
        proves_at_most(prover_of(walker), address->number, cell->offset))
      return cell->offset;
  return NULL;
}

const struct formula *string_in(const struct walker *walker, const struct resource *resource,
                                const struct resource *maker) {
  for (const struct known_cell *cell = walker->now.cells; cell; cell = cell->next) {
    const struct symbol *length =
        cell->type || cell->resource != resource ? NULL : latest_symbol(cell->offset);
    if (length && length->age >= 0 && length->resource && (!maker || length->resource == maker) &&
        same_formula(cell->offset, symbol_formula(walker->arena, length)))
      return cell->offset;
  }
  return NULL;
}

const struct resource *string_around(struct walker *walker, const struct quantity *pointer) {
  const struct formula *length = string_in(walker, only_target(pointer), NULL);
  return proves_at_most(prover_of(walker), pointer->number, length)
             ? latest_symbol(length)->resource
             : NULL;
}

/* ---- Contacts ---- */

bool is_ever_written(const struct resource *resource, struct hull hull) {
  EACH (written, resource->written)
    if (hulls_meet(*written, hull))
      return true;
  return false;
}

static void note_write(struct walker *walker, struct resource *resource, struct byte_range range,
                       struct hull hull) {
  if (resource->kind == RESOURCE_AGED)
    forget_cells(walker, resource->twin);
  walker->now.cells = without(walker, walker->now.cells, resource, range, hull);
  if (outlasts_iteration(resource) && !CONTAINS(resource->written, hull)) {
    APPEND(walker->arena, &resource->written, hull);
    walker->has_learnt = true;
  }
}

/* An access that may leave its variable may fault. */
static void check_bounds(struct walker *walker, const struct resource *resource,
                         struct byte_range range) {
  if (walker->risky_stages >> walker->spot.passage->stage & 1)
    return;
  const bool is_sized = resource->variable || resource->kind == RESOURCE_TEMPORARY;
  const int64_t size = resource->type ? resource->type->size : WEFT_UNBOUNDED;
  if (!is_sized || !proves_natural(prover_of(walker), range.low) ||
      !proves_at_most(prover_of(walker), range.high, formula_of(walker, size)))
    note_risk(walker);
}

/* A section of an array stands for what the stage's own code does there. */
static bool is_vouched(struct walker *walker, enum contact_kind kind,
                       const struct resource *resource, struct hull hull) {
  EACH (section, walker->sections)
    if (is_array_section(section->clause) && only_target(section->address) == resource &&
        (kind != CONTACT_WRITES || section->clause->is_written) &&
        hulls_meet(hull, hull_at(walker, section->address, section->size, resource)))
      return true;
  return false;
}

void touch_memory(struct walker *walker, enum contact_kind kind, const struct quantity *address,
                  const struct formula *size) {
  const struct byte_range range = range_at(walker, address, size);
  for (size_t index = 0; index < address->targets.count && walker->now.knowledge; index++) {
    struct resource *resource = address->targets.items[index];
    const struct hull hull = hull_at(walker, address, size, resource);
    if (resource->kind == RESOURCE_UNKNOWN && kind != CONTACT_NAMES) {
      object_here(walker, "Weft cannot tell where a pointer leads");
      return;
    }
    if (kind != CONTACT_NAMES && resource->kind != RESOURCE_STATE)
      check_bounds(walker, resource, range);
    if (resource->kind < RESOURCE_TEMPORARY && !is_vouched(walker, kind, resource, hull))
      APPEND(walker->arena, &walker->survey->contacts,
             (struct contact){kind, resource, range, hull, walker->spot, walker->now.knowledge, 0});
    if (kind == CONTACT_WRITES)
      note_write(walker, resource, range, hull);
  }
}

static bool can_be_filled(const struct walker *walker, const struct quantity *address) {
  return walker->now.knowledge && is_exact(only_target(address)) &&
         outlasts_iteration(only_target(address));
}

const struct knowledge *with_filled(struct walker *walker, const struct quantity *address,
                                    const struct formula *size) {
  if (!can_be_filled(walker, address))
    return walker->now.knowledge;
  return learn_written(walker->arena, walker->now.knowledge, only_target(address),
                       range_at(walker, address, size));
}

void note_pattern(struct walker *walker, const struct quantity *address,
                  const struct formula *size) {
  const size_t count = walker->survey->contacts.count;
  const struct contact *last = count ? &walker->survey->contacts.items[count - 1] : NULL;
  if (can_be_filled(walker, address) && last && last->kind == CONTACT_WRITES &&
      last->resource == only_target(address) &&
      !is_vouched(walker, CONTACT_WRITES, last->resource,
                  hull_at(walker, address, size, last->resource)) &&
      is_steady_formula(address->number) && is_steady_formula(size))
    walker->now.knowledge = learn(walker->arena, walker->now.knowledge,
                                  (struct knowledge){.kind = KNOWN_PATTERN,
                                                     .resource = last->resource,
                                                     .range = range_at(walker, address, size),
                                                     .contact = count - 1,
                                                     .open_loops = walker->loop_depth});
}

void fill_memory(struct walker *walker, const struct quantity *address,
                 const struct formula *size) {
  touch_memory(walker, CONTACT_WRITES, address, size);
  walker->now.knowledge = with_filled(walker, address, size);
  note_pattern(walker, address, size);
}
