/* What the user's mapping says of a network. */
#include "transforms/network/placement/passes.h"

static struct assignment wish_for(const struct mapping *mapping, enum subject_kind kind,
                                  const char *name) {
  if (mapping)
    EACH (assignment, mapping->of[kind])
      if (equal(assignment->name, name))
        return *assignment;
  return open_assignment(name);
}

int *wished_object_memories(struct arena *arena, const struct network *network,
                            const struct mapping *mapping) {
  int *memories = NEW_ARRAY(arena, int, network->objects.count);
  EACH (object, network->objects)
    memories[object - network->objects.items] =
        wish_for(mapping, SUBJECT_OBJECT, object->name).memory;
  return memories;
}

struct network_placement *apply_mapping(struct arena *arena, struct network *network,
                                        struct placement_wishes wishes) {
  struct network_placement *placement =
      NEW(arena, struct network_placement, .wishes = wishes,
          .processes = NEW_ARRAY(arena, struct placed_process, network->processes.count),
          .fifos = NEW_ARRAY(arena, struct placed_fifo, network->channels.count),
          .object_memories = wished_object_memories(arena, network, wishes.mapping),
          .memory_used = NEW_ARRAY(arena, int64_t, wishes.board->memories.count));
  EACH (process, network->processes)
    placement->processes[process - network->processes.items].wish =
        wish_for(wishes.mapping, SUBJECT_PROCESS, process->name);
  EACH (channel, network->channels) {
    const struct assignment wish = wish_for(wishes.mapping, SUBJECT_FIFO, channel->name);
    placement->fifos[channel - network->channels.items].wish = wish;
    channel->capacity = wish.size ? wish.size : channel->capacity;
  }
  return placement;
}

void check_mapped_names(struct diagnostics *diagnostics, const struct mapping *mapping,
                        const struct networks *networks) {
  static const char *const nouns[SUBJECT_KIND_COUNT] = {"process", "FIFO", "shared object"};
  struct arena *arena = diagnostics->arena;
  struct strings names[SUBJECT_KIND_COUNT] = {0};
  EACH (network, *networks) {
    if ((*network)->shape.subject) /* its names are not known, and placing it says so */
      return;
    EACH (process, (*network)->processes)
      APPEND(arena, &names[SUBJECT_PROCESS], process->name);
    EACH (channel, (*network)->channels)
      APPEND(arena, &names[SUBJECT_FIFO], channel->name);
    EACH (object, (*network)->objects)
      APPEND(arena, &names[SUBJECT_OBJECT], object->name);
  }
  for (int kind = 0; mapping && kind < SUBJECT_KIND_COUNT; kind++)
    EACH (assignment, mapping->of[kind])
      if (!has_string(&names[kind], assignment->name) && !has_errors(diagnostics))
        diagnose(diagnostics, SEVERITY_ERROR, assignment->place, "%s%s",
                 assignment->place.file ? "" : format(arena, "%s: ", mapping->path),
                 describe_unknown(arena, nouns[kind], assignment->name, &names[kind]));
}
