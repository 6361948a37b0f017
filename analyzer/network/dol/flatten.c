#include "analyzer/network/dol/flatten.h"

#include "analyzer/network/dol/java.h"

#include <stdlib.h>
#include <string.h>

enum { TRIP_LIMIT = 1 << 17, ELEMENT_LIMIT = 1 << 22 };

struct flattening {
  struct diagnostics *diagnostics;
  struct arena *arena;
  struct java java;
  int64_t trips; /* of the enclosing iterators, multiplied */
  int element_count;
  struct map warned; /* by passage */
};

static bool add_children(struct flattening *flattening, const struct element *from,
                         struct element *to);

PRINTF_LIKE(3)
static bool fail(const struct flattening *flattening, struct place place, const char *pattern,
                 ...) {
  diagnose(flattening->diagnostics, SEVERITY_ERROR, place, "%s",
           FORMATTED(flattening->arena, pattern));
  return false;
}

static bool evaluate_attribute(struct flattening *flattening, const struct element *element,
                               const char *name, int32_t *value) {
  const struct xml_text *expression = require_attribute(flattening->diagnostics, element, name);
  return expression && evaluate_java(&flattening->java, expression, value);
}

/* ---- Definitions ---- */

static bool is_definition(const struct element *element) {
  return equal(element->tag, "variable") || equal(element->tag, "function");
}

static bool define_variable(struct flattening *flattening, const struct element *element) {
  struct java *java = &flattening->java;
  const struct xml_text *name = require_attribute(flattening->diagnostics, element, "name");
  const struct xml_text *text = require_attribute(flattening->diagnostics, element, "value");
  if (!name || !text)
    return false;
  EACH (variable, java->variables)
    if (equal(variable->name, name->text))
      return fail(flattening, name->place, "the variable '%s' is defined twice", name->text);
  char *end;
  const long long value = strtoll(text->text, &end, 10);
  if (*end || value != (int32_t)value)
    return fail(flattening, text->place, "a variable's value must be an integer of 32 bits");
  APPEND(flattening->arena, &java->variables, (struct java_variable){name->text, (int32_t)value});
  java->global_count++;
  return true;
}

static bool read_definitions(struct flattening *flattening, const struct element *root) {
  EACH (child, root->children)
    if ((equal((*child)->tag, "variable") && !define_variable(flattening, *child)) ||
        (equal((*child)->tag, "function") &&
         !define_java_functions(&flattening->java, &(*child)->content)))
      return false;
  return true;
}

/* ---- Elements ---- */

/* In a flattened file the indices are what the name has beyond its base. */
static void recover_indices(struct arena *arena, struct element *element, const char *basename) {
  element->basename = basename;
  const char *rest = starts_with(element->name, basename) ? element->name + strlen(basename) : "";
  for (char *end; *rest == '_'; rest = end) {
    const int index = (int)strtol(rest + 1, &end, 10);
    if (end == rest + 1)
      return;
    APPEND(arena, &element->indices, index);
  }
}

static bool append_index(struct flattening *flattening, const struct element *append,
                         struct element *owner) {
  int32_t index;
  if (!owner->name)
    return fail(flattening, append->place, "<%s> has no name to append to", owner->tag);
  if (!evaluate_attribute(flattening, append, "function", &index))
    return false;
  owner->name = format(flattening->arena, "%s_%d", owner->name, index);
  APPEND(flattening->arena, &owner->indices, index);
  return true;
}

static void warn_of_arithmetic(struct flattening *flattening, const struct xml_text *size) {
  void **warned = map_address_slot(flattening->arena, &flattening->warned, size);
  if (!*warned && strpbrk(size->text + 1, "+-"))
    diagnose(flattening->diagnostics, SEVERITY_WARNING, size->place,
             "Weft computes this as a number, but DOL does not: to it, 2 + 1 is 21");
  *warned = flattening;
}

