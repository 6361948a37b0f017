/* Calls of the library, by their contracts: first what the letters say, then the behaviour. */
#include "analyzer/pipeline/walk/library.h"

#include <errno.h>
#include <string.h>

const struct type *type_of_argument(const struct call_site *site, size_t index) {
  return operand(site->call, index + 1)->type;
}

const struct formula *size_of_call(struct walker *walker, const struct call_site *site) {
  const struct contract *contract = site->contract;
  const struct formula *size =
      contract->size_argument ? site->arguments[contract->size_argument - 1]->number : NULL;
  return contract->count_argument
             ? multiply_formulas(walker->arena, size,
                                 site->arguments[contract->count_argument - 1]->number)
             : size;
}

/* The call would be at fault if the memory were shorter. */
void vouch_for_size(struct walker *walker, const struct quantity *address,
                    const struct formula *size) {
  const struct formula *end = add_multiple(walker->arena, address->number, 1, size);
  if (is_invariant_formula(end) && !walker->spot.is_conditional)
    EACH (target, address->targets)
      APPEND(walker->arena, &(*target)->sizes, end);
}

const struct quantity *maybe_null(struct walker *walker, const struct quantity *pointer) {
  return moved_by(walker, pointer, formula_of(walker, 0));
}

/* ---- Blocks ---- */

static const struct quantity *allocate(struct walker *walker, const struct call_site *site) {
  const bool opens = site->contract->behaviour == OPENS;
  const struct quantity *block =
      pointer_at(walker, allocated_resource(walker, site->call, opens ? "the file" : "the block"));
  touch_memory(walker, CONTACT_WRITES, block, NULL);
  if (*site->contract->arguments == 'x')
    EACH (old, site->arguments[0]->targets)
      copy_values(
          walker, moved_by(walker, block, NULL), moved_by(walker, pointer_at(walker, *old), NULL),
          (*old)->type && may_hold_pointer((*old)->type) ? (*old)->type : long_type, OTHER_MEMORY);
  if (site->call->type->kind == TYPE_POINTER)
    return maybe_null(walker, block);
  struct quantity result = *any_quantity(walker, site->call->type);
  if (opens)
    result.targets = block->targets;
  else
    store_to(walker, site->arguments[0], type_of_argument(site, 0)->element, block, OTHER_MEMORY);
  return keep_quantity(walker, result);
}

/* Bytes from before the loop that have no type may be pointers that Weft has not seen. */
static const struct quantity *copy_bytes(struct walker *walker, const struct call_site *site) {
  const struct quantity *target = site->arguments[0], *source = site->arguments[1];
  const struct expression *bare = unconverted(operand(site->call, 2));
  const struct type *type = bare->type->element ? bare->type->element : void_type;
  const struct formula *size = size_of_call(walker, site);
  const struct formula *anywhere = equals_number(size, type->size) ? formula_of(walker, 0) : NULL;
  if (may_hold_pointer(type) || anywhere) {
    copy_values(walker, moved_by(walker, target, anywhere), moved_by(walker, source, anywhere),
                type, OTHER_MEMORY);
    return target;
  }
  struct quantity held = *peek(walker, moved_by(walker, source, NULL), long_type, OTHER_MEMORY);
  EACH (each, source->targets)
    if (outlasts_iteration(*each))
      add_target(walker, &held.targets, unknown_resource(walker));
  scatter_pointers(walker, target, size, &held);
  return target;
}

/* Any element may end up in any place. */
static const struct quantity *sort_elements(struct walker *walker, const struct call_site *site) {
  const struct type *type = unconverted(operand(site->call, 1))->type->element;
  const struct quantity *anywhere = moved_by(walker, site->arguments[0], NULL);
  copy_values(walker, anywhere, anywhere, type && may_hold_pointer(type) ? type : long_type,
              OTHER_MEMORY);
  return number_quantity(walker, NULL);
}

/* ---- Letters ---- */

static void release(struct walker *walker, const struct quantity *block, const struct type *type) {
  if (is_image(type))
    touch_image(walker, block, type, CONTACT_WRITES);
  EACH (target, block->targets)
    fix_in_place(walker, *target, "the loop frees it");
  touch_memory(walker, CONTACT_READS, moved_by(walker, block, NULL), NULL);
  touch_memory(walker, CONTACT_WRITES, moved_by(walker, block, NULL), NULL);
}

