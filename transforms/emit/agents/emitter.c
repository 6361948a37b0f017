/* A pass over the pixels, as the calls that describe its subgraphs to the runtime. */
#include "transforms/agents/subgraph.h"
#include "transforms/emit/agents/agents.h"
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/images/rows.h"

struct agent_dialect {
  struct dialect dialect; /* first, so that it leads here */
  const struct agent_host *host;
};

static const char *entry_name(struct arena *arena, const struct subgraph *subgraph) {
  return format(arena, "%s_begin", subgraph->network->name);
}

static void print_subgraph(struct printer *printer, const struct stage *stage) {
  const struct subgraph *subgraph = stage->subgraph;
  const struct agent_host *host = ((const struct agent_dialect *)printer->dialect)->host;
  text_line(&printer->text, "subgraph = weft_subgraph(run, %s, %s, %s, %zu, %zu);",
            size_name(printer, stage->members.items[0]), entry_name(printer->arena, subgraph),
            host->deployer_of(subgraph->network), subgraph->agents.count, subgraph->streams.count);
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

static void print_entry(struct text *functions, const struct subgraph *subgraph,
                        const struct agent_host *host) {
  struct text body = {.arena = functions->arena, .depth = 1};
  text_line(functions, "%s", host->print_network_start(&body, subgraph->network));
  text_print(functions,
             "static struct weft_network *%s(const char *file, int line, const char *obstacle) {\n"
             "%s}\n\n",
             entry_name(functions->arena, subgraph), text_string(&body));
}

void print_agents(struct region_code *code, struct text *functions, const struct region_plan *plan,
                  const struct signature *signature, const struct agent_host *host) {
  if (!plan->subgraphs.count) {
    print_images_for_cores(code, functions, plan, signature);
    return;
  }
  text_line(functions, "#include <weft/agents.h>");
  EACH (subgraph, plan->subgraphs)
    print_entry(functions, *subgraph, host);
  const struct agent_dialect own = {DIALECT, host};
  code->kernels = print_rows(functions, plan, &own.dialect, signature, "body");
}

/* ---- On the pool ---- */

static const char *no_deployer(const struct network *network) {
  (void)network;
  return "NULL";
}

static void print_images(struct region_code *code, struct text *functions,
                         const struct region_plan *plan, const struct signature *signature) {
  print_agents(code, functions, plan, signature,
               &(struct agent_host){print_start_on_pool, no_deployer});
}

const struct emitter agents_emitter = {
    .print_images = print_images,
    .print_task_call = print_call_of_pool,
    .print_network_start = print_start_on_pool,
};
