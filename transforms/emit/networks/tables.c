/* A placement as tables, inside the function that begins its network. */
#include "transforms/emit/networks/networks.h"
#include "transforms/network/placement.h"
#include "transforms/network/profiling.h"

static const char *endpoint_text(struct arena *arena, int process, struct placed_end end) {
  static const char *const types[] = {"LOCAL", "SHARED", "REMOTE"};
  return process < 0 ? "{WEFT_NO_NODE, 0, 0}"
                     : format(arena, "{%d, %d, MCAPI_ENDP_ATTR_%s_MEMORY}", process, end.port,
                              types[end.type]);
}

/* Each table ends with an empty row, since C has no empty arrays. */
static void print_mcapi_tables(struct text *text, const struct network *network) {
  struct arena *arena = text->arena;
  const struct network_placement *placement = network->placement;
  bool pins_cores = placement->wishes.board->is_this_machine;
  text_line(text, "/* Name, kind, domain, node, core, stack size. */");
  text_line(text, "static const struct weft_node_plan nodes[] = {");
  EACH (process, network->processes) {
    const struct placed_process *placed = &placement->processes[process - network->processes.items];
    pins_cores &= placed->wish.core != UNASSIGNED;
    text_line(text, "{%s, %s, %d, %d, %d, %ld},", c_literal(arena, process->name),
              c_literal(arena, process->kind->name), placed->domain, placed->node, placed->core,
              placed->stack_size);
  }
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(text,
            "/* Name; each end's process, port, memory; packet size, capacity, buffers, grows. */");
  text_line(text, "static const struct weft_fifo_plan fifos[] = {");
  EACH (channel, network->channels) {
    const struct placed_fifo *fifo = &placement->fifos[channel - network->channels.items];
    const bool is_sized = !network->line_width || fifo->wish.size;
    text_line(text, "{%s, %s, %s, %ld, %ld, %ld, %s},", c_literal(arena, channel->name),
              endpoint_text(arena, channel->writer, fifo->sender),
              endpoint_text(arena, channel->reader, fifo->receiver), fifo->packet_size,
              is_sized ? fifo->capacity : 0, is_sized ? fifo->buffer_count : 0,
              channel->capacity == CAPACITY_GROWS ? "true" : "false");
  }
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(text, "static const struct weft_network_plan plan = {");
  text_line(text, "%s, %zu, %zu, nodes, fifos, .pins_cores = %s", c_literal(arena, network->name),
            network->processes.count, network->channels.count, pins_cores ? "true" : "false");
  text_line(text, "};");
  text_line(text, "return weft_deploy_network(&plan, file, line, obstacle);");
}

/* libweft counts cores through all domains, and itself spreads what the mapping leaves free. */
static int core_number(const struct board *board, const struct placed_process *placed) {
  int number = placed->core;
  for (int domain = 0; domain < placed->domain; domain++)
    number += board->domains.items[domain].cores;
  return placed->wish.domain == UNASSIGNED ? -1 : number;
}

static void print_mapping(struct text *text, const struct network *network) {
  const struct network_placement *placement = network->placement;
  text_line(text, "static const struct weft_placed_process processes[] = {");
  for (size_t number = 0; number < network->processes.count; number++)
    text_line(text, "{%d, %ld},",
              core_number(placement->wishes.board, &placement->processes[number]),
              placement->processes[number].wish.size);
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(text, "static const unsigned long capacities[] = {");
  for (size_t number = 0; number < network->channels.count; number++)
    text_line(text, "%ld,", placement->fifos[number].wish.size);
  text_line(text, "0");
  text_line(text, "};");
}

/* Whether libweft may take a process for the user of an end that is not its own. */
static bool has_vague_ports(const struct network *network) {
  EACH (process, network->processes) {
    if (process->kind->stray_ends)
      return true;
    EACH (set, process->kind->port_sets)
      if (!set->is_direct)
        return true;
  }
  return false;
}

/* Returns the argument for weft_begin_network(). */
static const char *print_deployment(struct text *text, const struct network *network) {
  const bool is_mapped = network->placement && network->placement->wishes.mapping;
  const bool tells_holders = !network->shape.subject && has_vague_ports(network);
  if (tells_holders || (network->is_for_mpi && !network->shape.subject))
    print_holders(text, network);
  if (is_mapped)
    print_mapping(text, network);
  else if (!tells_holders)
    return "NULL";
  text_line(text, "static const struct weft_deployment deployment = {%zu, %zu, %s, %s};",
            network->processes.count, network->channels.count,
            is_mapped ? "processes, capacities" : "NULL, NULL", tells_holders ? "holders" : "NULL");
  return "&deployment";
}

/* Returns the argument for weft_profile_network(). */
static const char *print_instruments(struct text *text, const struct network *network) {
  struct arena *arena = text->arena;
  text_line(text, "static const struct weft_estimate estimates[] = {");
  EACH (estimate, *network->estimates)
    text_line(text, "{%d, %s, %s, %.6g},", estimate->weft_process,
              estimate->weft_from ? c_literal(arena, estimate->weft_from) : "NULL",
              estimate->weft_to ? c_literal(arena, estimate->weft_to) : "NULL",
              estimate->weft_work);
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(
      text,
      "static const struct weft_instruments instruments = {%s, \"%s\", %.6g, %zu, estimates};",
      c_literal(arena, network->name), network->key, network->estimates->expected_calls,
      network->estimates->count);
  return "&instruments";
}

const char *print_network_start(struct text *body, const struct network *network) {
  const struct network_placement *placement = network->placement;
  if (placement && placement->wishes.is_for_mcapi) {
    print_mcapi_tables(body, network);
    const bool is_dol = !network->function && !network->line_width;
    return format(body->arena, "#include <weft/mcapi/deployment.h>\n%s",
                  is_dol ? "#include <weft/dol_calls.h>\n" : "");
  }
  const char *deployment = print_deployment(body, network);
  text_line(body, "static struct weft_region region = {%s, NULL};",
            c_literal(body->arena, network->name));
  const char *begin =
      format(body->arena, "weft_begin_network(&region, file, line, obstacle, %s)", deployment);
  if (network->is_for_mpi)
    begin =
        format(body->arena, "weft_spread_network(%s, %s)", begin, print_rank_plan(body, network));
  if (network->estimates)
    begin = format(body->arena, "weft_profile_network(%s, %s)", begin,
                   print_instruments(body, network));
  text_line(body, "return %s;", begin);
  return format(body->arena, "#include <weft/processes.h>\n%s%s#include <weft/region.h>\n",
                network->estimates ? "#include <weft/profile.h>\n" : "",
                network->is_for_mpi ? "#include <weft/ranks.h>\n" : "");
}
