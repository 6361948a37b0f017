/* Calls of the library, by their contracts: first what the letters say, then the behaviour. */
#include "analyzer/pipeline/walk/walker.h"

#include <fcntl.h>
#include <string.h>

static const struct type *type_of(const struct call_site *site, size_t index) {
  return operand(site->call, index + 1)->type;
}

static const struct formula *number(struct walker *walker, int64_t value) {
  return number_formula(walker->arena, value);
}

static const struct formula *size_of_call(struct walker *walker, const struct call_site *site) {
  const struct contract *contract = site->contract;
  const struct formula *size =
      contract->size_argument ? site->arguments[contract->size_argument - 1]->number : NULL;
  return contract->count_argument
             ? multiply_formulas(walker->arena, size,
                                 site->arguments[contract->count_argument - 1]->number)
             : size;
}

/* The call would be at fault if the memory were shorter. */
static void vouch_for_size(struct walker *walker, const struct quantity *address,
                           const struct formula *size) {
  const struct formula *end = add_multiple(walker->arena, address->number, 1, size);
  if (is_invariant_formula(end) && !walker->spot.is_conditional)
    EACH (target, address->targets)
      APPEND(walker->arena, &(*target)->sizes, end);
}

static const struct quantity *maybe_null(struct walker *walker, const struct quantity *pointer) {
  return moved_by(walker, pointer, number(walker, 0));
}

/* A count from `least` up to `most`. No object that is copied is too long for an int. */
static const struct formula *bound_count(struct walker *walker, const struct symbol *symbol,
                                         int64_t least, const struct formula *most) {
  const struct formula *count = symbol_formula(walker->arena, symbol);
  assume_at_most(walker, count, number(walker, INT32_MAX));
  assume_at_most(walker, number(walker, least), count);
  if (proves_natural(prover_of(walker), most) || is_invariant_formula(most))
    assume_at_most(walker, count, most);
  return count;
}

static const struct formula *new_count(struct walker *walker, int64_t least,
                                       const struct formula *most) {
  return bound_count(walker, new_symbol(walker, least >= 0), least, most);
}

/* ---- Strings ---- */

/* Of the string that a call makes. */
static const struct formula *new_length(struct walker *walker, const struct call_site *site,
                                        int64_t least, const struct formula *most) {
  struct symbol *length = new_symbol(walker, least >= 0);
  if (!walker->loop_depth && !is_in_recursion(walker->activation))
    length->resource = temporary_resource(walker, site->call);
  return bound_count(walker, length, least, most);
}

static const struct formula *longest_length(struct walker *walker, const struct quantity *string) {
  return add_multiple(walker->arena, find_terminator(walker, string), -1, string->number);
}

void read_string(struct walker *walker, const struct quantity *address) {
  touch_memory(walker, CONTACT_READS, address,
               plus_number(walker->arena, longest_length(walker, address), 1));
}

/* Writes at most `size` bytes. Returns what is known if a string of that length is then there. */
static const struct knowledge *write_string(struct walker *walker, const struct quantity *address,
                                            const struct formula *size,
                                            const struct formula *length) {
  touch_memory(walker, CONTACT_WRITES, address, size);
  vouch_for_size(walker, address, size);
  put_terminator(walker, moved_by(walker, address, length));
  return with_filled(walker, address, plus_number(walker->arena, length, 1));
}

static const struct quantity *point_into(struct walker *walker, const struct quantity *string,
                                         const struct formula *most) {
  return moved_by(walker, string, new_count(walker, 0, most));
}

static const struct quantity *find_in_string(struct walker *walker, const struct call_site *site) {
  const struct formula *size = size_of_call(walker, site);
  const struct quantity *haystack = site->arguments[strchr(site->contract->arguments, 'c') != NULL];
  if (size || *site->contract->arguments != 's')
    return point_into(walker, haystack, size);
  int64_t wanted = 0;
  const bool stops_short = type_of(site, 1)->kind == TYPE_INTEGER &&
                           as_number(site->arguments[1]->number, &wanted) && wanted > 0 &&
                           wanted <= UINT8_MAX && !ends_with(walker->spot.callee->name, "nul");
  const struct formula *longest = longest_length(walker, haystack),
                       *distance = new_count(walker, 0, longest);
  struct quantity found = *moved_by(walker, haystack, distance);
  if (stops_short && walker->now.knowledge)
    found.by_sign[SIGN_POSITIVE] = learn_at_most(walker->arena, walker->now.knowledge,
                                                 plus_number(walker->arena, distance, 1), longest);
  return keep_quantity(walker, found);
}

