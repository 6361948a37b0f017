/* A pass over the pixels, as the calls that describe its subgraphs to the runtime. */
#include "transforms/emit/agents/agents.h"
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/networks/networks.h"
#include "transforms/network/placement.h"

static const char *entry_name(struct arena *arena, const struct subgraph *subgraph) {
  return format(arena, "%s_begin", subgraph->network->name);
}

static void print_subgraph(struct printer *printer, const struct stage *stage) {
  const struct subgraph *subgraph = stage->subgraph;
  const struct network_placement *placement = subgraph->network->placement;
  text_line(&printer->text, "subgraph = weft_subgraph(run, %s, %s, %s, %zu, %zu);",
            size_name(printer, stage->members.items[0]), entry_name(printer->arena, subgraph),
            placement && placement->wishes.is_for_mcapi ? "weft_deploy_network" : "NULL",
            subgraph->agents.count, subgraph->streams.count);
  EACH (agent, subgraph->agents) {
    text_line(&printer->text, "stage = weft_agent(subgraph, \"%s\", %d);", agent->name,
              agent->parts);
    print_stage_steps(printer, &agent->stage);
  }
}

static void print_pass(struct printer *printer, const struct item *pass) {
  EACH (stage, pass->stages) {
    declare_measures(printer, stage);
    print_subgraph(printer, stage);
  }
  print_frame_stores(printer, pass);
  print_attempt(printer, "weft_execute_agents(run)");
}

static const struct dialect DIALECT = {
    .prefix = "weft_",
    .owner = "run",
    .parameters = "struct weft_run *run",
    .stage_locals = "struct weft_subgraph *subgraph;\n  struct weft_stage *stage;",
    .print_pass = print_pass};

static void print_entry(struct text *functions, const struct subgraph *subgraph) {
  struct text body = {.arena = functions->arena, .depth = 1};
  text_line(functions, "%s", print_network_start(&body, subgraph->network));
  text_print(functions,
             "static struct weft_network *%s(const char *file, int line, const char *obstacle) {\n"
             "%s}\n\n",
             entry_name(functions->arena, subgraph), text_string(&body));
}

const char *print_for_agents(struct text *functions, const struct region_plan *plan,
                             const struct signature *signature) {
  text_line(functions, "#include <weft/agents.h>");
  EACH (subgraph, plan->subgraphs)
    print_entry(functions, *subgraph);
  return print_rows(functions, plan, &DIALECT, signature, "body");
}
