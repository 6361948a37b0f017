/* Lists the pointers in a process's arguments and globals from their types, and bounds what is read
 * through each from the process's deeds. */
#include "analyzer/network/mobility/inspection.h"

enum { ITEM_LIMIT = 512 };

/* A parameter or a global, and where the walk over its type has got to. */
struct packer {
  struct inspection *inspection;
  const struct variable *root;
  struct place place;
  int position; /* of a parameter; otherwise negative */
  int depth;
  int loads;          /* of the deeds that go through the pointers found now */
  int64_t whole_size; /* of what holds those */
};

/* Equal pointers, evenly spaced. */
struct slots {
  int64_t offset, count, stride;
};

/* What may be read through some pointers. */
struct reads {
  struct interval bytes;
  struct place place; /* none if nothing is */
};

static void pack_type(struct packer packer, const struct type *type, struct slots slots);

static void add_item(struct inspection *inspection, struct luggage item) {
  APPEND(inspection->arena, &inspection->mobility->luggage, item);
}

/* ---- Bounds ---- */

/* Deeds count from where pointers led at the start. They leave out the steps of a recursion, and
 * that the name of a DOL port is read. */
static bool are_deeds_exact(const struct inspection *inspection) {
  return !inspection->kind->init && !(inspection->stores_pointers && inspection->lends_argument) &&
         !inspection->has_indirect_global && !(inspection->kind->conduct->habits & HABIT_RECURSES);
}

static bool is_number(const struct bound *bound) {
  return bound && bound->kind == BOUND_NUMBER;
}

static bool may_load(struct packer packer, struct interval bytes, struct slots slots) {
  if (slots.count > 1 || !is_number(bytes.low) || !is_number(bytes.high) || bytes.low->number < 0 ||
      bytes.high->number - bytes.low->number >= address_type->size)
    return true;
  return bytes.low->number % packer.whole_size == slots.offset;
}

static bool goes_through(struct packer packer, struct lead lead, struct slots slots) {
  const bool has_root = packer.position < 0
                            ? lead.kind == ROOT_GLOBAL && is_same_global(lead.global, packer.root)
                            : lead.kind == ROOT_PARAMETER && lead.position == packer.position;
  return has_root && lead.loads == packer.loads &&
         (lead.loads != 1 || may_load(packer, lead.offsets.bytes, slots));
}

static struct reads reads_through(struct packer packer, struct slots slots) {
  struct conducts *conducts = packer.inspection->cautious;
  struct bounder *bounder = &conducts->bounder;
  if (!are_deeds_exact(packer.inspection))
    return (struct reads){.place = packer.place};
  struct reads reads = {{exact_interval(bounder, 0).low, exact_interval(bounder, -1).high}, {0}};
  EACH (deed, conduct_of(conducts, packer.inspection->kind->function)->deeds) {
    const struct lead lead = deed->lead;
    if (!goes_through(packer, lead, slots))
      continue;
    const struct interval bytes = lead.loads == DEEP ? (struct interval){0}
                                  : lead.loads       ? lead.onward.bytes
                                                     : lead.offsets.bytes;
    reads.bytes =
        reads.place.file ? combine_intervals(bounder, OPERATOR_NONE, reads.bytes, bytes) : bytes;
    reads.place = !reads.place.file || !bytes.low || !bytes.high ? deed->place : reads.place;
  }
  return reads;
}

/* ---- Types ---- */

static bool points_to_data(const struct type *type) {
  EACH (field, type->fields)
    if (points_to_data(field->type))
      return true;
  if (type->kind == TYPE_ARRAY)
    return points_to_data(type->element);
  return is_data_pointer(type) && !is_channel(type);
}

/* Its elements must follow each other, and be known. */
static bool is_regular(const struct type *element) {
  EACH (field, element->fields)
    if (field->type->size <= 0)
      return false;
  return element->size > 0;
}

static void pack_pointer(struct packer packer, const struct type *type, struct slots slots) {
  struct inspection *inspection = packer.inspection;
  const struct type *element = type->element;
  struct luggage item = {
      packer.depth,           is_channel(type) ? WEFT_TO_CHANNEL : WEFT_TO_CODE,
      .offset = slots.offset, .parameter = packer.depth == 1 ? packer.position : -1,
      .count = slots.count,   .stride = slots.stride};
  if (!points_to_data(type)) {
    add_item(inspection, item);
    return;
  }
  const struct reads reads = reads_through(packer, slots);
  const bool is_table = holds_pointers(element) || (element->tag && element->size < 0);
  const bool is_entered = is_table && reads.place.file;
  const bool is_bounded = reads.bytes.low && reads.bytes.high;
  if (is_entered && (!is_regular(element) || (!is_bounded && points_to_data(element)))) {
    tie_down(inspection, TIE_OTHER, reads.place,
             "Weft cannot tell how many pointers this reaches from '%s'", packer.root->name);
    return;
  }
  if (!is_bounded && !inspection->mobility->unbounded.file)
    inspection->mobility->unbounded = reads.place;
  item.kind = is_table ? WEFT_TO_TABLE : WEFT_TO_BYTES;
  item.size = is_entered ? element->size : 0;
  if (is_table && (element->kind != TYPE_POINTER || inspection->compares_tables))
    inspection->compared_tables += slots.count > 1 || packer.depth > 1 ? 2 : 1;
  item.bytes = reads.bytes;
  add_item(inspection, item);
  packer.depth++;
  packer.loads += packer.loads < DEEP;
  packer.whole_size = element->size;
  if (is_entered)
    pack_type(packer, element, (struct slots){.count = 1});
}

