/* The image DAGs, task graphs and process networks, for people and for other tools. */
#ifndef TRANSFORMS_REPORT_GRAPH_GRAPH_H
#define TRANSFORMS_REPORT_GRAPH_GRAPH_H

#include "transforms/translate.h"

#include <jansson.h>

enum graph_format {
  GRAPH_TEXT,
  GRAPH_JSON,
  GRAPH_DOT,
  GRAPH_SVG,
  GRAPH_BIP,
  GRAPH_PROMELA,
  GRAPH_SIGMAC
};

/* Which of a region's graphs to show. */
enum graph_moment { GRAPH_BEFORE = 1, GRAPH_AFTER = 2, GRAPH_BOTH = GRAPH_BEFORE | GRAPH_AFTER };

struct region_plan;
json_t *image_graphs_as_json(struct arena *arena, const struct region_plan *plan,
                             enum graph_moment moments);

/* For the formats up to SVG. False if Graphviz could not draw it. */
bool print_graphs(FILE *stream, const struct translations *translations, enum graph_format format,
                  enum graph_moment moments);

#endif
