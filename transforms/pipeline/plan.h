/* What a pipeline's code is made of: copies of the user's text, in which names lead to the present
 * iteration's versions, and a network to run them. */
#ifndef TRANSFORMS_PIPELINE_PLAN_H
#define TRANSFORMS_PIPELINE_PLAN_H

#include "analyzer/eval/run.h"
#include "analyzer/network/network.h"
#include "analyzer/pipeline/pipeline.h"

/* How copied text gets at a variable. */
struct stage_binding {
  const struct variable *variable;
  int object; /* its number; or negative if the text only asks for its type */
  enum {
    BOUND_BY_COPY,     /* a local of the same name: no pointer leads to the variable */
    BOUND_BY_MACRO,    /* of the same name */
    BOUND_BY_SPELLING, /* each use is replaced, since the name also means something else */
  } means;
  bool is_loaded, is_stored; /* of a copy */
  bool is_status;            /* the copy starts at 0, and its bits are added to the variable */
  const struct statement *declaration; /* if the text itself has it */
  struct {
    LIST(size_t);
  } uses; /* offsets */
};

struct stage_bindings {
  LIST(struct stage_binding);
};

/* A passage or a helper, and the calls in it that wait for the earlier iterations. */
struct ordered_call {
  const void *owner;
  const char *name;
};

/* A helper that is compiled again, since it names a version or has a call that must wait. */
struct helper_copy {
  const struct function *function;
  struct stage_bindings bindings;
};

/* Bytes of an object that the runtime carries to the next version, or hands back at the end. */
struct part_row {
  const struct resource *resource;
  struct hull bytes;
  int carrier; /* or NO_STAGE */
  bool holds_pointers;
  unsigned long endings; /* after which the program is to have them */
};

/* A part is fresh only if none of these invariants is negative. */
struct freshness_test {
  const struct resource *resource;
  struct formulas conditions;
  int row;
  int carrier; /* of that row otherwise; with NO_STAGE, the loop falls back */
};

struct pipeline_link {
  enum weft_link_kind kind;
  int writer, reader;
};

struct pipeline_plan {
  struct pipeline *pipeline;
  const struct program *program;
  const char *name;
  struct objection objection;
  size_t home;                          /* the offset at which the copies are compiled */
  struct statements types;              /* local declarations that every stage repeats */
  struct variables arguments;           /* the guard passes their addresses */
  struct stage_bindings start, *stages; /* of the loop's first clause, and by stage */
  struct {
    LIST(struct helper_copy);
  } helpers;
  struct {
    LIST(struct ordered_call);
  } ordered;
  struct statements
      exits; /* the jumps that lead elsewhere than the loop's end; one for each place */
  struct {
    LIST(struct part_row);
  } part_rows;
  struct {
    LIST(struct freshness_test);
  } freshness_tests;
  struct formulas requirements; /* the loop falls back if one of these is negative */
  bool is_serial;               /* no two stages can overlap */
  int slot_count;
  struct {
    LIST(struct pipeline_link);
  } links; /* as the network's channels */
  struct network *network;
  struct units relied_on;
};

struct pipeline_plans {
  LIST(struct pipeline_plan *);
};

void object_to_quoting(struct pipeline_plan *plan, struct place place, const char *name);
bool has_pipeline(const struct function *function);
/* One for each marked loop of a unit; those that stay as they are have an objection. */
struct pipeline_plans plan_pipelines(struct arena *arena, const struct program *program,
                                     const struct unit *unit);

/* Its steps, in order: helpers.c, bindings.c, parts.c and network.c. The first two may leave an
 * objection. */
void plan_helpers(struct pipeline_plan *plan);
void plan_bindings(struct pipeline_plan *plan);
void plan_parts(struct pipeline_plan *plan);
void plan_network(struct pipeline_plan *plan);
/* regions.c. The other regions are chosen after the pipelines, so each is asked about then. */
bool keeps_guard(const struct pipeline_plan *plan, struct run run);
/* Negative unless they are certain. */
double trips_of_pipeline(struct arena *arena, const struct pipeline_plan *plan);
/* A twin of its network, with the work in its scripts. */
struct network *model_iterations(const struct pipeline_plan *plan, long iterations);

PRINTF_LIKE(3)
void object_to_plan(struct pipeline_plan *plan, struct place place, const char *pattern, ...);
const struct helper_copy *copy_of_helper(const struct pipeline_plan *plan, const char *name);
struct span span_of_function(const struct function *function);

#endif
