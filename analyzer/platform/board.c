/* Platforms and mappings in JSON. */
#include "analyzer/platform/board.h"

#include "analyzer/platform/platform.h"

enum { LEVEL_LIMIT = 9, SIZE_LIMIT = 256 << 20 };
static const int64_t MEMORY_LIMIT = INT64_C(1) << 50;
static const double LEAST_RATE = 1e-6;

int index_of_name(const struct strings *names, const char *name) {
  EACH (each, *names)
    if (equal(*each, name))
      return (int)(each - names->items);
  return UNASSIGNED;
}

static int read_choice(const struct sheet *sheet, const char *field, const struct strings *names) {
  const char *name = read_word(sheet, field);
  if (name && !has_string(names, name))
    fail_sheet(sheet, "%s", describe_unknown(sheet->arena, field, name, names));
  return name ? index_of_name(names, name) : UNASSIGNED;
}

/* Enters the next item of a list, and adds its name. False if there is none. */
static bool next_item(const struct sheet *root, const char *list, struct strings *names,
                      const struct strings *fields, struct sheet *item) {
  if (!list_item(root, list, names->count, fields, item))
    return false;
  const char *name = read_name(item);
  if (has_string(names, name))
    fail_sheet(item, "'%s' is listed twice", name);
  APPEND(root->arena, names, name);
  return !*root->has_failed;
}

/* ---- Platforms ---- */

static struct carrier read_carrier(const struct sheet *sheet) {
  return (struct carrier){read_real(sheet, "latency", 0, 0),
                          read_real(sheet, "bandwidth", LEAST_RATE, 0)};
}

static void read_domains(const struct sheet *root, struct board *board, int usual_cores) {
  const struct strings *fields =
      WORDS("name", "cores", "stack_size", "does_io", "speed", "link", "watts", "core_watts");
  for (struct sheet item; next_item(root, "domains", &board->domain_names, fields, &item);) {
    const struct sheet link = inner_sheet(&item, "link", WORDS("latency", "bandwidth"));
    board->is_this_machine = !board->domains.count && !field_of(&item, "cores");
    APPEND(root->arena, &board->domains,
           (struct domain){(int)read_whole(&item, "cores", 1, PROCESSOR_LIMIT, usual_cores),
                           read_whole(&item, "stack_size", 1, SIZE_LIMIT, 0),
                           read_flag(&item, "does_io"), read_real(&item, "speed", LEAST_RATE, 0),
                           read_carrier(&link), read_real(&item, "watts", 0, 0),
                           read_real(&item, "core_watts", 0, 0)});
  }
  if (!board->domains.count || board->domains.count > DOMAIN_LIMIT)
    fail_sheet(root, "a platform needs a list of 1 to %d \"domains\"", DOMAIN_LIMIT);
}

static void read_memories(const struct sheet *root, struct board *board) {
  const struct strings *fields = WORDS("name", "level", "size", "domain", "latency", "bandwidth");
  bool has_shared = false;
  for (struct sheet item; next_item(root, "memories", &board->memory_names, fields, &item);) {
    const int domain = read_choice(&item, "domain", &board->domain_names);
    has_shared |= domain == UNASSIGNED;
    APPEND(root->arena, &board->memories,
           (struct memory_bank){
               (int)read_whole(&item, "level", 1, LEVEL_LIMIT, domain == UNASSIGNED ? 2 : 1),
               read_whole(&item, "size", 1, MEMORY_LIMIT, 0), domain, read_carrier(&item)});
  }
  if (!has_shared)
    fail_sheet(root, "one of the \"memories\" must have no \"domain\", so that all can reach it");
}

struct board *read_board(struct diagnostics *diagnostics, const struct file *file,
                         int usual_cores) {
  const struct sheet root = open_sheet(
      diagnostics, file,
      WORDS("domains", "memories", "name", "atomic_packets", "call", "watts", "version"));
  const char *name = read_word(&root, "name");
  struct board *board = NEW(root.arena, struct board, .name = name ? name : file->path,
                            .has_atomic_packets = read_flag(&root, "atomic_packets"),
                            .call = read_real(&root, "call", LEAST_RATE, 0),
                            .watts = read_real(&root, "watts", 0, 0));
  read_domains(&root, board, usual_cores);
  read_memories(&root, board);
  json_decref(root.object);
  return *root.has_failed ? NULL : board;
}

/* ---- Mappings ---- */

static struct assignment read_assignment(const struct sheet *sheet, const struct board *board,
                                         const char *size_field) {
  struct assignment assignment = {read_name(sheet),
                                  read_choice(sheet, "domain", &board->domain_names), UNASSIGNED,
                                  read_choice(sheet, "memory", &board->memory_names),
                                  .size = read_whole(sheet, size_field, 1, SIZE_LIMIT, 0)};
  if (!field_of(sheet, "core"))
    return assignment;
  if (assignment.domain == UNASSIGNED && board->domains.count > 1)
    fail_sheet(sheet, "a \"core\" needs a \"domain\", such as '%s'", board->domain_names.items[0]);
  if (assignment.domain == UNASSIGNED)
    assignment.domain = 0;
  const int cores =
      board->is_this_machine ? PROCESSOR_LIMIT : board->domains.items[assignment.domain].cores;
  assignment.core = (int)read_whole(sheet, "core", 0, cores - 1, UNASSIGNED);
  return assignment;
}

struct mapping *read_mapping(struct diagnostics *diagnostics, const struct file *file,
                             const struct board *board) {
  const struct {
    const char *list, *size_field;
    const struct strings *fields;
  } lists[SUBJECT_KIND_COUNT] = {
      {"processes", "stack_size", WORDS("name", "domain", "core", "stack_size")},
      {"fifos", "capacity", WORDS("name", "memory", "capacity")},
      {"objects", "", WORDS("name", "memory")}};
  const struct sheet root =
      open_sheet(diagnostics, file, WORDS("processes", "fifos", "objects", "version"));
  struct mapping *mapping = NEW(root.arena, struct mapping, .path = file->path);
  struct sheet item;
  for (int kind = 0; kind < SUBJECT_KIND_COUNT; kind++)
    for (struct strings names = {0};
         next_item(&root, lists[kind].list, &names, lists[kind].fields, &item);)
      APPEND(root.arena, &mapping->of[kind], read_assignment(&item, board, lists[kind].size_field));
  json_decref(root.object);
  return *root.has_failed ? NULL : mapping;
}
