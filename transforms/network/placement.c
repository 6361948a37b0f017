#include "transforms/network/placement.h"

enum { BUFFER_LIMIT = 1 << 20 };

static struct assignment wish_for(const struct mapping *mapping, enum subject_kind kind,
                                  const char *name) {
  if (mapping)
    EACH (assignment, mapping->of[kind])
      if (equal(assignment->name, name))
        return *assignment;
  return (struct assignment){name, UNASSIGNED, UNASSIGNED, UNASSIGNED, .size = 0};
}

int *wished_object_memories(struct arena *arena, const struct network *network,
                            const struct mapping *mapping) {
  int *memories = NEW_ARRAY(arena, int, network->objects.count);
  EACH (object, network->objects)
    memories[object - network->objects.items] =
        wish_for(mapping, SUBJECT_OBJECT, object->name).memory;
  return memories;
}

static struct network_placement *apply_mapping(struct arena *arena, struct network *network,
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

/* Nodes count from 0 in each domain, and ports in each node. */
static void number_endpoints(struct arena *arena, const struct network *network,
                             struct network_placement *placement) {
  int *nodes = NEW_ARRAY(arena, int, placement->wishes.board->domains.count);
  int *ports = NEW_ARRAY(arena, int, network->processes.count);
  for (size_t number = 0; number < network->processes.count; number++)
    placement->processes[number].node = nodes[placement->processes[number].domain]++;
  EACH (channel, network->channels) {
    struct placed_fifo *fifo = &placement->fifos[channel - network->channels.items];
    fifo->sender.port = channel->writer < 0 ? 0 : ports[channel->writer]++;
    fifo->receiver.port = channel->reader < 0 ? 0 : ports[channel->reader]++;
  }
}

static void check_for_mcapi(struct diagnostics *diagnostics, const struct network *network) {
  EACH (channel, network->channels)
    if (channel->reader == THE_BLOCK)
      diagnose(diagnostics, SEVERITY_ERROR, channel->place,
               "the block reads '%s', but is no MCAPI node; read it in a process", channel->name);
    else if (network->placement->fifos[channel - network->channels.items].buffer_count >
             BUFFER_LIMIT)
      diagnose(diagnostics, SEVERITY_ERROR, channel->place,
               "'%s' needs more than %d MCAPI buffers; lower its capacity, or write larger items",
               channel->name, BUFFER_LIMIT);
  EACH (misfit, network->placement->misfits)
    diagnose(diagnostics, SEVERITY_WARNING, network->place, "%s", *misfit);
}

void place_network(struct diagnostics *diagnostics, struct network *network,
                   struct placement_wishes wishes) {
  struct arena *arena = diagnostics->arena;
  if (network->shape.subject && (wishes.is_for_mcapi || wishes.mapping))
    diagnose(diagnostics, SEVERITY_ERROR, network->shape.place,
             "%s needs to know the network's processes and channels, but %s",
             wishes.is_for_mcapi ? "--to mcapi" : "a mapping",
             describe_obscurity(arena, network->shape));
  if (network->shape.subject || wishes.is_put_off)
    return;
  struct network_placement *placement = apply_mapping(arena, network, wishes);
  size_packets(arena, network, placement);
  if (!line_up_agents(arena, network, placement))
    partition_network(arena, network, placement, NULL);
  fill_memories(diagnostics, network, placement);
  number_endpoints(arena, network, placement);
  network->placement = placement;
  if (wishes.is_for_mcapi)
    check_for_mcapi(diagnostics, network);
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
