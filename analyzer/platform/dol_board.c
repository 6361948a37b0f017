/* DOL's architectures and mappings. Each processor is a domain of one core. */
#include "analyzer/base/map.h"
#include "analyzer/network/dol/flatten.h"
#include "analyzer/platform/board.h"
#include "analyzer/platform/platform.h"

#include <stdlib.h>

static bool has_value(const struct element *element, const char *attribute, const char *value) {
  const struct xml_text *found = find_attribute(element, attribute);
  return found && equal(found->text, value);
}

static const struct element *named_child(struct diagnostics *diagnostics,
                                         const struct element *element, const char *tag) {
  const struct element *child = find_child(element, tag);
  if (child && child->name)
    return child;
  diagnose(diagnostics, SEVERITY_ERROR, element->place, "this needs a <%s name=\"...\"/>", tag);
  return NULL;
}

/* DOL gives it no unit, so what is not a plain number sets no limit. */
static int64_t size_of_memory(struct diagnostics *diagnostics, const struct element *memory) {
  EACH (child, memory->children) {
    const struct xml_text *value = find_attribute(*child, "value");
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

static void add_resource(struct diagnostics *diagnostics, struct board *board,
                         const struct element *element) {
  struct arena *arena = diagnostics->arena;
  if (equal(element->tag, "processor")) {
    APPEND(arena, &board->domain_names, element->name);
    APPEND(arena, &board->domains, (struct domain){.cores = 1});
  } else if (equal(element->tag, "memory")) {
    APPEND(arena, &board->memory_names, element->name);
    APPEND(arena, &board->memories,
           (struct memory_bank){has_value(element, "type", "DXM") ? REMOTE_LEVEL : 2,
                                size_of_memory(diagnostics, element), .domain = UNASSIGNED});
  } else if (equal(element->tag, "writepath")) {
    const struct element *buffer = named_child(diagnostics, element, "chbuf");
    APPEND(arena, &board->path_names, element->name);
    *map_name_slot(arena, board->paths, element->name) = buffer ? (void *)buffer->name : NULL;
  }
}

struct board *read_dol_board(struct diagnostics *diagnostics, const struct file *file) {
  struct arena *arena = diagnostics->arena;
  const struct element *root = flatten_dol(diagnostics, file, "architecture");
  if (!root)
    return NULL;
  struct board *board =
      NEW(arena, struct board, .name = file->path, .paths = NEW(arena, struct map, 0));
  EACH (element, root->children)
    if ((*element)->name)
      add_resource(diagnostics, board, *element);
  if (!board->memories.count) {
    APPEND(arena, &board->memory_names, "RAM");
    APPEND(arena, &board->memories, (struct memory_bank){2, .domain = UNASSIGNED});
  }
  if (!board->domains.count || board->domains.count > DOMAIN_LIMIT)
    diagnose(diagnostics, SEVERITY_ERROR, root->place, "an architecture needs 1 to %d processors",
             DOMAIN_LIMIT);
  return has_errors(diagnostics) ? NULL : board;
}

struct binder {
  struct diagnostics *diagnostics;
  const struct board *board;
  struct mapping *mapping;
  struct strings processors; /* those that stand for this machine's cores */
};

/* Without an architecture, the mapping still says which processes share a processor. */
static int core_for(struct binder *binder, const struct element *processor) {
  if (!binder->processors.count)
    diagnose(binder->diagnostics, SEVERITY_WARNING, processor->place,
             "there is no architecture, so '%s' and the other processors become cores of this "
             "machine, and channel bindings are ignored; give one with --platform",
             processor->name);
  add_string(binder->diagnostics->arena, &binder->processors, processor->name);
  return index_of_name(&binder->processors, processor->name) % PROCESSOR_LIMIT;
}

static int find_resource(const struct binder *binder, const struct element *reference,
                         const char *noun, const char *name, const struct strings *names) {
  const int index = index_of_name(names, name);
  if (index == UNASSIGNED)
    diagnose(binder->diagnostics, SEVERITY_ERROR, reference->place, "in platform %s, %s (%s)",
             binder->board->name, describe_unknown(binder->diagnostics->arena, noun, name, names),
             binder->board->paths ? "without --platform, the mapping runs on this machine's cores"
                                  : "give DOL's architecture with --platform");
  return index;
}

static void bind_process(struct binder *binder, const struct element *processor,
                         struct assignment *assignment) {
  const struct board *board = binder->board;
  if (board->is_this_machine && !has_string(&board->domain_names, processor->name)) {
    assignment->domain = 0;
    assignment->core = core_for(binder, processor);
  } else {
    assignment->domain =
        find_resource(binder, processor, "processor", processor->name, &board->domain_names);
  }
}

/* On a platform that has no paths, a path may name a memory. */
static void bind_channel(const struct binder *binder, const struct element *path,
                         struct assignment *assignment) {
  const struct board *board = binder->board;
  const char *memory = board->paths ? map_find_name(board->paths, path->name) : path->name;
  if (!memory)
    find_resource(binder, path, "writepath", path->name, &board->path_names);
  else if (!board->is_this_machine || has_string(&board->memory_names, memory))
    assignment->memory = find_resource(binder, path, "memory", memory, &board->memory_names);
}

static void read_binding(struct binder *binder, const struct element *binding) {
  const bool is_fifo = find_child(binding, "sw_channel");
  const struct element *subject =
      named_child(binder->diagnostics, binding, is_fifo ? "sw_channel" : "process");
  const struct element *target =
      named_child(binder->diagnostics, binding, is_fifo ? "writepath" : "processor");
  if (!subject || !target)
    return;
  struct assignment assignment = open_assignment(subject->name);
  assignment.place = subject->place;
  if (is_fifo)
    bind_channel(binder, target, &assignment);
  else
    bind_process(binder, target, &assignment);
  APPEND(binder->diagnostics->arena, &binder->mapping->of[is_fifo ? SUBJECT_FIFO : SUBJECT_PROCESS],
         assignment);
}

struct mapping *read_dol_mapping(struct diagnostics *diagnostics, const struct file *file,
                                 const struct board *board) {
  const struct element *root = flatten_dol(diagnostics, file, "mapping");
  if (!root)
    return NULL;
  struct binder binder = {diagnostics, board,
                          .mapping = NEW(diagnostics->arena, struct mapping, .path = file->path)};
  EACH (element, root->children)
    if (equal((*element)->tag, "binding") && !has_errors(diagnostics))
      read_binding(&binder, *element);
  return has_errors(diagnostics) ? NULL : binder.mapping;
}
