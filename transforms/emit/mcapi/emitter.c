/* A network's placement as the tables that headers/weft/mcapi deploys it by. */
#include "transforms/emit/agents/agents.h"
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/mcapi/folder.h"
#include "transforms/network/deployment.h"
#include "transforms/outline/spelling.h"

static const char *endpoint_text(struct arena *arena, int process, struct placed_end end) {
  static const char *const types[] = {"LOCAL", "SHARED", "REMOTE"};
  return process < 0 ? "{WEFT_NO_NODE, 0, 0}"
                     : format(arena, "{%d, %d, MCAPI_ENDP_ATTR_%s_MEMORY}", process, end.port,
                              types[end.type]);
}

/* Each table ends with an empty row, since C has no empty arrays. */
static void print_tables(struct text *text, const struct network *network) {
  struct arena *arena = text->arena;
  const struct network_placement *placement = network->placement;
  const struct deployment deployment = plan_deployment(arena, network);
  text_line(text, "/* Name, kind, domain, node, core, stack size. */");
  text_line(text, "static const struct weft_node_plan nodes[] = {");
  EACH (process, network->processes) {
    const struct placed_process *placed = &placement->processes[process - network->processes.items];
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
    const bool is_sized = deployment.is_sized[channel - network->channels.items];
    text_line(text, "{%s, %s, %s, %ld, %ld, %ld, %s},", c_literal(arena, channel->name),
              endpoint_text(arena, channel->writer, fifo->sender),
              endpoint_text(arena, channel->reader, fifo->receiver), fifo->packet_size,
              is_sized ? fifo->capacity : 0, is_sized ? fifo->buffer_count : 0,
              bool_text(channel->capacity == CAPACITY_GROWS));
  }
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(text, "static const struct weft_network_plan plan = {");
  text_line(text, "%s, %zu, %zu, nodes, fifos, .pins_cores = %s", c_literal(arena, network->name),
            network->processes.count, network->channels.count, bool_text(deployment.pins_cores));
  text_line(text, "};");
  text_line(text, "return weft_deploy_network(&plan, file, line, obstacle);");
}

/* It has no placement if that is left to the command, which then runs no code. */
static const char *print_network_start(struct text *body, const struct network *network) {
  if (!network->placement)
    return print_start_on_pool(body, network);
  print_tables(body, network);
  const bool is_dol = !network->function && !network->line_width;
  return format(body->arena, "#include <weft/mcapi/deployment.h>\n%s",
                is_dol ? "#include <weft/dol_calls.h>\n" : "");
}

static const char *deployer_of(const struct network *network) {
  return network->placement ? "weft_deploy_network" : "NULL";
}

static void print_images(struct region_code *code, struct text *functions,
                         const struct region_plan *plan, const struct signature *signature) {
  print_agents(code, functions, plan, signature,
               &(struct agent_host){print_network_start, deployer_of});
}

const struct emitter mcapi_emitter = {
    .print_images = print_images,
    .print_task_call = print_call_of_pool,
    .print_network_start = print_network_start,
    .complete_folder = complete_mcapi_folder,
};