static const struct quantity *measure(struct walker *walker, const struct call_site *site) {
  const struct formula *length = new_count(walker, 0, longest_length(walker, site->arguments[0]));
  if (ends_with(site->contract->name, "strlen"))
    put_terminator(walker, moved_by(walker, site->arguments[0], length));
  return number_quantity(walker, length);
}

static const struct quantity *parse(struct walker *walker, const struct call_site *site) {
  store_to(walker, site->arguments[1], type_of(site, 1)->element,
           point_into(walker, site->arguments[0], longest_length(walker, site->arguments[0])),
           OTHER_MEMORY);
  return any_quantity(walker, site->call->type);
}

/* It puts NULs in the string, which so keeps its end. strtok() has its place in a state. */
static const struct quantity *tokenise(struct walker *walker, const struct call_site *site) {
  const struct type *type = site->call->type;
  const struct quantity *saved =
      site->count > 2
          ? site->arguments[2]
          : pointer_at(
                walker,
                find_resource(
                    walker, site->contract, NULL,
                    (struct resource){
                        RESOURCE_VARIABLE, site->contract->state,
                        .origins = {arena_copy(
                                        walker->arena,
                                        &(struct origin){ORIGIN_OTHER, site->contract, -1, true},
                                        sizeof(struct origin)),
                                    1, 1},
                        .fixed = {place_in_loop(walker->spot), .reason = "it is the library's"}}));
  const struct quantity *string = site->arguments[0];
  if (!string->targets.count)
    string = load_from(walker, saved, type, OTHER_MEMORY);
  else if (!(string->excluded_signs & 1U << SIGN_ZERO) && !equals_number(string->number, 0))
    touch_memory(walker, CONTACT_WRITES, load_from(walker, saved, type, OTHER_MEMORY), NULL);
  const struct formula *longest = longest_length(walker, string);
  read_string(walker, string);
  touch_memory(walker, CONTACT_WRITES, string, longest);
  store_to(walker, saved, type, point_into(walker, string, longest), OTHER_MEMORY);
  return point_into(walker, string, longest);
}

/* snprintf() has written as much as it wanted to, or else all of a variable that it may fill. */
static const struct formula *count_wanted(struct walker *walker, const struct quantity *target,
                                          const struct formula *size) {
  const struct formula *count = new_count(walker, -1, NULL);
  const struct resource *buffer = only_target(target);
  if (buffer && buffer->variable &&
      equals_number(add_multiple(walker->arena, target->number, 1, size), buffer->type->size))
    walker->now.knowledge = with_filled(walker, target, plus_number(walker->arena, count, 1));
  return count;
}

static const struct quantity *put_string(struct walker *walker, const struct call_site *site) {
  const struct formula *size = size_of_call(walker, site);
  const struct quantity *target = site->arguments[0], *start = target;
  if (ends_with(site->contract->name, "cat")) {
    read_string(walker, target);
    start = point_into(walker, target, longest_length(walker, target));
  }
  const struct formula *length = new_length(walker, site, 0, plus_number(walker->arena, size, -1));
  if (site->contract->size_argument && !proves_at_most(prover_of(walker), number(walker, 1), size))
    touch_memory(walker, CONTACT_WRITES, start, size);
  else
    walker->now.knowledge = write_string(walker, start, size, length);
  if (site->call->type->kind == TYPE_POINTER)
    return target;
  return number_quantity(walker, site->contract->size_argument ? count_wanted(walker, target, size)
                                                               : length);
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
    store_to(walker, site->arguments[0], type_of(site, 0)->element, block, OTHER_MEMORY);
  return keep_quantity(walker, result);
}

/* Bytes from before the loop that have no type may be pointers that Weft has not seen. */
static const struct quantity *copy_bytes(struct walker *walker, const struct call_site *site) {
  const struct quantity *target = site->arguments[0], *source = site->arguments[1];
  const struct expression *bare = unconverted(operand(site->call, 2));
  const struct type *type = bare->type->element ? bare->type->element : void_type;
  const struct formula *size = size_of_call(walker, site);
  const struct formula *anywhere = equals_number(size, type->size) ? number(walker, 0) : NULL;
  if (may_hold_pointer(type) || anywhere) {
    copy_values(walker, moved_by(walker, target, anywhere), moved_by(walker, source, anywhere),
                type, OTHER_MEMORY);
    return target;
  }
  struct quantity held = *peek(walker, moved_by(walker, source, NULL), long_type, OTHER_MEMORY);
  EACH (each, source->targets)
    if (outlasts_iteration(*each))
      add_target(walker, &held.targets, special_resource(walker, RESOURCE_UNKNOWN, "unknown"));
  scatter_pointers(walker, target, size, &held);
  return target;
}