/* The library may call it any number of times, on any elements. */
static void call_back(struct walker *walker, const struct call_site *site,
                      const struct quantity *function) {
  const struct quantity *arguments[] = {
      moved_by(walker, site->arguments[0], NULL),
      moved_by(walker, site->arguments[site->contract->behaviour == FINDS], NULL)};
  const struct function *library_function = walker->spot.callee;
  const struct knowledge *before = walker->now.knowledge;
  const size_t first = walker->survey->contacts.count;
  walker->spot.callee = NULL;
  walker->loop_depth++;
  call_through(walker, function,
               &(struct call_site){site->call, NULL, arguments, COUNT(arguments)});
  walker->loop_depth--;
  walker->spot.callee = library_function;
  walker->now.knowledge = before;
  size_t kept = first;
  for (size_t index = first; index < walker->survey->contacts.count; index++) {
    const struct contact contact = walker->survey->contacts.items[index];
    if (contact.kind == CONTACT_WRITES)
      forget_cells(walker, contact.resource);
    if (contact.kind == CONTACT_WRITES || contact.range.low ||
        !CONTAINS(arguments[1]->targets, contact.resource))
      walker->survey->contacts.items[kept++] =
          contact; /* the others lie in what the call itself reads */
  }
  walker->survey->contacts.count = kept;
}

static void apply_to_image(struct walker *walker, const struct quantity *image,
                           const struct type *type, char letter) {
  if (!is_image(type)) {
    touch_memory(walker, CONTACT_READS, image, NULL);
    return;
  }
  if (letter == 'h')
    touch_memory(walker, CONTACT_READS, image, formula_of(walker, type->size));
  else
    touch_image(walker, image, type, type->is_const ? CONTACT_READS : CONTACT_WRITES);
}

static void apply_letter(struct walker *walker, const struct call_site *site, size_t index) {
  const char letter = letter_of_argument(site->contract, index);
  const struct quantity *argument = site->arguments[index];
  const struct type *type = type_of_argument(site, index)->element;
  if (letter == 'd')
    use_descriptor(walker, argument, site->contract->behaviour == READS_BYTES);
  if (!type || strchr("-*", letter))
    return;
  const struct formula *size = size_of_call(walker, site);
  if (strchr("euvt", letter))
    size = type->size > (letter == 'v') ? formula_of(walker, type->size) : NULL;
  if (letter == 'v' && may_scan_wide_text(walker, site))
    size = NULL;
  if (letter == 'k') {
    size = formula_of(walker, 1);
    EACH (handle, argument->targets)
      fix_in_place(walker, *handle, "it is the library's");
  }
  if (strchr("rw", letter) && site->contract->behaviour != FINDS) /* which may stop short */
    vouch_for_size(walker, argument, size);
  if (strchr("rRWutk", letter))
    touch_memory(walker, CONTACT_READS, argument, size);
  if (strchr("Wuvtk", letter)) /* of a frame's channel, only the count changes */
    touch_memory(walker, CONTACT_WRITES, argument,
                 letter == 't' ? formula_of(walker, unsigned_type->size) : size);
  else if (strchr("we", letter))
    fill_memory(walker, argument, size);
  else if (letter == 's')
    read_string(walker, argument);
  else if (is_stream_letter(letter) && !argument->targets.count) /* as in fflush(NULL) */
    use_any_stream(walker, false);
  else if (is_stream_letter(letter))
    use_stream(walker, argument);
  else if (letter == 'x')
    release(walker, argument, type);
  else if (letter == 'b')
    call_back(walker, site, argument);
  else if (strchr("mh", letter))
    apply_to_image(walker, argument, type, letter);
}

/* ---- Behaviours ---- */

static const struct quantity *compute(struct walker *walker, const struct call_site *site) {
  if (site->call->type->kind == TYPE_POINTER)
    return unknown_pointer(walker);
  return is_aggregate(site->call->type) ? pointer_at(walker, temporary_resource(walker, site->call))
                                        : any_quantity(walker, site->call->type);
}

static const struct quantity *give_constant(struct walker *walker, const struct call_site *site) {
  (void)site;
  return maybe_null(walker, pointer_at(walker, constant_resource(walker)));
}

static const struct quantity *give_argument(struct walker *walker, const struct call_site *site) {
  (void)walker;
  return site->arguments[0];
}

static const struct quantity *give_buffer(struct walker *walker, const struct call_site *site) {
  struct resource *buffer = library_resource(
      walker, owner_of_buffer(site->contract), format(walker->arena, "*%s()", site->contract->name),
      "it is the library's; copy what the later stages need");
  touch_memory(walker, CONTACT_WRITES, pointer_at(walker, buffer), NULL);
  return maybe_null(walker, pointer_at(walker, buffer));
}

