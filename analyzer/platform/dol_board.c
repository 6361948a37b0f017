/* DOL's architectures and mappings. Each processor is a domain of one core. */
#include "analyzer/base/map.h"
#include "analyzer/network/dol/flatten.h"
#include "analyzer/platform/board.h"

#include <stdlib.h>

static bool has_value(const struct element *element, const char *attribute, const char *value) {
  const struct passage *found = find_attribute(element, attribute);
  return found && equal(found->text, value);
}

static const char *name_of_child(struct diagnostics *diagnostics, const struct element *element,
                                 const char *tag) {
  const struct element *child = find_child(element, tag);
  if (!child || !child->name)
    diagnose(diagnostics, SEVERITY_ERROR, element->place, "this needs a <%s name=\"...\"/>", tag);
  return child ? child->name : NULL;
}

/* DOL gives it no unit, so what is not a plain number sets no limit. */
static int64_t size_of_memory(struct diagnostics *diagnostics, const struct element *memory) {
  EACH (child, memory->children) {
    const struct passage *value = find_attribute(*child, "value");
    if (!value || !has_value(*child, "name", "size"))
      continue;
    char *end;
    const int64_t size = strtoll(value->text, &end, starts_with(value->text, "0x") ? 16 : 10);
    if (!*end && size > 0)
      return size;
    diagnose(diagnostics, SEVERITY_WARNING, value->place,
             "this size is not a number of bytes, so it is not checked");
  }
  return 0;
}

struct board *read_dol_board(struct diagnostics *diagnostics, const struct file *file) {
  struct arena *arena = diagnostics->arena;
  const struct element *root = flatten_dol(diagnostics, file, "architecture");
  if (!root)
    return NULL;
  struct board *board =
      NEW(arena, struct board, .name = file->path, .paths = NEW(arena, struct map, 0));
  EACH (each, root->children) {
    const struct element *element = *each;
    if (element->name && equal(element->tag, "processor")) {
      APPEND(arena, &board->domain_names, element->name);
      APPEND(arena, &board->domains, (struct domain){.cores = 1});
    } else if (element->name && equal(element->tag, "memory")) {
      APPEND(arena, &board->memory_names, element->name);
      APPEND(arena, &board->memories,
             (struct memory){has_value(element, "type", "DXM") ? REMOTE_LEVEL : 2,
                             size_of_memory(diagnostics, element), UNASSIGNED});
    } else if (element->name && equal(element->tag, "writepath")) {
      *map_name_slot(arena, board->paths, element->name) =
          (void *)name_of_child(diagnostics, element, "chbuf");
    }
  }
  if (!board->memories.count) {
    APPEND(arena, &board->memory_names, "RAM");
    APPEND(arena, &board->memories, (struct memory){2, 0, UNASSIGNED});
  }
  if (!board->domains.count || board->domains.count > DOMAIN_LIMIT)
    diagnose(diagnostics, SEVERITY_ERROR, root->place, "an architecture needs 1 to %d processors",
             DOMAIN_LIMIT);
  return has_errors(diagnostics) ? NULL : board;
}

static void read_binding(struct diagnostics *diagnostics, const struct element *binding,
                         const struct board *board, struct mapping *mapping) {
  const bool is_fifo = find_child(binding, "sw_channel");
  const char *tag = is_fifo ? "writepath" : "processor";
  const char *name = name_of_child(diagnostics, binding, is_fifo ? "sw_channel" : "process");
  const char *target = name_of_child(diagnostics, binding, tag);
  if (!name || !target)
    return;
  const char *memory = is_fifo && board->paths ? map_find_name(board->paths, target) : NULL;
  const struct strings *names = is_fifo ? &board->memory_names : &board->domain_names;
  const int index = index_of_name(names, memory ? memory : target);
  if (index == UNASSIGNED)
    diagnose(diagnostics, SEVERITY_ERROR, find_child(binding, tag)->place, "in platform %s, %s%s",
             board->name,
             describe_unknown(diagnostics->arena, memory ? "memory" : tag, memory ? memory : target,
                              names),
             board->paths ? "" : " (give DOL's architecture with --platform)");
  APPEND(diagnostics->arena, &mapping->of[is_fifo ? SUBJECT_FIFO : SUBJECT_PROCESS],
         (struct assignment){name, is_fifo ? UNASSIGNED : index, UNASSIGNED,
                             is_fifo ? index : UNASSIGNED, 0});
}

struct mapping *read_dol_mapping(struct diagnostics *diagnostics, const struct file *file,
                                 const struct board *board) {
  const struct element *root = flatten_dol(diagnostics, file, "mapping");
  if (!root)
    return NULL;
  struct mapping *mapping = NEW(diagnostics->arena, struct mapping, .path = file->path);
  EACH (element, root->children)
    if (equal((*element)->tag, "binding") && !has_errors(diagnostics))
      read_binding(diagnostics, *element, board, mapping);
  return has_errors(diagnostics) ? NULL : mapping;
}
