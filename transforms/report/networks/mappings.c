/* A mapping as JSON, which analyzer/platform/board.c reads back. */
#include "transforms/report/networks/explorations.h"
#include "transforms/report/unicode.h"

static const char *name_or_none(const struct strings *names, int index) {
  return index == UNASSIGNED ? NULL : names->items[index];
}

json_t *mapping_as_json(struct arena *arena, const struct board *board,
                        const struct mapping *mapping) {
  static const char *const lists[SUBJECT_KIND_COUNT] = {"processes", "fifos", "objects"};
  json_t *root = json_pack("{si}", "version", 1);
  for (int kind = 0; mapping && kind < SUBJECT_KIND_COUNT; kind++) {
    json_t *list = json_array();
    EACH (each, mapping->of[kind])
      json_array_append_new(
          list, json_pack("{ss ss* so* ss* so*}", "name", as_unicode(arena, each->name), "domain",
                          name_or_none(&board->domain_names, each->domain), "core",
                          each->core == UNASSIGNED ? NULL : json_integer(each->core), "memory",
                          name_or_none(&board->memory_names, each->memory),
                          kind == SUBJECT_FIFO ? "capacity" : "stack_size",
                          each->size ? json_integer(each->size) : NULL));
    json_object_set_new(root, lists[kind], list);
  }
  return root;
}
