/* The conversions of printf() and scanf() that touch more than a contract's letters say. */
#include "analyzer/pipeline/walk/library.h"

#include <string.h>

/* One with this ending, such as "n" or "ls". */
static bool has_conversion(const struct expression *expression, void *ending) {
  const char *at = expression->kind == EXPRESSION_TEXT ? expression->text : NULL;
  const size_t length = strlen(ending);
  while (at && (at = strchr(at, '%'))) {
    const size_t span = 2 + strspn(at + 1, "#-+ '*$.0123456789hlLjzt");
    if (span > length && starts_with(at + span - length, ending))
      return true;
    at += span - !at[span - 1];
  }
  return false;
}

/* A format that the call does not spell out may be any of the program's strings. */
static bool may_convert(const struct walker *walker, const struct call_site *site, size_t format,
                        const char *ending) {
  const struct expression *literal = literal_text(operand(site->call, format + 1));
  return literal ? has_conversion(literal, (void *)ending)
                 : any_in_program(walker->effects->program, has_conversion, (void *)ending);
}

static bool may_print(const struct walker *walker, const struct call_site *site,
                      const char *ending) {
  size_t index = 0;
  while (index < site->count && (letter_of_argument(site->contract, index) != 's' ||
                                 type_of_argument(site, index)->kind != TYPE_POINTER))
    index++;
  if (index == site->count || site->contract->behaviour == SCANS)
    return false;
  return (strstr(site->contract->name, "printf") ||
          (walker->spot.callee->is_variadic && literal_text(operand(site->call, index + 1)))) &&
         may_convert(walker, site, index, ending);
}

bool may_print_errno(const struct walker *walker, const struct call_site *site) {
  return may_print(walker, site, "m");
}

bool may_scan_wide_text(const struct walker *walker, const struct call_site *site) {
  static const char *const endings[] = {"ls", "lc", "l[", "S", "C"};
  for (size_t index = 0; index < COUNT(endings) && site->contract->behaviour == SCANS; index++)
    if (may_convert(walker, site, strlen(site->contract->arguments) - 2, endings[index]))
      return true;
  return false;
}

/* The conversion that would store a count through an argument, or NULL. */
static const char *counting_conversion(const struct call_site *site, size_t index) {
  const struct type *type = type_of_argument(site, index)->element;
  if (!type || type->kind != TYPE_INTEGER || type->is_const)
    return NULL;
  return type->size == 1 ? "hhn" : "n";
}

static void write_count(struct walker *walker, const struct call_site *site, size_t index) {
  touch_memory(walker, CONTACT_WRITES, site->arguments[index],
               formula_of(walker, type_of_argument(site, index)->element->size));
}

void write_counts(struct walker *walker, const struct call_site *site) {
  for (size_t index = 1; index < site->count; index++) {
    const char *ending = counting_conversion(site, index);
    if (ending && may_print(walker, site, ending))
      write_count(walker, site, index);
  }
}

void pass_to_format(struct walker *walker, const struct call_site *site, size_t index) {
  const char *ending = counting_conversion(site, index);
  read_string(walker, site->arguments[index]);
  if (ending && any_in_program(walker->effects->program, has_conversion, (void *)ending))
    write_count(walker, site, index);
}