/* ---- Input ---- */

static const struct quantity *read_into_buffer(struct walker *walker,
                                               const struct call_site *site) {
  const bool counts_items = site->contract->behaviour == READS_ITEMS;
  const struct quantity *buffer = site->arguments[!counts_items];
  const struct formula *count =
      new_count(walker, counts_items ? 0 : -1, site->arguments[2]->number);
  touch_memory(walker, CONTACT_WRITES, buffer, size_of_call(walker, site));
  vouch_for_size(walker, buffer, size_of_call(walker, site));
  walker->now.knowledge = with_filled(
      walker, buffer,
      counts_items ? multiply_formulas(walker->arena, count, site->arguments[1]->number) : count);
  return number_quantity(walker, count);
}

/* Where no line comes, its length counts as -1. */
static const struct quantity *read_line(struct walker *walker, const struct call_site *site) {
  const struct formula *size = size_of_call(walker, site);
  const struct formula *length = new_length(walker, site, -1, plus_number(walker->arena, size, -1));
  struct quantity result = *maybe_null(walker, site->arguments[0]);
  walker->now.knowledge = write_string(walker, site->arguments[0], size, length);
  if (walker->now.knowledge)
    result.by_sign[SIGN_POSITIVE] =
        learn_at_most(walker->arena, walker->now.knowledge, number(walker, 0), length);
  return keep_quantity(walker, result);
}

/* The letter of the next conversion that takes an argument; `at` then follows it. */
static char next_conversion(const char **at) {
  while ((*at = strchr(*at, '%'))) {
    const char *flags = ++*at;
    *at += strspn(*at, "*0123456789hlLjzt");
    const char letter = **at;
    const bool is_plain = letter != 'c' || *at == flags;
    *at += letter == '[' ? 2 + ((*at)[1] == '^') : letter != 0;
    if (letter == '[')
      *at += strcspn(*at, "]");
    if (letter != '%' && *flags != '*')
      return is_plain ? letter : '?';
  }
  return 0;
}

/* Each range is empty unless all the items have been converted. */
static const struct quantity *scan(struct walker *walker, const struct call_site *site) {
  struct arena *arena = walker->arena;
  const size_t first = strlen(site->contract->arguments) - 1;
  const struct expression *format = unconverted(operand(site->call, first));
  const char *at = format->kind == EXPRESSION_ADDRESS && operand(format, 0)->kind == EXPRESSION_TEXT
                       ? operand(format, 0)->text
                       : NULL;
  const struct formula *count =
      new_count(walker, -1, number(walker, (int64_t)(site->count - first)));
  const struct formula *shortfall =
      plus_number(arena, count, (int64_t)first - (int64_t)site->count);
  for (size_t index = first; at && index < site->count; index++) {
    const char letter = next_conversion(&at);
    const struct type *type = type_of(site, index)->element;
    if (!letter || !type || !strchr("diouxXaefgs[c", letter))
      break;
    if (strchr("s[", letter)) {
      const struct formula *length = new_count(walker, -1, NULL);
      assume_at_most(walker, shortfall, length);
      put_terminator(walker, moved_by(walker, site->arguments[index], length));
      walker->now.knowledge =
          with_filled(walker, site->arguments[index], plus_number(arena, length, 1));
    } else {
      walker->now.knowledge =
          with_filled(walker, site->arguments[index],
                      add_multiple(arena, number(walker, type->size), type->size, shortfall));
    }
  }
  return number_quantity(walker, count);
}

