/* Platforms and mappings in JSON. */
#include "analyzer/platform/board.h"

#include "analyzer/base/json.h"
#include "analyzer/base/suggestion.h"
#include "analyzer/platform/platform.h"

#include <math.h>

enum { FORMAT_VERSION = 1, NAMES_SHOWN = 8, LEVEL_LIMIT = 9, SIZE_LIMIT = 256 << 20 };
static const int64_t MEMORY_LIMIT = INT64_C(1) << 50;

#define WORDS(...)                                                                                 \
  (&(struct strings){.items = (const char *[]){__VA_ARGS__},                                       \
                     .count = COUNT(((const char *[]){__VA_ARGS__}))})

int index_of_name(const struct strings *names, const char *name) {
  EACH (each, *names)
    if (equal(*each, name))
      return (int)(each - names->items);
  return UNASSIGNED;
}

const char *describe_unknown(struct arena *arena, const char *noun, const char *name,
                             const struct strings *known) {
  const char *meant = nearest_word(name, known);
  struct text text = {.arena = arena};
  text_print(&text, "there is no %s '%s'", noun, name);
  if (meant)
    text_print(&text, "; did you mean '%s'?", meant);
  for (size_t index = 0; !meant && index < known->count && index <= NAMES_SHOWN; index++)
    text_print(&text, "%s%s", index ? ", " : "; choose from ",
               index < NAMES_SHOWN ? known->items[index] : "...");
  return text_string(&text);
}

/* ---- Fields. Only the first fault is reported, and a null is as good as no field. ---- */

struct reading {
  struct diagnostics *diagnostics;
  struct arena *arena;
  const char *path, *owner; /* the file, and the part of it that is being read */
  json_t *root, *object;
  bool has_failed;
};

PRINTF_LIKE(2) static void fail(struct reading *reading, const char *pattern, ...) {
  if (!reading->has_failed)
    diagnose(reading->diagnostics, SEVERITY_ERROR, (struct place){0}, "%s: %s%s", reading->path,
             reading->owner, FORMATTED(reading->arena, pattern));
  reading->has_failed = true;
}

static json_t *field_of(const json_t *object, const char *field) {
  json_t *value = json_object_get(object, field);
  return json_is_null(value) ? NULL : value;
}

static void enter(struct reading *reading, json_t *object, const struct strings *fields) {
  reading->object = object;
  if (!json_is_object(object))
    fail(reading, "this must be an object, as in {\"%s\": ...}", fields->items[0]);
  for (void *field = json_object_iter(object); field; field = json_object_iter_next(object, field))
    if (!has_string(fields, json_object_iter_key(field)))
      fail(reading, "%s",
           describe_unknown(reading->arena, "field", json_object_iter_key(field), fields));
}

static int64_t read_number(struct reading *reading, const char *field, int64_t least, int64_t most,
                           int64_t usual) {
  const json_t *value = field_of(reading->object, field);
  const double number = json_is_number(value) ? json_number_value(value) : -1;
  if (number >= (double)least && number <= (double)most && number == floor(number))
    return (int64_t)number;
  if (value)
    fail(reading, "\"%s\" must be a whole number from %ld to %ld%s", field, least, most,
         json_is_string(value) ? ", without quotes" : "");
  return usual;
}

static bool read_flag(struct reading *reading, const char *field) {
  const json_t *value = field_of(reading->object, field);
  if (value && !json_is_boolean(value))
    fail(reading, "\"%s\" must be true or false", field);
  return json_is_true(value);
}

static const char *read_word(struct reading *reading, const char *field) {
  const json_t *value = field_of(reading->object, field);
  if (value && !json_string_length(value))
    fail(reading, "\"%s\" must be a name in quotes", field);
  return json_string_length(value) ? format(reading->arena, "%s", json_string_value(value)) : NULL;
}

static int read_choice(struct reading *reading, const char *field, const struct strings *names) {
  const char *name = read_word(reading, field);
  if (name && !has_string(names, name))
    fail(reading, "%s", describe_unknown(reading->arena, field, name, names));
  return name ? index_of_name(names, name) : UNASSIGNED;
}

/* Enters the next item of a list, and adds its name. False if there is none. */
static bool enter_item(struct reading *reading, const char *list, struct strings *names,
                       const struct strings *fields) {
  const json_t *items = field_of(reading->root, list);
  reading->owner = "";
  if (items && !json_is_array(items))
    fail(reading, "\"%s\" must be a list, as in [{\"name\": ...}]", list);
  if (reading->has_failed || names->count >= json_array_size(items))
    return false;
  reading->owner = format(reading->arena, "item %zu of \"%s\": ", names->count + 1, list);
  enter(reading, json_array_get(items, names->count), fields);
  const char *name = read_word(reading, "name");
  if (!name)
    fail(reading, "it needs a \"name\"");
  else if (has_string(names, name))
    fail(reading, "'%s' is listed twice", name);
  APPEND(reading->arena, names, name);
  return !reading->has_failed;
}

