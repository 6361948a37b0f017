/* The agents of image regions, and where they are placed. */
#ifndef TRANSFORMS_REPORT_MAP_AGENTS_H
#define TRANSFORMS_REPORT_MAP_AGENTS_H

#include "analyzer/base/json.h"
#include "transforms/image/rewriting.h"
#include "transforms/translate.h"

struct region_plans regions_with_agents(struct arena *arena,
                                        const struct translations *translations);

/* "Runs as ...", for --explain. */
const char *agents_sentence(struct arena *arena, const struct region_plan *plan);

/* For weft map. Each subgraph has a placement. */
void print_agent_map(struct text *text, const struct region_plans *plans);
json_t *agent_map_as_json(struct arena *arena, const struct region_plans *plans);

/* export/sigmac.c */
void print_sigmac(struct text *text, const struct region_plans *plans);

#endif