/* A line from before the loop stays one resource, wherever it moves. */
static const struct quantity *grow_line(struct walker *walker, const struct call_site *site) {
  const struct type *pointer_type = type_of(site, 0)->element,
                    *size_type = type_of(site, 1)->element;
  const struct expression *bare = unconverted(operand(site->call, 1));
  const char *holder = bare->kind == EXPRESSION_ADDRESS
                           ? holder_of(walker->provenance, operand(bare, 0))
                           : OTHER_MEMORY;
  struct quantity line =
      *maybe_null(walker, load_from(walker, site->arguments[0], pointer_type, holder));
  if (only_target(&line) && only_target(&line)->kind == RESOURCE_POINTEE) {
    discover(walker, &only_target(&line)->is_line);
  } else {
    EACH (target, line.targets)
      fix_in_place(walker, *target, "getline() may move it");
    add_target(walker, &line.targets, allocated_resource(walker, site->call, "the line"));
    line.number = number(walker, 0);
  }
  load_from(walker, site->arguments[1], size_type, OTHER_MEMORY);
  store_to(walker, site->arguments[1], size_type, any_quantity(walker, size_type), OTHER_MEMORY);
  store_to(walker, site->arguments[0], pointer_type, keep_quantity(walker, line), OTHER_MEMORY);
  const struct formula *length = new_length(walker, site, -1, NULL);
  walker->now.knowledge = write_string(walker, &line, NULL, length);
  return number_quantity(walker, length);
}

/* ---- Streams and states ---- */

void use_stream(struct walker *walker, const struct quantity *stream) {
  const struct quantity all = {number(walker, 0), .targets = stream->targets};
  EACH (target, stream->targets)
    (*target)->is_stream = true;
  touch_memory(walker, CONTACT_READS, &all, number(walker, 1));
  touch_memory(walker, CONTACT_WRITES, &all, number(walker, 1));
}

static void use_descriptor(struct walker *walker, const struct quantity *descriptor) {
  static const char *const names[] = {"stdin", "stdout", "stderr"};
  int64_t constant;
  if (as_number(descriptor->number, &constant) && constant >= 0 &&
      constant < (int64_t)COUNT(names)) {
    descriptor = pointer_at(walker, special_resource(walker, RESOURCE_STANDARD, names[constant]));
  } else if (is_invariant_formula(descriptor->number)) {
    const struct symbol *symbol = latest_symbol(
        invariant_symbol(walker, (struct symbol){.type = int_type, .left = descriptor->number}));
    const struct symbol *named = latest_symbol(descriptor->number);
    descriptor = pointer_at(
        walker,
        find_resource(walker, symbol, NULL,
                      (struct resource){RESOURCE_DESCRIPTOR,
                                        named && named->resource ? named->resource->name : "a file",
                                        .descriptor = descriptor->number, .is_nameable = true}));
  } else if (!descriptor->targets.count) {
    descriptor = pointer_at(
        walker, special_resource(walker, RESOURCE_STATE, "a file that only the run knows"));
  }
  use_stream(walker, descriptor);
}

static bool changes_state(const struct call_site *site) {
  if (site->contract->behaviour != OPENS || site->contract->traits & CONTRACT_CHANGES_STATE)
    return site->contract->traits & CONTRACT_CHANGES_STATE;
  const struct expression *mode = unconverted(operand(site->call, 2));
  int64_t flags;
  if (mode->kind == EXPRESSION_ADDRESS && operand(mode, 0)->kind == EXPRESSION_TEXT)
    return !operand(mode, 0)->text || strpbrk(operand(mode, 0)->text, "wa+");
  return mode->type->kind != TYPE_INTEGER || !as_number(site->arguments[1]->number, &flags) ||
         flags & (O_ACCMODE | O_CREAT | O_TRUNC);
}

/* Clauses vouch that a stage's files are no other stage's. */
static void use_state(struct walker *walker, const struct call_site *site) {
  const char *name = site->contract->state;
  if (starts_with(name, "std")) {
    use_stream(walker, pointer_at(walker, special_resource(walker, RESOURCE_STANDARD, name)));
  } else if (site->contract->behaviour != TOKENISES &&
             !(name == FILE_SYSTEM && walker->sections.count)) {
    const struct quantity *state =
        pointer_at(walker, special_resource(walker, RESOURCE_STATE, name));
    touch_memory(walker, CONTACT_READS, state, number(walker, 1));
    if (changes_state(site))
      touch_memory(walker, CONTACT_WRITES, state, number(walker, 1));
  }
}

static const struct quantity *read_errno(struct walker *walker, const struct call_site *site) {
  const struct resource *state = special_resource(walker, RESOURCE_STATE, "errno");
  const struct prover prover = prover_of(walker);
  if (!proves_written(prover, prover.knowledge, state,
                      (struct byte_range){number(walker, 0), number(walker, 1)})) {
    note_incident(walker, (struct incident){.kind = INCIDENT_READS_ERRNO});
    note_risk(walker);
  }
  forget_cells(walker, temporary_resource(walker, site->call));
  return pointer_at(walker, temporary_resource(walker, site->call));
}

