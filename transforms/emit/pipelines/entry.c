/* The way from a pipeline's guard into libweft. */
#include "transforms/emit/pipelines/pipelines.h"

#include "transforms/emit/networks/networks.h"

static const char *exit_text(struct arena *arena, const struct function *function,
                             const struct statement *jump) {
  if (jump->kind == STATEMENT_GOTO)
    return format(arena, "goto %s;", jump->jump.target->label);
  return jump->expression ? format(arena, "return %s;",
                                   result_text(arena, function->unit, NULL, function->result, 1))
                          : "return;";
}

static struct guard guard_of_pipeline(struct arena *arena, const struct pipeline_plan *plan) {
  const struct staged_loop *loop = &plan->pipeline->loop;
  struct guard guard = {plan->name, format(arena, "%s_run", plan->name),
                        .run = {loop->function, &loop->loop, 1}};
  struct text continuation = {.arena = arena};
  EACH (variable, plan->arguments) {
    APPEND(arena, &guard.arguments,
           (struct guard_argument){format(arena, "&%s", (*variable)->name), address_type});
    if ((*variable)->type->size < 0)
      APPEND(arena, &guard.arguments,
             (struct guard_argument){format(arena, "sizeof %s", (*variable)->name), long_type});
  }
  EACH (jump, plan->exits) {
    text_join(&continuation, " else ", "if (weft_integer(0) == %ld) { %s }",
              jump - plan->exits.items + 1, exit_text(arena, loop->function, *jump));
    guard.hands_back_pointer |= (*jump)->expression && loop->function->result->kind == TYPE_POINTER;
  }
  guard.continuation = text_string(&continuation);
  return guard;
}

struct region_code emit_pipeline_entry(struct arena *arena, const struct emitter *emitter,
                                       const struct pipeline_plan *plan,
                                       const struct strings *fingerprints) {
  const struct site site = {.function = plan->pipeline->loop.function, .network = plan->network};
  struct named_site named = {&site, plan->name, NULL};
  struct region_code code = emit_network_entry(arena, emitter, &named, fingerprints);
  code.guard = guard_of_pipeline(arena, plan);
  code.guard.starter = named.symbol;
  code.description = format(arena, "%s: a pipeline", plan->name);
  return code;
}

static void print_stage_table(struct text *text, const struct pipeline_plan *plan) {
  const struct staged_loop *loop = &plan->pipeline->loop;
  text_line(text, "/* Name, function, line, replicas, whether it has a prologue. */");
  text_line(text, "static const struct weft_pipeline_stage weft_stages[] = {");
  EACH (stage, loop->stages)
    text_line(text, "{%s, %s_stage_%ld, %zu, %d, %d},", c_literal(text->arena, stage->name),
              plan->name, stage - loop->stages.items, original_line(stage->place), stage->replicas,
              stage > loop->stages.items && has_prologue(stage));
  text_line(text, "};");
}

static void print_link_table(struct text *text, const struct pipeline_plan *plan) {
  static const char *const kinds[] = {"WEFT_PASSES_SLOT", "WEFT_FREES_SLOT", "WEFT_GRANTS_CREDIT",
                                      "WEFT_CLEARS_WAY"};
  text_line(text, "static const struct weft_link weft_links[] = {");
  EACH (link, plan->links)
    text_line(text, "{%s, %s, %d, %d},",
              c_literal(text->arena, plan->network->channels.items[link - plan->links.items].name),
              kinds[link->kind], link->writer, link->reader);
  text_line(text, "};");
}

void print_pipeline(struct text *text, const struct pipeline_plan *plan,
                    const struct guards *guards) {
  struct arena *arena = text->arena;
  struct text parameters = {.arena = arena};
  const struct guard *own = guards->items;
  while (own->name != plan->name)
    own++;
  EACH (argument, own->arguments)
    text_print(&parameters, ", %sweft_%ld", argument->type == long_type ? "long " : "void *",
               argument - own->arguments.items + 1);
  struct guards kept = {0};
  EACH (guard, *guards)
    if (!guard->starter && keeps_guard(plan, guard->run))
      APPEND(text->arena, &kept, *guard);
  print_stages(text, plan, &kept);
  text_line(text,
            "\nstatic int %s(const char *weft_file, int weft_line, const char *weft_fault%s) {",
            own->symbol, text_string(&parameters));
  print_stage_table(text, plan);
  print_link_table(text, plan);
  print_objects(text, plan);
  text_line(text, "__extension__ struct weft_pipeline weft_whole = {");
  text_line(text, "%s, %s, %d,", c_literal(arena, plan->name), own->starter, plan->slot_count);
  text_line(text, "sizeof weft_objects / sizeof *weft_objects - 1, sizeof weft_parts / sizeof "
                  "*weft_parts - 1,");
  text_line(text, "%zu, %zu, weft_parts, weft_stages, weft_links, %d",
            plan->pipeline->loop.stages.count, plan->links.count, plan->is_serial);
  text_line(text, "};");
  text_line(
      text,
      "return weft_run_pipeline(&weft_whole, weft_objects, weft_file, weft_line, weft_fault);");
  text_line(text, "}");
}
