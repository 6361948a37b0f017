#include "transforms/report/explain/tasks.h"

#include "transforms/report/explain/contraction.h"
#include "transforms/tasks/gpu/plan.h"

static struct strings fallback_reasons(struct arena *arena, const struct task_plan *plan) {
  struct strings reasons = {0};
  add_string(arena, &reasons, "there is too little work");
  if (plan->extents.count)
    add_string(arena, &reasons,
               "what it writes through one name overlaps what it touches through another");
  EACH (assumption, plan->trace->assumptions)
    add_string(arena, &reasons, assumption->failure);
  return reasons;
}

static const char *duration_text(struct arena *arena, double microseconds) {
  if (microseconds >= 999500)
    return format(arena, "%.1f seconds", microseconds / 1e6);
  return microseconds >= 999.5 ? format(arena, "%.3g milliseconds", microseconds / 1e3)
                               : format(arena, "%.3g microseconds", microseconds);
}

static const char *cost_text(struct arena *arena, const struct cluster *cluster) {
  bool is_fixed = true, is_measured = true;
  EACH (piece, cluster->pieces) {
    is_fixed &= (*piece)->cost.picoseconds->kind == RANGE_FIXED;
    is_measured &= (*piece)->timing && (*piece)->timing->on_cores.is_known;
  }
  if (!is_fixed && !is_measured)
    return "its time depends on the sizes";
  return format(arena, "%s %s%s", is_measured ? "measured at" : "about",
                duration_text(arena, cluster->microseconds),
                cluster->gpus.count ? " of a core" : "");
}

static const char *place_text(struct arena *arena, const struct cluster *cluster) {
  if (cluster->gpus.count)
    return format(arena, "on %s", counted(arena, cluster->gpus.count, "GPU"));
  return cluster->is_split ? "split" : "on one core";
}

const char *describe_tasks(struct arena *arena, const struct task_plan *plan, bool is_comment) {
  const char *separator = is_comment ? "\n * " : "\n    ";
  struct text text = {.arena = arena};
  text_print(&text, "%s: %s.", plan->model.name, counted(arena, (int)plan->clusters.count, "task"));
  EACH (each, plan->clusters) {
    const struct cluster *cluster = *each;
    const char *name = is_comment ? lasting_name(arena, cluster->pieces.items[0])
                                  : plan->model.tasks.items[cluster->number].name;
    text_print(&text, "%s  %s: %s, %s", separator, c_literal(arena, name),
               place_text(arena, cluster), cost_text(arena, cluster));
  }
  text_print(&text, "%sFalls back if:", separator);
  const struct strings reasons = fallback_reasons(arena, plan);
  EACH (reason, reasons)
    text_print(&text, "%s  %s%s", separator, *reason,
               reason + 1 < reasons.items + reasons.count ? ";" : ".");
  return text_string(&text);
}

static bool is_real_product(const struct term *term) {
  return term && ((is_binary(term, OPERATOR_MULTIPLY) && term->type->kind == TYPE_REAL) ||
                  is_real_product(term->operands[0]) || is_real_product(term->operands[1]) ||
                  is_real_product(term->operands[2]));
}

static bool find_real_product(struct step *step, void *place) {
  const bool is_found = step->value && !is_known(step->value) && is_real_product(step->value);
  if (is_found)
    *(struct place *)place = step->place;
  return is_found;
}

static void explain_placement(struct diagnostics *diagnostics, const struct piece *piece) {
  const struct gpu_piece *gpu = piece->gpu;
  if (is_kernel(piece))
    tell_fate(diagnostics, FATE_REWRITTEN, SEVERITY_NOTE, piece->place,
              "this loop is a kernel, with %s for each trip",
              gpu->team_loops.count ? "a block of threads" : "a thread");
  else if (gpu && piece->is_split)
    tell_fate(diagnostics, FATE_LEFT_ALONE, SEVERITY_NOTE, piece->place,
              "this loop is no kernel: %s",
              gpu->obstacle ? gpu->obstacle : "with the copies counted, the cores are quicker");
}

void explain_task_region(struct translation *translation, const struct task_plan *plan) {
  struct diagnostics *diagnostics = &translation->diagnostics;
  const struct place start = plan->run.statements[0]->place;
  const struct task_wishes *wishes = plan->wishes;
  struct place product = {0};
  any_step_in(&plan->code->steps, find_real_product, &product);
  warn_of_contraction(diagnostics, product, &translation->flags);
  if (wishes->profile && !wishes->instruments && !plan->profile)
    diagnose(
        diagnostics, SEVERITY_WARNING, start,
        "%s has no times for this code, which has changed or did not run; its costs are estimates",
        wishes->profile->path);
  tell_fate(diagnostics, FATE_REWRITTEN, SEVERITY_REMARK, start, "rewritten as %s",
            describe_tasks(diagnostics->arena, plan, false));
  EACH (piece, plan->pieces)
    explain_placement(diagnostics, *piece);
}

/* A helper that is inlined several times has the same things said of it. */
void explain_task_findings(struct diagnostics *diagnostics, const struct task_findings *findings) {
  struct map said = {0};
  EACH (remark, findings->remarks) {
    const char *key = format(diagnostics->arena, "%p %zu %s", (const void *)remark->place.file,
                             remark->place.offset, remark->message);
    void **slot = map_name_slot(diagnostics->arena, &said, key);
    if (!*slot)
      APPEND(diagnostics->arena, diagnostics, *remark);
    *slot = diagnostics;
  }
}