static bool evaluate_sizes(struct flattening *flattening, const struct element *channel,
                           struct element *flat) {
  flat->attributes = (__typeof__(flat->attributes)){0};
  EACH (attribute, channel->attributes) {
    struct attribute copy = *attribute;
    if (equal(copy.name, "size") || equal(copy.name, "tokensize")) {
      int32_t value;
      if (!evaluate_attribute(flattening, channel, copy.name, &value))
        return false;
      warn_of_arithmetic(flattening, &attribute->value);
      copy.value.text = format(flattening->arena, "%d", value);
    }
    APPEND(flattening->arena, &flat->attributes, copy);
  }
  return true;
}

static const struct element *flatten_element(struct flattening *flattening,
                                             const struct element *element) {
  if (++flattening->element_count > ELEMENT_LIMIT) {
    fail(flattening, element->place, "the file has over %d elements once it is flattened",
         ELEMENT_LIMIT);
    return NULL;
  }
  const struct xml_text *name = find_attribute(element, "name");
  const struct xml_text *basename = find_attribute(element, "basename");
  struct element *flat = arena_copy(flattening->arena, element, sizeof *element);
  flat->children = (__typeof__(flat->children)){0};
  flat->name = flat->basename = name && *name->text ? name->text : NULL;
  if (flat->name && basename && *basename->text)
    recover_indices(flattening->arena, flat, basename->text);
  if (equal(element->tag, "sw_channel") && !evaluate_sizes(flattening, element, flat))
    return NULL;
  return add_children(flattening, element, flat) ? flat : NULL;
}

/* The trips are multiplied on the way in, so that a huge nest is refused before it is made. */
static bool iterate(struct flattening *flattening, const struct element *iterator,
                    struct element *to) {
  struct java *java = &flattening->java;
  const struct xml_text *name = require_attribute(flattening->diagnostics, iterator, "variable");
  const int64_t outer_trips = flattening->trips;
  int32_t range;
  if (!name || !evaluate_attribute(flattening, iterator, "range", &range))
    return false;
  flattening->trips *= range;
  if (flattening->trips > TRIP_LIMIT)
    return fail(flattening, find_attribute(iterator, "range")->place,
                "this iterator would make %ld copies of what it holds; the limit is %d",
                flattening->trips, TRIP_LIMIT);
  for (int32_t trip = 0; trip < range; trip++) {
    APPEND(flattening->arena, &java->variables, (struct java_variable){name->text, trip});
    if (!add_children(flattening, iterator, to))
      return false;
    java->variables.count--;
  }
  flattening->trips = outer_trips;
  return true;
}

static bool add_child(struct flattening *flattening, const struct element *child,
                      struct element *to) {
  if (equal(child->tag, "iterator"))
    return iterate(flattening, child, to);
  if (equal(child->tag, "append"))
    return append_index(flattening, child, to);
  if (is_definition(child))
    return fail(flattening, child->place, "<%s> belongs directly inside the root", child->tag);
  const struct element *flat = flatten_element(flattening, child);
  if (flat)
    APPEND(flattening->arena, &to->children, flat);
  return flat;
}

static bool add_children(struct flattening *flattening, const struct element *from,
                         struct element *to) {
  EACH (child, from->children)
    if (!add_child(flattening, *child, to))
      return false;
  return true;
}

const struct element *flatten_dol(struct diagnostics *diagnostics, const struct file *file,
                                  const char *root_tag) {
  struct flattening flattening = {diagnostics, diagnostics->arena, .java.diagnostics = diagnostics,
                                  .trips = 1};
  const struct element *root = parse_xml(diagnostics, file);
  if (root && !equal(root->tag, root_tag)) {
    fail(&flattening, root->place, "expected <%s> here, not <%s>", root_tag, root->tag);
    return NULL;
  }
  if (!root || !read_definitions(&flattening, root))
    return NULL;
  struct element rest = *root;
  rest.children = (__typeof__(rest.children)){0};
  EACH (child, root->children)
    if (!is_definition(*child))
      APPEND(flattening.arena, &rest.children, *child);
  return flatten_element(&flattening, &rest);
}
