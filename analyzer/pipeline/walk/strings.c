/* The library's functions on strings, and its input. A string is known by where its NUL is. */
#include "analyzer/pipeline/walk/library.h"

#include <string.h>

/* A count from `least` up to `most`. No object that is copied is too long for an int. */
static const struct formula *bound_count(struct walker *walker, const struct symbol *symbol,
                                         int64_t least, const struct formula *most) {
  const struct formula *count = symbol_formula(walker->arena, symbol);
  assume_at_most(walker, count, formula_of(walker, INT32_MAX));
  assume_at_most(walker, formula_of(walker, least), count);
  if (proves_natural(prover_of(walker), most) || is_invariant_formula(most))
    assume_at_most(walker, count, most);
  return count;
}

static const struct formula *new_count(struct walker *walker, int64_t least,
                                       const struct formula *most) {
  return bound_count(walker, new_symbol(walker, least >= 0), least, most);
}

/* Of the pointer whose address it is. */
static const char *holder_of_first_argument(struct walker *walker, const struct call_site *site) {
  const struct expression *bare = unconverted(operand(site->call, 1));
  return bare->kind == EXPRESSION_ADDRESS ? holder_of(walker->provenance, operand(bare, 0))
                                          : OTHER_MEMORY;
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

const struct quantity *find_in_string(struct walker *walker, const struct call_site *site) {
  const struct formula *size = size_of_call(walker, site);
  const struct quantity *haystack = site->arguments[strchr(site->contract->arguments, 'b') != NULL];
  if (size || *site->contract->arguments != 's')
    return point_into(walker, haystack, size);
  int64_t wanted = 0;
  const bool stops_short = type_of_argument(site, 1)->kind == TYPE_INTEGER &&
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

const struct quantity *measure_string(struct walker *walker, const struct call_site *site) {
  const struct formula *length = new_count(walker, 0, longest_length(walker, site->arguments[0]));
  if (ends_with(site->contract->name, "strlen"))
    put_terminator(walker, moved_by(walker, site->arguments[0], length));
  return number_quantity(walker, length);
}

const struct quantity *parse_number(struct walker *walker, const struct call_site *site) {
  store_to(walker, site->arguments[1], type_of_argument(site, 1)->element,
           point_into(walker, site->arguments[0], longest_length(walker, site->arguments[0])),
           OTHER_MEMORY);
  return any_quantity(walker, site->call->type);
}

/* It puts NULs in the string, which so keeps its end. strtok() has its place in a state. */
const struct quantity *tokenise(struct walker *walker, const struct call_site *site) {
  const struct type *type = site->call->type;
  const struct quantity *saved =
      site->count > 2
          ? site->arguments[2]
          : pointer_at(walker, library_resource(walker, site->contract, site->contract->state,
                                                "it is the library's"));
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

const struct quantity *separate(struct walker *walker, const struct call_site *site) {
  const struct type *type = site->call->type;
  const struct quantity *string =
      load_from(walker, site->arguments[0], type, holder_of_first_argument(walker, site));
  const struct formula *longest = longest_length(walker, string);
  read_string(walker, string);
  touch_memory(walker, CONTACT_WRITES, string, longest);
  store_to(walker, site->arguments[0], type, point_into(walker, string, longest), OTHER_MEMORY);
  return maybe_null(walker, string);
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

const struct quantity *put_string(struct walker *walker, const struct call_site *site) {
  const struct formula *size = size_of_call(walker, site);
  const struct quantity *target = site->arguments[0], *start = target;
  if (ends_with(site->contract->name, "cat")) {
    read_string(walker, target);
    start = point_into(walker, target, longest_length(walker, target));
  }
  const struct formula *length = new_length(walker, site, 0, plus_number(walker->arena, size, -1));
  if (site->contract->size_argument &&
      !proves_at_most(prover_of(walker), formula_of(walker, 1), size))
    touch_memory(walker, CONTACT_WRITES, start, size);
  else
    walker->now.knowledge = write_string(walker, start, size, length);
  if (site->call->type->kind == TYPE_POINTER)
    return equal(site->contract->name, "stpcpy") ? moved_by(walker, target, length) : target;
  return number_quantity(walker, site->contract->size_argument ? count_wanted(walker, target, size)
                                                               : length);
}

/* ---- Input ---- */

const struct quantity *read_into_buffer(struct walker *walker, const struct call_site *site) {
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
const struct quantity *read_one_line(struct walker *walker, const struct call_site *site) {
  const struct formula *size = size_of_call(walker, site);
  const struct formula *length = new_length(walker, site, -1, plus_number(walker->arena, size, -1));
  struct quantity result = *maybe_null(walker, site->arguments[0]);
  walker->now.knowledge = write_string(walker, site->arguments[0], size, length);
  if (walker->now.knowledge)
    result.by_sign[SIGN_POSITIVE] =
        learn_at_most(walker->arena, walker->now.knowledge, formula_of(walker, 0), length);
  return keep_quantity(walker, result);
}

/* The letter of the next conversion that takes an argument; `at` then follows it. */
static int next_conversion(const char **at) {
  while ((*at = strchr(*at, '%'))) {
    const char *flags = ++*at;
    *at += strspn(*at, "*0123456789hlLjzt");
    const bool allocates = **at == 'm';
    *at += allocates;
    const char letter = **at;
    const bool is_plain = letter != 'c' || *at == flags;
    *at += letter == '[' ? 2 + ((*at)[1] == '^') : letter != 0;
    if (letter == '[')
      *at += strcspn(*at, "]");
    if (letter != '%' && *flags != '*')
      return allocates ? 'm' : is_plain ? letter : '?';
  }
  return 0;
}

/* What %ms may store. */
static void allocate_strings(struct walker *walker, const struct call_site *site) {
  for (size_t index = 1; index < site->count; index++) {
    const struct type *type = type_of_argument(site, index)->element;
    if (!type || type->kind != TYPE_POINTER)
      continue;
    const struct quantity *block = pointer_at(
        walker, allocated_resource(walker, operand(site->call, index + 1), "the string"));
    note_risk(walker);
    touch_memory(walker, CONTACT_WRITES, block, NULL);
    scatter_pointers(walker, site->arguments[index], formula_of(walker, type->size), block);
  }
}

/* Each range is empty unless all the items have been converted. */
const struct quantity *scan_items(struct walker *walker, const struct call_site *site) {
  struct arena *arena = walker->arena;
  const size_t first = strlen(site->contract->arguments) - 1;
  const struct expression *literal = literal_text(operand(site->call, first));
  const char *at = literal ? literal->text : NULL;
  const struct formula *count =
      new_count(walker, -1, formula_of(walker, (int64_t)(site->count - first)));
  const struct formula *shortfall =
      plus_number(arena, count, (int64_t)first - (int64_t)site->count);
  allocate_strings(walker, site);
  for (size_t index = first; at && index < site->count; index++) {
    const int letter = next_conversion(&at);
    const struct type *type = type_of_argument(site, index)->element;
    if (!letter || !type || !strchr("diouxXaefgs[cm", letter))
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
                      add_multiple(arena, formula_of(walker, type->size), type->size, shortfall));
    }
  }
  return number_quantity(walker, count);
}

/* A line from before the loop stays one resource, wherever it moves. */
const struct quantity *grow_line(struct walker *walker, const struct call_site *site) {
  const struct type *pointer_type = type_of_argument(site, 0)->element,
                    *size_type = type_of_argument(site, 1)->element;
  const char *holder = holder_of_first_argument(walker, site);
  struct quantity line =
      *maybe_null(walker, load_from(walker, site->arguments[0], pointer_type, holder));
  if (only_target(&line) && only_target(&line)->kind == RESOURCE_POINTEE) {
    discover(walker, &only_target(&line)->is_line);
  } else {
    EACH (target, line.targets)
      fix_in_place(walker, *target, "getline() may move it");
    add_target(walker, &line.targets, allocated_resource(walker, site->call, "the line"));
    line.number = formula_of(walker, 0);
  }
  load_from(walker, site->arguments[1], size_type, OTHER_MEMORY);
  store_to(walker, site->arguments[1], size_type, any_quantity(walker, size_type), OTHER_MEMORY);
  store_to(walker, site->arguments[0], pointer_type, keep_quantity(walker, line), OTHER_MEMORY);
  const struct formula *length = new_length(walker, site, -1, NULL);
  walker->now.knowledge = write_string(walker, &line, NULL, length);
  return number_quantity(walker, length);
}
