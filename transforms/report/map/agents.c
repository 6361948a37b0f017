#include "transforms/report/map/agents.h"

#include "transforms/agents/subgraph.h"
#include "transforms/report/json.h"
#include "transforms/report/networks/placements.h"
#include "transforms/report/networks/words.h"

enum family { ARITHMETIC, MORPHOLOGICAL, REDUCING, FAMILY_COUNT };

/* Subgraphs run one after another on the same cores, so the widest gives the cores and clusters. */
struct census {
  int operators[FAMILY_COUNT];
  int agents, cores, clusters;
};

struct region_plans regions_with_agents(struct arena *arena,
                                        const struct translations *translations) {
  struct region_plans plans = {0};
  EACH (translation, *translations)
    EACH (plan, *translation->regions)
      if ((*plan)->subgraphs.count)
        APPEND(arena, &plans, *plan);
  return plans;
}

const char *agents_sentence(struct arena *arena, const struct region_plan *plan) {
  int count = 0;
  bool guesses = false;
  EACH (subgraph, plan->subgraphs) {
    count += count_processes(*subgraph);
    guesses |= (*subgraph)->network->guesses_sizes;
  }
  return format(arena, "Runs as %s in %s, balanced for %s.%s", counted(arena, count, "agent"),
                counted(arena, (int)plan->subgraphs.count, "subgraph"),
                counted(arena, plan->wishes.agent_cores, "core"),
                guesses ? " Only a run knows the depth of some FIFOs." : "");
}

/* ---- Counting ---- */

static enum family family_of(const char *name) {
  switch (find_operator(name)->form) {
  case FORM_MORPHOLOGY:
  case FORM_MEDIAN:
  case FORM_CONVOLUTION:
  case FORM_CORRELATION:
    return MORPHOLOGICAL;
  case FORM_MEASURE:
  case FORM_LOCATE:
    return REDUCING;
  default:
    return ARITHMETIC;
  }
}

static int count_seats(const struct network *network, bool by_core) {
  const struct placed_process *all = network->placement->processes;
  int count = 0;
  for (const struct placed_process *placed = all; placed < all + network->processes.count;
       placed++) {
    const struct placed_process *first = all;
    while (first->domain != placed->domain || (by_core && first->core != placed->core))
      first++;
    count += first == placed;
  }
  return count;
}

static struct census take_census(const struct region_plan *plan) {
  struct census census = {0};
  EACH (vertex, plan->before)
    if (vertex->is_operation)
      census.operators[family_of(vertex->kind)]++;
  EACH (subgraph, plan->subgraphs) {
    const struct network *network = (*subgraph)->network;
    const int cores = count_seats(network, true), clusters = count_seats(network, false);
    census.agents += (int)network->processes.count;
    census.cores = cores > census.cores ? cores : census.cores;
    census.clusters = clusters > census.clusters ? clusters : census.clusters;
  }
  return census;
}

/* ---- Printing ---- */

static void print_table(struct text *text, const struct region_plans *plans) {
  text_print(text, "%-32s %27s\n%-32s %6s %6s %6s %6s %9s %6s %5s %8s\n", "", "operators", "region",
             "arith", "morpho", "reduce", "total", "subgraphs", "agents", "cores", "clusters");
  EACH (plan, *plans) {
    const struct census census = take_census(*plan);
    text_print(text, "%-32s %6d %6d %6d %6d %9zu %6d %5d %8d\n", (*plan)->name,
               census.operators[ARITHMETIC], census.operators[MORPHOLOGICAL],
               census.operators[REDUCING], (*plan)->before.operation_count,
               (*plan)->subgraphs.count, census.agents, census.cores, census.clusters);
  }
}

static void print_seats(struct text *text, const struct network *network) {
  const struct network_placement *placement = network->placement;
  double period = 0;
  EACH (process, network->processes)
    period = process->load > period ? process->load : period;
  text_print(text, "\n%s\n", network_heading(text->arena, network));
  EACH (process, network->processes) {
    const struct placed_process *placed = &placement->processes[process - network->processes.items];
    text_print(text, "  %-24s %s, core %-3d %3.0f%% busy\n", process->name,
               placement->wishes.board->domain_names.items[placed->domain], placed->core,
               100 * process->load / period);
  }
  print_placement(text, network);
}

void print_agent_map(struct text *text, const struct region_plans *plans) {
  const struct network *first = plans->items[0]->subgraphs.items[0]->network;
  text_print(text, "Agents on %s, for lines of %d pixels of 16 bits:\n",
             first->placement->wishes.board->name, first->line_width);
  print_table(text, plans);
  EACH (plan, *plans)
    EACH (subgraph, (*plan)->subgraphs)
      print_seats(text, (*subgraph)->network);
}

static json_t *region_as_json(struct arena *arena, const struct region_plan *plan) {
  const struct census census = take_census(plan);
  json_t *subgraphs = json_array();
  EACH (subgraph, plan->subgraphs) {
    json_t *placement = placement_as_json(arena, (*subgraph)->network);
    json_object_set_new(placement, "name",
                        json_string(as_unicode(arena, (*subgraph)->network->name)));
    json_array_append_new(subgraphs, placement);
  }
  json_t *region = json_pack(
      "{ss s{si si si} si si si si so}", "region", as_unicode(arena, plan->name), "operators",
      "arithmetic", census.operators[ARITHMETIC], "morphological", census.operators[MORPHOLOGICAL],
      "reducing", census.operators[REDUCING], "agents", census.agents, "cores", census.cores,
      "clusters", census.clusters, "width", plan->wishes.line_width, "subgraphs", subgraphs);
  return with_place(arena, region, plan->region->run.statements[0]->place);
}

json_t *agent_map_as_json(struct arena *arena, const struct region_plans *plans) {
  json_t *regions = json_array();
  EACH (plan, *plans)
    json_array_append_new(regions, region_as_json(arena, *plan));
  return regions;
}
