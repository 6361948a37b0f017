#include "transforms/report/networks/placements.h"

#include "transforms/report/json.h"

void print_placement(struct text *text, const struct network *network) {
  const struct network_placement *placement = network->placement;
  const struct board *board = placement->wishes.board;
  EACH (warning, placement->warnings)
    text_print(text, "  warning: %s\n", *warning);
  EACH (misfit, placement->misfits)
    text_print(text, "  does not fit %s: %s\n", board->name, *misfit);
  for (size_t number = 0; number < board->memories.count; number++)
    if (board->memories.items[number].size && placement->memory_used[number])
      text_print(text, "  memory %s: %ld of %ld bytes\n", board->memory_names.items[number],
                 placement->memory_used[number], board->memories.items[number].size);
}

json_t *placement_as_json(struct arena *arena, const struct network *network) {
  const struct network_placement *placement = network->placement;
  const struct board *board = placement->wishes.board;
  json_t *memories = json_array(), *processes = json_array();
  for (size_t number = 0; number < board->memories.count; number++) {
    const int64_t size = board->memories.items[number].size;
    json_array_append_new(memories,
                          json_pack("{ss sI so}", "name", board->memory_names.items[number], "used",
                                    (json_int_t)placement->memory_used[number], "size",
                                    size ? json_integer(size) : json_null()));
  }
  EACH (process, network->processes) {
    const struct placed_process *placed = &placement->processes[process - network->processes.items];
    json_array_append_new(
        processes, json_pack("{ss ss si}", "name", as_unicode(arena, process->name), "domain",
                             board->domain_names.items[placed->domain], "core", placed->core));
  }
  return json_pack("{ss sb so so so so}", "platform", as_unicode(arena, board->name), "fits",
                   !placement->misfits.count, "misfits", texts_as_json(arena, placement->misfits),
                   "warnings", texts_as_json(arena, placement->warnings), "memories", memories,
                   "processes", processes);
}