static void pack_array(struct packer packer, const struct type *type, struct slots slots) {
  const int64_t length = part_count(type), size = type->element->size;
  if (slots.count == 1)
    pack_type(packer, type->element, (struct slots){slots.offset, length, size});
  else
    for (int64_t index = 0; index < length && packer.inspection->tie == TIE_NONE; index++)
      pack_type(packer, type->element,
                (struct slots){slots.offset + index * size, slots.count, slots.stride});
}

static void pack_type(struct packer packer, const struct type *type, struct slots slots) {
  if (!holds_pointers(type))
    return;
  if (type->kind == TYPE_UNION || type->size <= 0 ||
      packer.inspection->mobility->luggage.count > ITEM_LIMIT)
    tie_down(packer.inspection, TIE_OTHER, packer.place, "Weft cannot list the pointers in '%s'",
             packer.root->name);
  else if (type->kind == TYPE_POINTER)
    pack_pointer(packer, type, slots);
  else if (type->kind == TYPE_ARRAY)
    pack_array(packer, type, slots);
  else
    EACH (field, type->fields)
      pack_type(packer, field->type,
                (struct slots){slots.offset + field->offset / 8, slots.count, slots.stride});
}

/* ---- Roots ---- */

static void pack_arguments(struct inspection *inspection) {
  const struct variables *parameters = &inspection->kind->function->parameters;
  add_item(inspection, (struct luggage){.kind = WEFT_ARGUMENTS, .parameter = -1});
  for (int position = 0; position < (int)parameters->count; position++) {
    const struct variable *root = parameters->items[position];
    pack_type((struct packer){inspection, root, root->place, position, 1, is_aggregate(root->type),
                              root->type->size},
              root->type, (struct slots){.count = 1});
  }
}

/* `extern int table[]` has its size in another file. */
static const struct type *complete_type(const struct inspection *inspection,
                                        const struct variable *variable) {
  EACH (unit, *analysed_program(inspection->conducts)) {
    const struct variable *other = map_find_name(&(*unit)->globals, variable->name);
    if (variable->type->size <= 0 && other && is_same_global(variable, other) &&
        other->type->size > 0)
      return other->type;
  }
  return variable->type;
}

static void pack_global(struct inspection *inspection, const struct used_global *global) {
  const struct variable *root = global->variable;
  const struct type *type = complete_type(inspection, root);
  EACH (item, inspection->mobility->luggage)
    if (item->variable && is_same_global(item->variable, root))
      return;
  if (!is_regular(type)) {
    tie_down(inspection, TIE_OTHER, global->place, "Weft cannot see the size of '%s'", root->name);
    return;
  }
  add_item(inspection,
           (struct luggage){0, WEFT_VARIABLE, type->size, root, global->user, .parameter = -1});
  pack_type((struct packer){inspection, root, global->place, -1, 1, 1, type->size}, type,
            (struct slots){.count = 1});
}

/* Copies of plain bytes keep their distances. But a table is copied apart from those, and a global
 * is in two places if a pointer leads to it too. */
static void check_comparisons(struct inspection *inspection) {
  bool has_bytes = false;
  EACH (item, inspection->mobility->luggage)
    has_bytes |= item->kind == WEFT_TO_BYTES;
  const int copies = has_bytes + inspection->compared_tables + inspection->takes_global_address;
  if (inspection->comparison.file && copies > 1)
    tie_down(inspection, TIE_OTHER, inspection->comparison,
             "this compares pointers that might lead to different copies of one object");
}

void list_luggage(struct inspection *inspection) {
  inspection->cautious =
      NEW(inspection->arena, struct conducts,
          .bounder = {.effects = inspection->conducts->bounder.effects, .heeds_signs = true});
  if (!inspection->kind->init)
    pack_arguments(inspection);
  EACH (global, inspection->globals)
    pack_global(inspection, global);
  check_comparisons(inspection);
}