static struct reading begin_reading(struct diagnostics *diagnostics, const struct file *file,
                                    const struct strings *fields) {
  json_t *root = parse_json(diagnostics, file);
  struct reading reading = {diagnostics, diagnostics->arena, file->path, "", root, root, !root};
  const json_t *version = field_of(root, "version");
  if (version && json_number_value(version) != FORMAT_VERSION)
    fail(&reading, "this Weft reads only \"version\": %d%s", FORMAT_VERSION,
         json_is_string(version) ? ", without quotes" : "");
  enter(&reading, root, fields);
  return reading;
}

/* ---- Platforms ---- */

struct board *read_board(struct diagnostics *diagnostics, const struct file *file,
                         int usual_cores) {
  struct reading reading = begin_reading(
      diagnostics, file, WORDS("domains", "memories", "name", "atomic_packets", "version"));
  const char *name = read_word(&reading, "name");
  struct board *board = NEW(reading.arena, struct board, .name = name ? name : file->path,
                            .has_atomic_packets = read_flag(&reading, "atomic_packets"));
  while (enter_item(&reading, "domains", &board->domain_names,
                    WORDS("name", "cores", "stack_size", "does_io"))) {
    board->is_this_machine = !board->domains.count && !field_of(reading.object, "cores");
    APPEND(reading.arena, &board->domains,
           (struct domain){(int)read_number(&reading, "cores", 1, PROCESSOR_LIMIT, usual_cores),
                           read_number(&reading, "stack_size", 1, SIZE_LIMIT, 0),
                           read_flag(&reading, "does_io")});
  }
  if (!board->domains.count || board->domains.count > DOMAIN_LIMIT)
    fail(&reading, "a platform needs a list of 1 to %d \"domains\"", DOMAIN_LIMIT);
  bool has_shared = false;
  while (enter_item(&reading, "memories", &board->memory_names,
                    WORDS("name", "level", "size", "domain"))) {
    const int domain = read_choice(&reading, "domain", &board->domain_names);
    has_shared |= domain == UNASSIGNED;
    APPEND(reading.arena, &board->memories,
           (struct memory){
               (int)read_number(&reading, "level", 1, LEVEL_LIMIT, domain == UNASSIGNED ? 2 : 1),
               read_number(&reading, "size", 1, MEMORY_LIMIT, 0), domain});
  }
  if (!has_shared)
    fail(&reading, "one of the \"memories\" must have no \"domain\", so that all can reach it");
  json_decref(reading.root);
  return reading.has_failed ? NULL : board;
}

/* ---- Mappings ---- */

static struct assignment read_assignment(struct reading *reading, const struct board *board,
                                         const char *size_field) {
  struct assignment assignment = {read_word(reading, "name"),
                                  read_choice(reading, "domain", &board->domain_names), UNASSIGNED,
                                  read_choice(reading, "memory", &board->memory_names),
                                  .size = read_number(reading, size_field, 1, SIZE_LIMIT, 0)};
  if (!field_of(reading->object, "core"))
    return assignment;
  if (assignment.domain == UNASSIGNED && board->domains.count > 1)
    fail(reading, "a \"core\" needs a \"domain\", such as '%s'", board->domain_names.items[0]);
  if (assignment.domain == UNASSIGNED)
    assignment.domain = 0;
  const int cores =
      board->is_this_machine ? PROCESSOR_LIMIT : board->domains.items[assignment.domain].cores;
  assignment.core = (int)read_number(reading, "core", 0, cores - 1, UNASSIGNED);
  return assignment;
}

struct mapping *read_mapping(struct diagnostics *diagnostics, const struct file *file,
                             const struct board *board) {
  const struct {
    const char *list, *size_field;
    const struct strings *fields;
  } forms[SUBJECT_KIND_COUNT] = {
      {"processes", "stack_size", WORDS("name", "domain", "core", "stack_size")},
      {"fifos", "capacity", WORDS("name", "memory", "capacity")},
      {"objects", "", WORDS("name", "memory")}};
  struct reading reading =
      begin_reading(diagnostics, file, WORDS("processes", "fifos", "objects", "version"));
  struct mapping *mapping = NEW(reading.arena, struct mapping, .path = file->path);
  for (int kind = 0; kind < SUBJECT_KIND_COUNT; kind++)
    for (struct strings names = {0};
         enter_item(&reading, forms[kind].list, &names, forms[kind].fields);)
      APPEND(reading.arena, &mapping->of[kind],
             read_assignment(&reading, board, forms[kind].size_field));
  json_decref(reading.root);
  return reading.has_failed ? NULL : mapping;
}
