/* What a region finds out before its first effect. */
#include "transforms/emit/tasks/printer.h"

/* ---- Ranges ---- */

static const char *compute_range(struct checks *checks, const struct range *range) {
  struct text *text = &checks->outline.text;
  const char *value;
  if (range->kind == RANGE_FIXED)
    return format(text->arena, "WEFT_RANGE(%s, %s)",
                  integer_literal(text->arena, long_type, range->sure.low),
                  integer_literal(text->arena, long_type, range->sure.high));
  if (range->kind == RANGE_OF_KNOWN_TERM) {
    value = format(text->arena, "weft_only((long)(%s))", term_text(&checks->outline, range->term));
  } else {
    const char *first = range_text(checks, range->operands[0]);
    value = format(text->arena, "%s(%s, %s)", range->operation.name, first,
                   range_text(checks, range->operands[1]));
  }
  text_line(text, "const struct weft_range range%d = %s;", ++checks->range_count, value);
  return format(text->arena, "range%d", checks->range_count);
}

const char *range_text(struct checks *checks, const struct range *range) {
  return REMEMBERED(checks->outline.text.arena, &checks->names, range,
                    compute_range(checks, range));
}

static int latest_in_term(const struct term *term) {
  int latest =
      term->kind == TERM_GIVEN && term->given->kind == GIVEN_CELL ? term->given->number : -1;
  for (size_t index = 0; index < COUNT(term->operands) && term->operands[index]; index++)
    latest = (int)weft_greatest(latest, latest_in_term(term->operands[index]));
  return latest;
}

/* The number of the last cell that it needs, or -1. */
static int latest_cell(struct checks *checks, const struct range *range) {
  if (range->kind != RANGE_COMPUTED)
    return range->term ? latest_in_term(range->term) : -1;
  return REMEMBERED(checks->outline.text.arena, &checks->latest, range,
                    (int)weft_greatest(latest_cell(checks, range->operands[0]),
                                       latest_cell(checks, range->operands[1])));
}

bool needs_cells(struct checks *checks, const struct range *range) {
  return latest_cell(checks, range) >= 0;
}

/* ---- Work ---- */

void print_work_test(struct checks *checks, const struct task_plan *plan, const char *action) {
  if (plan->least_work)
    text_line(&checks->outline.text, "if (%s.high < %ld) %s;",
              range_text(checks, plan->shared_work), plan->least_work, action);
}

/* ---- Cells and assumptions ---- */

/* Those that need no cell before `from`, or from `to` on, are left out. */
static void print_assumptions(struct checks *checks, const struct task_plan *plan, int from,
                              int to) {
  struct text *text = &checks->outline.text;
  EACH (assumption, plan->trace->assumptions) {
    const int64_t latest = weft_greatest(latest_cell(checks, assumption->inner),
                                         latest_cell(checks, assumption->outer));
    if (latest < from || latest >= to)
      continue;
    const char *inner = range_text(checks, assumption->inner),
               *outer = range_text(checks, assumption->outer);
    text_line(text, "if (!weft_lies_in(%s, %s)) return weft_fall_back(run, %s);", inner, outer,
              c_literal(text->arena, assumption->failure));
  }
}

/* A count of trips is right only under the assumptions, so those come as early as they can. */
static void print_cells(struct checks *checks, const struct task_plan *plan) {
  struct outline *outline = &checks->outline;
  int tested = -1;
  EACH (cell, plan->cells) {
    const struct given *given = cell->given;
    if (!given)
      continue;
    if (cell->trips.count) {
      print_assumptions(checks, plan, tested, given->number);
      tested = given->number;
    }
    EACH (trips, cell->trips)
      text_line(&outline->text,
                "if (!(%s)) return weft_fall_back(run, \"a loop has no iterations\");",
                term_text(outline, *trips));
    text_line(&outline->text, "const %s %s = %s;", type_name(given->term->type),
              given_name(outline, given), memory_text(outline, given->term->type, given->address));
  }
  if (needs_cells(checks, plan->shared_work))
    print_work_test(checks, plan, "return weft_fall_back(run, WEFT_LITTLE_WORK)");
  print_assumptions(checks, plan, tested, INT32_MAX);
}

/* ---- Iterations ---- */

static void print_separation(struct checks *checks, const struct cluster *cluster,
                             const struct separation *test) {
  struct outline *outline = &checks->outline;
  struct text terms = {.arena = outline->text.arena};
  EACH (multiples, test->terms) {
    const char *factors = range_text(checks, multiples->factors);
    text_join(&terms, ", ", "{%s, %s}", term_text(outline, multiples->stride), factors);
  }
  text_line(&outline->text,
            "context->is_whole%d |= weft_may_sum_to((const struct weft_multiples[]){%s}, %zu, "
            "WEFT_RANGE(%ld, %ld));",
            cluster->number, terms.length ? text_string(&terms) : "{0}", test->terms.count,
            test->goal.low, test->goal.high);
}

/* A task whose iterations may meet runs on one thread. If all do, the region is of no use. */
static void print_separations(struct checks *checks, const struct task_plan *plan) {
  struct text all = {.arena = checks->outline.text.arena};
  EACH (each, plan->clusters) {
    const struct cluster *cluster = *each;
    EACH (test, cluster->tests)
      print_separation(checks, cluster, test);
    if (cluster->tests.count)
      text_join(&all, " && ", "context->is_whole%d", cluster->number);
  }
  if (all.length && !plan->has_sure_work)
    text_line(&checks->outline.text,
              "if (%s) return weft_fall_back(run, \"iterations may overlap at these sizes\");",
              text_string(&all));
}

/* ---- Extents ---- */

static const char *extent_text(struct checks *checks, const struct task_plan *plan,
                               const struct extent *extent) {
  struct arena *arena = checks->outline.text.arena;
  int group = 0;
  while (plan->extents.items[group].base != extent->base)
    group++;
  const char *bytes = range_text(checks, extent->bytes);
  return format(arena, "{%s, %d, %s, %s, %s}", c_literal(arena, extent->name), group,
                bool_text(extent->is_written), term_text(&checks->outline, extent->base), bytes);
}

static void print_array(struct text *text, const char *declaration, const struct strings *items) {
  text_line(text, "const %s[] = {", declaration);
  EACH (item, *items)
    text_line(text, "%s,", *item);
  text_line(text, "};");
}

static void print_extents(struct checks *checks, const struct task_plan *plan) {
  struct text *text = &checks->outline.text;
  struct strings extents = {0}, tables = {0};
  EACH (extent, plan->extents) {
    const char *own = extent_text(checks, plan, extent);
    APPEND(text->arena, extent->entries ? &tables : &extents,
           extent->entries
               ? format(text->arena, "{%s, %s}", own, range_text(checks, extent->entries))
               : own);
  }
  if (!extents.count)
    return;
  print_array(text, "struct weft_extent extents", &extents);
  text_line(text, "if (!weft_claim_extents(run, extents, %zu)) return false;", extents.count);
  if (!tables.count)
    return;
  print_array(text, "struct weft_table tables", &tables);
  text_line(text, "if (!weft_claim_rows(run, extents, %zu, tables, %zu)) return false;",
            extents.count, tables.count);
}

void print_tests(struct checks *checks, const struct task_plan *plan) {
  print_cells(checks, plan);
  print_separations(checks, plan);
  print_extents(checks, plan);
}
