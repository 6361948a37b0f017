/* The user's own bytes, under #line, with macros around them that give names their new meanings. */
#ifndef TRANSFORMS_EMIT_PIPELINES_COPYIST_H
#define TRANSFORMS_EMIT_PIPELINES_COPYIST_H

#include "transforms/emit/pipelines/pipelines.h"

struct copyist {
  struct text *text;
  const struct pipeline_plan *plan;
  const struct guards *guards;
  const struct function *function; /* that the text comes from */
  const struct stage_bindings *bindings;
};

const char *type_of_binding(const struct copyist *copyist, const struct stage_binding *binding);
const char *place_of_version(const struct copyist *copyist, const struct stage_binding *binding);
void define_macro(struct text *text, const char *name, const char *rest);
void drop_macro(struct text *text, const char *name);
void define_bindings(const struct copyist *copyist);
void drop_bindings(const struct copyist *copyist);
void define_function_name(struct text *text, const struct function *function);
void drop_function_name(struct text *text);
const char *name_of_callee(const struct pipeline_plan *plan, struct arena *arena, const char *name);
void order_calls_in(const struct copyist *copyist, const void *owner, bool begins);
void copy_source(const struct copyist *copyist, struct span span);
void copy_with_guards(const struct copyist *copyist, struct span span);
void save_local(const struct copyist *copyist, const struct stage_binding *binding);
void copy_role(const struct copyist *copyist, const struct loop_stage *stage, unsigned role);

#endif