static const struct quantity *number_file(struct walker *walker, const struct call_site *site) {
  return keep_quantity(walker, (struct quantity){any_quantity(walker, site->call->type)->number,
                                                 .targets = site->arguments[0]->targets});
}

static const struct quantity *give_second(struct walker *walker, const struct call_site *site) {
  return maybe_null(walker, site->arguments[1]);
}

/* Every number up to ERANGE has a text. */
static bool sets_odd_errno(const struct expression *expression, void *walker) {
  if (expression->kind != EXPRESSION_ASSIGN || !is_errno(walker, operand(expression, 0)))
    return false;
  const struct expression *value = unconverted(operand(expression, 1));
  return expression->operator_kind || value->kind != EXPRESSION_INTEGER || value->integer < 0 ||
         value->integer > ERANGE;
}

/* The numbers that the library puts in errno have constant texts. */
static const struct quantity *give_message(struct walker *walker, const struct call_site *site) {
  if (is_errno(walker, unconverted(operand(site->call, 1))) &&
      !any_in_program(walker->effects->program, sets_odd_errno, walker))
    return give_constant(walker, site);
  struct resource *text =
      find_resource(walker, site->call, walker->activation,
                    (struct resource){.kind = RESOURCE_DECLARED, .name = "strerror()"});
  fix_in_place(walker, text, "its text may be the thread's own; pass the number on instead");
  touch_memory(walker, CONTACT_NAMES, pointer_at(walker, text), NULL);
  return pointer_at(walker, text);
}

static const struct quantity *end_if_failed(struct walker *walker, const struct call_site *site) {
  const struct moments fork = test_quantity(walker, site->arguments[0], int_type);
  walker->now = fork.yes;
  note_incident(walker, (struct incident){.kind = INCIDENT_EXITS});
  walker->now = fork.no;
  return compute(walker, site);
}

static const struct quantity *end_program(struct walker *walker, const struct call_site *site) {
  note_incident(walker, (struct incident){.kind = INCIDENT_EXITS});
  walker->now.knowledge = NULL;
  return compute(walker, site);
}

static const struct quantity *(*const BEHAVIOURS[])(struct walker *, const struct call_site *) = {
    [COMPUTES] = compute,
    [GIVES_BUFFER] = give_buffer,
    [NUMBERS_FILE] = number_file,
    [GIVES_CONSTANT] = give_constant,
    [GIVES_ARGUMENT] = give_argument,
    [GIVES_SECOND] = give_second,
    [GIVES_MESSAGE] = give_message,
    [SORTS] = sort_elements,
    [SEPARATES] = separate,
    [MAY_EXIT] = end_if_failed,
    [FINDS] = find_in_string,
    [MEASURES] = measure_string,
    [PARSES] = parse_number,
    [TOKENISES] = tokenise,
    [ALLOCATES] = allocate,
    [ALLOCATES_INTO] = allocate,
    [OPENS] = allocate,
    [COPIES_BYTES] = copy_bytes,
    [PUTS_STRING] = put_string,
    [READS_ITEMS] = read_into_buffer,
    [READS_BYTES] = read_into_buffer,
    [READS_LINE] = read_one_line,
    [GROWS_LINE] = grow_line,
    [SCANS] = scan_items,
    [GIVES_ERRNO] = read_errno,
    [EXITS] = end_program,
    [MAKES_IMAGE] = make_image,
    [OPERATES] = fill_image,
    [CONVERTS] = fill_image,
    [CONVOLVES] = fill_image,
    [EXPORTS] = export_image,
    [DRAWS] = draw_on_image,
    [RECEIVES_FRAME] = fill_image};

static bool names_function(const struct expression *expression, void *name) {
  return expression->kind == EXPRESSION_FUNCTION && equal(expression->function->name, name);
}

/* The first argument is the one that is written, as a rule, so it comes last. */
const struct quantity *call_library(struct walker *walker, const struct call_site *site) {
  const struct contract *contract = site->contract;
  if (contract->lender &&
      any_in_program(walker->effects->program, names_function, (void *)contract->lender))
    object_here(walker, "'%s' may use memory that the program has given to '%s'", contract->name,
                contract->lender);
  if (contract->acts || contract->state || makes_block(contract))
    note_risk(walker);
  if (contract->reads_errno || may_print_errno(walker, site))
    read_errno(walker, site);
  write_counts(walker, site);
  for (size_t index = site->count; index--;)
    apply_letter(walker, site, index);
  if (contract->state)
    use_state(walker, site);
  return walker->now.knowledge ? BEHAVIOURS[contract->behaviour](walker, site)
                               : number_quantity(walker, NULL);
}
