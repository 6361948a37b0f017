/* Loads and stores. A copy or a fill becomes a loop, or a few steps if it is small. */
#include "analyzer/loops/lowering.h"

#include "analyzer/ir/constructs.h"

enum { UNROLLED_SIZE = 128 };

static void check_type(struct lowering *lowering, struct home home) {
  if (!is_scalar(home.type))
    give_up(lowering, "'%s' is %s", home.name, name_value(home.type));
  lowering->code->uses_plain_char |= home.type->is_plain_char;
}

static struct step access_of(struct lowering *lowering, enum step_kind kind, struct home home) {
  const bool is_helpers = lowering->activation->caller && !home.is_unseen;
  lowering->traffic.accesses++;
  lowering->traffic.stores += kind == STEP_STORE && !home.is_unseen;
  lowering->traffic.helper_accesses += is_helpers;
  lowering->traffic.helper_stores += kind == STEP_STORE && is_helpers;
  return (struct step){.kind = kind,
                       .address = home.address,
                       .memory = {home.name, home.record, home.record_offset, kind == STEP_LOAD,
                                  kind == STEP_STORE}};
}

const struct term *fetch(struct lowering *lowering, struct home home) {
  check_type(lowering, home);
  if (home.local)
    return home.local->term;
  struct step load = access_of(lowering, STEP_LOAD, home);
  load.local = add_local(lowering->code, "t", home.type);
  return emit_step(lowering, load)->local->term;
}

void put(struct lowering *lowering, struct home home, const struct term *value) {
  check_type(lowering, home);
  if (home.local) {
    emit_set(lowering, home.local, value);
    return;
  }

  struct step store = access_of(lowering, STEP_STORE, home);
  store.value = term_convert(lowering->algebra, home.type, value);
  emit_step(lowering, store);
}

/* ---- Blocks of memory ---- */

/* The source is memory if it has an address, and otherwise `byte` over and over. */
struct transfer {
  struct home target, source;
  const struct term *byte;
};

static struct home part_at(struct lowering *lowering, struct home home, const struct type *type,
                           const struct term *offset) {
  if (home.address)
    home.address = term_binary(lowering->algebra, OPERATOR_ADD, home.address, offset);
  home.type = type;
  home.record = NULL;
  return home;
}

static const struct type *word_of(int64_t size) {
  return integer_type(size, false);
}

static void move_part(struct lowering *lowering, const struct transfer *transfer,
                      const struct type *type, const struct term *offset) {
  struct algebra *algebra = lowering->algebra;
  const struct term *value;
  if (transfer->source.address) {
    value = fetch(lowering, part_at(lowering, transfer->source, type, offset));
  } else if (is_number(transfer->byte, 0)) {
    value = term_zero(algebra, type);
  } else {
    type = word_of(type->size);
    value = term_binary(algebra, OPERATOR_MULTIPLY,
                        term_convert(algebra, unsigned_long_type, transfer->byte),
                        term_integer(algebra, unsigned_long_type, 0x0101010101010101));
  }
  put(lowering, part_at(lowering, transfer->target, type, offset), value);
}

static void move_bytes(struct lowering *lowering, const struct transfer *transfer, int64_t *done,
                       int64_t end) {
  for (; *done < end; ++*done)
    move_part(lowering, transfer, word_of(1), term_long(lowering->algebra, *done));
}

/* Member by member, so that each can become a local; what lies between goes byte by byte. */
static void move_members(struct lowering *lowering, const struct transfer *transfer,
                         struct field part, int64_t *done) {
  if (is_scalar(part.type) && !part.type->is_bool && fills_whole_bytes(part)) {
    move_bytes(lowering, transfer, done, part.offset / 8);
    move_part(lowering, transfer, part.type, term_long(lowering->algebra, *done));
    *done += part.type->size;
  } else if (part.type->kind == TYPE_STRUCT || part.type->kind == TYPE_ARRAY) {
    for (int64_t index = 0; index < part_count(part.type); index++)
      move_members(lowering, transfer, part_of(part, index), done);
  }
}

static bool is_multiple(const struct term *size, int64_t unit) {
  if (size->kind == TERM_CONVERT && size->operands[0]->type->kind == TYPE_INTEGER)
    return !size->type->is_bool && is_multiple(size->operands[0], unit);
  if (is_binary(size, OPERATOR_MULTIPLY))
    return is_multiple(size->operands[0], unit) || is_multiple(size->operands[1], unit);
  return unit == 1 || (size->kind == TERM_INTEGER && size->integer % unit == 0);
}

/* The count of units, as simply as the size allows: a loop over them may then be fused. */
static const struct term *unit_count(struct algebra *algebra, const struct term *size,
                                     int64_t unit) {
  for (size_t side = 0; side < 2 && is_binary(size, OPERATOR_MULTIPLY); side++)
    if (is_number(size->operands[side], unit) && size->type->size == long_type->size)
      return size->operands[!side];
  return term_wide(algebra, OPERATOR_DIVIDE, size, term_long(algebra, unit));
}