static bool prints_errno(const struct expression *expression, void *unused) {
  (void)unused;
  return expression->kind == EXPRESSION_TEXT && expression->text && strstr(expression->text, "%m");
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
    touch_memory(walker, CONTACT_READS, image, number(walker, type->size));
  if (letter == 'e' || (letter == 'i' && type->is_const))
    touch_image(walker, image, type, CONTACT_READS);
  if (letter != 'h' && !type->is_const)
    touch_image(walker, image, type, CONTACT_WRITES);
}

static void apply_letter(struct walker *walker, const struct call_site *site, size_t index) {
  const char letter = letter_of_argument(site->contract, index);
  const struct quantity *argument = site->arguments[index];
  const struct type *type = type_of(site, index)->element;
  if (letter == 'd')
    use_descriptor(walker, argument);
  if (!type || letter == '-')
    return;
  const struct formula *size = size_of_call(walker, site);
  if (strchr("ouvt", letter))
    size = type->size > (letter == 'v') ? number(walker, type->size) : NULL;
  if (strchr("rw", letter))
    vouch_for_size(walker, argument, size);
  if (strchr("rRWut", letter))
    touch_memory(walker, CONTACT_READS, argument, size);
  if (strchr("Wuvt", letter)) /* of a frame's channel, only the count changes */
    touch_memory(walker, CONTACT_WRITES, argument,
                 letter == 't' ? number(walker, unsigned_type->size) : size);
  else if (strchr("wo", letter))
    fill_memory(walker, argument, size);
  else if (letter == 's')
    read_string(walker, argument);
  else if (letter == 'f')
    use_stream(walker, argument);
  else if (letter == 'x')
    release(walker, argument, type);
  else if (letter == 'c')
    call_back(walker, site, argument);
  else if (strchr("ieh", letter))
    apply_to_image(walker, argument, type, letter);
}

/* ---- Behaviours ---- */

static const struct quantity *compute(struct walker *walker, const struct call_site *site) {
  return is_aggregate(site->call->type) ? pointer_at(walker, temporary_resource(walker, site->call))
                                        : any_quantity(walker, site->call->type);
}

static const struct quantity *give_constant(struct walker *walker, const struct call_site *site) {
  (void)site;
  return maybe_null(walker,
                    pointer_at(walker, special_resource(walker, RESOURCE_CONSTANT, "a constant")));
}

static const struct quantity *give_argument(struct walker *walker, const struct call_site *site) {
  (void)walker;
  return site->arguments[0];
}

static const struct quantity *end_program(struct walker *walker, const struct call_site *site) {
  note_incident(walker, (struct incident){.kind = INCIDENT_EXITS});
  walker->now.knowledge = NULL;
  return compute(walker, site);
}

static const struct quantity *(*const BEHAVIOURS[])(struct walker *, const struct call_site *) = {
    [COMPUTES] = compute,
    [GIVES_CONSTANT] = give_constant,
    [GIVES_ARGUMENT] = give_argument,
    [FINDS] = find_in_string,
    [MEASURES] = measure,
    [PARSES] = parse,
    [TOKENISES] = tokenise,
    [ALLOCATES] = allocate,
    [ALLOCATES_INTO] = allocate,
    [OPENS] = allocate,
    [COPIES_BYTES] = copy_bytes,
    [PUTS_STRING] = put_string,
    [READS_ITEMS] = read_into_buffer,
    [READS_BYTES] = read_into_buffer,
    [READS_LINE] = read_line,
    [GROWS_LINE] = grow_line,
    [SCANS] = scan,
    [GIVES_ERRNO] = read_errno,
    [EXITS] = end_program,
    [MAKES_IMAGE] = make_image,
    [OPERATES] = fill_image,
    [CONVERTS] = fill_image,
    [CONVOLVES] = fill_image,
    [RECEIVES_FRAME] = fill_image};

/* The first argument is the one that is written, as a rule, so it comes last. */
const struct quantity *call_library(struct walker *walker, const struct call_site *site) {
  const struct contract *contract = site->contract;
  if (contract->traits & CONTRACT_ACTS || contract->state || makes_block(contract))
    note_risk(walker);
  if (contract->traits & CONTRACT_READS_ERRNO || any_subexpression(site->call, prints_errno, NULL))
    read_errno(walker, site);
  for (size_t index = site->count; index--;)
    apply_letter(walker, site, index);
  if (contract->state)
    use_state(walker, site);
  return walker->now.knowledge ? BEHAVIOURS[contract->behaviour](walker, site)
                               : number_quantity(walker, NULL);
}