static void move_in_loop(struct lowering *lowering, struct transfer transfer,
                         const struct type *element, const struct term *size) {
  struct algebra *algebra = lowering->algebra;
  while (element->kind == TYPE_ARRAY)
    element = element->element;
  if (!is_scalar(element) || element->is_bool || !is_multiple(size, element->size))
    element = word_of(is_multiple(size, int_type->size) ? int_type->size : 1);
  const struct term *count = unit_count(algebra, size, element->size);
  count = temporary(lowering, term_convert(algebra, long_type, count))->term;
  struct local *index = temporary(lowering, term_long(algebra, 0));
  const struct term *goes_on = term_binary(algebra, OPERATOR_LESS, index->term, count);
  struct steps *outer = divert(
      lowering, &emit_step(lowering, (struct step){.kind = STEP_LOOP, .value = goes_on})->body);
  move_part(lowering, &transfer, element,
            term_wide(algebra, OPERATOR_MULTIPLY, index->term, term_long(algebra, element->size)));
  emit_set(lowering, index, term_wide(algebra, OPERATOR_ADD, index->term, term_long(algebra, 1)));
  divert(lowering, outer);
}

static void move_object(struct lowering *lowering, struct transfer transfer) {
  const struct type *type = transfer.target.type;
  if (type->size > UNROLLED_SIZE) {
    move_in_loop(lowering, transfer, type, term_long(lowering->algebra, type->size));
    return;
  }
  int64_t done = 0;
  move_members(lowering, &transfer, whole(type), &done);
  move_bytes(lowering, &transfer, &done, type->size);
}

void copy_object(struct lowering *lowering, struct home target, struct home source) {
  if (!is_aggregate(target.type))
    give_up(lowering, "'%s' is %s", target.name, name_value(target.type));
  if (!source.address || target.type->size != source.type->size)
    give_up(lowering, "'%s' is copied from an object of another size", target.name);
  move_object(lowering, (struct transfer){target, source, NULL});
}

static void initialize_parts(struct lowering *lowering, struct home home,
                             const struct expression *braces) {
  int64_t width = 0;
  EACH (part, braces->parts)
    width += part->width;
  if (width < 8 * home.type->size)
    move_object(lowering, (struct transfer){home, {0}, term_long(lowering->algebra, 0)});
  const struct traffic start = lowering->traffic;
  home.is_unseen = true; /* until it has its value */
  for (size_t index = 0; index < braces->parts.count; index++) {
    const struct traffic middle = lowering->traffic;
    const struct field part = braces->parts.items[index];
    if (!fills_whole_bytes(part))
      give_up(lowering, "it sets the bit-field '%s'", part.name);
    initialize_home(
        lowering, part_at(lowering, home, part.type, term_long(lowering->algebra, part.offset / 8)),
        operand(braces, index));
    check_order(lowering, start, middle);
  }
}

void initialize_home(struct lowering *lowering, struct home home, const struct expression *value) {
  if (home.type->kind == TYPE_VOID)
    lower_value(lowering, value);
  else if (value->kind == EXPRESSION_BRACES && home.address)
    initialize_parts(lowering, home, value);
  else if (home.local)
    lower_into(lowering, home.local, value);
  else if (is_scalar(home.type))
    put(lowering, home, lower_scalar(lowering, value));
  else
    copy_object(lowering, home, lower_place(lowering, value));
}

static struct home pointed_home(struct lowering *lowering, const struct expression *pointer) {
  const struct expression *target =
      NEW(lowering->algebra->arena, struct expression, .kind = EXPRESSION_DEREFERENCE,
          .type = void_type, .operands = {.items = &pointer, .count = 1});
  return lower_place(lowering, target);
}

const struct term *lower_block_call(struct lowering *lowering, const struct expression *call,
                                    bool copies) {
  const struct traffic start = lowering->traffic;
  struct transfer transfer = {.target = pointed_home(lowering, operand(call, 1))};
  if (copies)
    transfer.source = pointed_home(lowering, operand(call, 2));
  else
    transfer.byte =
        term_convert(lowering->algebra, word_of(1), lower_scalar(lowering, operand(call, 2)));
  const struct term *size = lower_scalar(lowering, operand(call, 3));
  if (lowering->traffic.helper_stores > start.helper_stores)
    give_up(lowering, "the order of its arguments may matter");
  const struct type *pointer = unconverted(operand(call, 1))->type;
  transfer.target.type = pointer->element ? pointer->element : void_type;
  if (size->kind == TERM_INTEGER && size->integer == transfer.target.type->size)
    move_object(lowering, transfer);
  else
    move_in_loop(lowering, transfer, transfer.target.type, size);
  return transfer.target.address;
}
