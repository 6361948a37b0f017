/* Plans the longest runs of statements that it can. It goes on inside a statement that no plan can
 * hold, and inside one that would be a single long task although there is parallel work in it. */
#include "transforms/tasks/passes.h"

#include "analyzer/eval/sequence.h"

/* Work inside a statement that is worth more than running the statement beside other tasks. */
static const double INNER_MICROSECONDS = 100;

struct hunt {
  struct task_search *search;
  const struct flow *flow;
  struct task_findings *findings;
  struct map *insides; /* findings, by statement */
};

static void search_sequence(struct hunt hunt, const struct statement *const *statements,
                            size_t count);

static struct task_findings *new_findings(struct arena *arena, const struct function *function) {
  return NEW(arena, struct task_findings, .function = function, .remarks.arena = arena);
}

static void add_remarks(struct diagnostics *remarks, const struct diagnostics *more) {
  EACH (remark, *more)
    APPEND(remarks->arena, remarks, *remark);
}

static void add_plan(struct hunt hunt, struct task_plan *plan) {
  struct task_findings *findings = hunt.findings;
  APPEND(hunt.search->arena, &findings->plans, plan);
  if (plan->why_serial)
    return;
  findings->region_count++;
  findings->uses_plain_char |= plan->code->uses_plain_char;
  EACH (unit, plan->code->relied_on)
    if (!CONTAINS(findings->relied_on, *unit))
      APPEND(hunt.search->arena, &findings->relied_on, *unit);
}

static void add_findings(struct hunt hunt, const struct task_findings *more) {
  EACH (plan, more->plans)
    add_plan(hunt, *plan);
  EACH (callee, more->callees)
    APPEND(hunt.search->arena, &hunt.findings->callees, *callee);
  add_remarks(&hunt.findings->remarks, &more->remarks);
  hunt.findings->is_hindered |= more->is_hindered;
}

/* ---- Inside a statement ---- */

static bool note_callee(const struct expression *expression, void *context) {
  const struct hunt *hunt = context;
  const struct task_search *search = hunt->search;
  const struct function *named = expression->kind == EXPRESSION_CALL ? callee(expression) : NULL;
  const struct function *helper =
      named ? function_definition(search->effects->program, named) : NULL;
  if (helper && search->may_enter(search, hunt->findings->function, helper))
    APPEND(search->arena, &hunt->findings->callees, helper);
  return false;
}

static struct task_findings *search_inside(struct hunt hunt, const struct statement *statement) {
  const struct statements *children = &statement->children;
  hunt.findings = new_findings(hunt.search->arena, hunt.findings->function);
  if (statement->marking >= MARKING_FOREIGN || statement->kind == STATEMENT_OPAQUE)
    return hunt.findings;
  any_own_expression(statement, note_callee, &hunt);
  if (statement->kind == STATEMENT_BLOCK)
    search_sequence(hunt, children->items, children->count);
  else
    for (size_t index = statement->kind == STATEMENT_LOOP ? children->count - 1 : 0;
         index < children->count; index++)
      search_sequence(hunt, &children->items[index], 1);
  return hunt.findings;
}

static const struct task_findings *inside_of(struct hunt hunt, const struct statement *statement) {
  return REMEMBERED(hunt.search->arena, hunt.insides, statement, search_inside(hunt, statement));
}

/* ---- Whether the inside is better ---- */

struct prospect {
  struct task_search *search;
  const struct task_plan *outer;
  struct map visited;
  double microseconds; /* the most that a region shares, and the outer plan does not */
};

/* At the same place, and split if that one is. */
static bool has_piece_like(const struct task_plan *plan, const struct piece *model) {
  EACH (piece, plan->pieces)
    if (((*piece)->is_split || !model->is_split) && (*piece)->place.file == model->place.file &&
        (*piece)->place.offset == model->place.offset)
      return true;
  return false;
}

static void weigh_findings(struct prospect *prospect, const struct task_findings *findings) {
  void **visited = map_address_slot(prospect->search->arena, &prospect->visited, findings);
  if (*visited)
    return;
  *visited = prospect;
  EACH (plan, findings->plans) {
    double gained = 0;
    EACH (each, (*plan)->pieces) {
      const struct piece *piece = *each;
      if (!(*plan)->why_serial && is_shared_work(piece) && !has_piece_like(prospect->outer, piece))
        gained += piece->cost.microseconds;
    }
    prospect->microseconds = gained > prospect->microseconds ? gained : prospect->microseconds;
  }
  EACH (callee, findings->callees)
    weigh_findings(prospect, find_tasks(prospect->search, *callee));
}

static bool may_hide_work(const struct task_plan *plan, const struct piece *piece) {
  const struct steps *steps = piece->loop ? &piece->loop->step->body : &piece->steps;
  return !piece->is_split && !is_small(plan, piece->cost, 1) && has_step(steps, STEP_LOOP);
}

static bool has_parallel_tasks(const struct task_plan *plan) {
  EACH (piece, plan->pieces)
    if (!(*piece)->is_split && is_shared_work(*piece) && !is_small(plan, (*piece)->cost, 1))
      return true;
  return false;
}

/* Bars the statements that are better searched inside. False if there are none. */
static bool open_long_tasks(struct hunt hunt, struct sequence *sequence, size_t begin,
                            const struct task_plan *plan) {
  const double least = has_parallel_tasks(plan) ? INNER_MICROSECONDS : 0;
  bool has_opened = false;
  EACH (each, plan->pieces) {
    const struct piece *piece = *each;
    if (!may_hide_work(plan, piece))
      continue;
    const size_t index = begin + piece->statement;
    struct prospect prospect = {.search = hunt.search, .outer = plan};
    weigh_findings(&prospect, inside_of(hunt, sequence->statements[index]));
    /* Sizes may be guesses, so a branch is also opened if most of its work would be shared. */
    const bool is_mostly_shared =
        !piece->loop && prospect.microseconds > piece->cost.microseconds / 2;
    if (prospect.microseconds <= least && !is_mostly_shared)
      continue;
    const bool is_itself =
        piece->loop && piece->loop->step->source.statement == sequence->statements[index];
    bar_statement(sequence, index,
                  is_itself ? format(hunt.search->arena, "%s", piece->splitting.obstacle) : "",
                  NULL);
    has_opened = true;
  }
  return has_opened;
}

/* ---- Runs ---- */

/* Nothing is gained by holding it, and braces around it may be a loss. */
static bool is_better_outside(struct run run) {
  const struct statement *first = run.statements[0];
  if (first->kind != STATEMENT_DECLARATION)
    return first->kind == STATEMENT_EXPRESSION && !first->expression;
  bool computes = false, calls = false;
  EACH (variable, first->declaration.variables) {
    const struct expression *value = is_local(*variable) ? (*variable)->initializer : NULL;
    computes |= value != NULL;
    calls |= value && any_subexpression(value, is_any_call, NULL);
  }
  return !computes || run.function->unit->is_c89 || (!calls && declares_for_later(run, first));
}

/* In C++ no goto may pass a declaration, so the guard must be able to use braces. */
static bool fit_to_cpp(struct sequence *sequence, struct statement_range stretch) {
  const struct run run = run_of(sequence, stretch);
  if (!run.function->unit->is_cpp || !keeps_scope(run))
    return true;
  size_t index = 0;
  while (index + 1 < run.count && !declares_for_later(run, run.statements[index]))
    index++;
  bar_statement(sequence, stretch.begin + index, "C++ lets no guard jump past a declaration", NULL);
  return false;
}

static void apply_refusal(struct hunt hunt, struct sequence *sequence,
                          struct statement_range stretch, struct refusal refusal,
                          bool *is_vouched) {
  const size_t index = stretch.begin + refusal.statement;
  refusal.reason = format(hunt.search->arena, "%s", refusal.reason);
  refusal.advice = refusal.advice ? format(hunt.search->arena, "%s", refusal.advice) : NULL;
  if (!refusal.is_final && stretch.end - stretch.begin > 1)
    sequence->splits[refusal.statement ? index : index + 1] = refusal;
  else if (!is_vouched[index] && holds_sections(sequence->function, sequence->statements[index]))
    is_vouched[index] = true;
  else
    sequence->barriers[index] = refusal;
}

static void accept_plan(struct hunt hunt, struct task_plan *plan) {
  bool has_loop = false;
  EACH (piece, plan->pieces) {
    has_loop |= has_step(&(*piece)->steps, STEP_LOOP);
    hunt.findings->is_hindered |=
        (*piece)->loop && !(*piece)->is_split && !is_small(plan, (*piece)->cost, 1);
  }
  if (plan->why_serial && !has_loop && plan->pieces.count < 2)
    return;
  add_plan(hunt, plan);
  remark_on_plan(&hunt.findings->remarks, plan);
  EACH (piece, plan->pieces) {
    const struct task_findings *inside =
        may_hide_work(plan, *piece) ? inside_of(hunt, plan->run.statements[(*piece)->statement])
                                    : NULL;
    if (inside && !inside->region_count)
      add_remarks(&hunt.findings->remarks, &inside->remarks);
  }
}

static bool try_stretch(struct hunt hunt, struct sequence *sequence, struct statement_range stretch,
                        bool *is_vouched) {
  struct arena *arena = child_arena(hunt.search->arena);
  const struct lowering_request request = {hunt.search->effects, hunt.flow,
                                           run_of(sequence, stretch), is_vouched + stretch.begin};
  struct refusal refusal;
  struct task_plan *plan = plan_tasks(arena, request, hunt.search->wishes, &refusal);
  if (plan && !open_long_tasks(hunt, sequence, stretch.begin, plan)) {
    accept_plan(hunt, plan);
    return true;
  }
  if (!plan)
    apply_refusal(hunt, sequence, stretch, refusal, is_vouched);
  arena_free(arena);
  return false;
}

static void pass_barrier(struct hunt hunt, const struct statement *statement,
                         const struct refusal *why) {
  if (hunt.search->is_taken(hunt.search, hunt.findings->function, statement))
    return;
  hunt.findings->is_hindered |= remark_on_barrier(&hunt.findings->remarks, statement, why);
  add_findings(hunt, inside_of(hunt, statement));
}

static void search_sequence(struct hunt hunt, const struct statement *const *statements,
                            size_t count) {
  struct task_search *search = hunt.search;
  struct sequence sequence =
      open_sequence(search->arena, (struct run){hunt.findings->function, statements, count});
  bool *is_vouched = NEW_ARRAY(search->arena, bool, count);
  for (size_t index = 0; index < count; index++)
    if (search->is_taken(search, sequence.function, statements[index]))
      bar_statement(&sequence, index, "", NULL);
  for (size_t begin = 0; begin < count;) {
    if (sequence.barriers[begin].reason) {
      pass_barrier(hunt, statements[begin], &sequence.barriers[begin]);
      begin++;
      continue;
    }
    const struct statement_range limits = free_stretch(&sequence, begin);
    struct statement_range stretch = limits;
    while (stretch.begin < stretch.end && is_better_outside(run_of(&sequence, stretch)))
      stretch.begin++;
    if (stretch.begin == stretch.end ||
        (fit_guard(&sequence, limits, &stretch) && fit_to_cpp(&sequence, stretch) &&
         try_stretch(hunt, &sequence, stretch, is_vouched)))
      begin = limits.end;
  }
}

/* ---- Functions ---- */

static struct hunt start_hunt(struct task_search *search, const struct function *function) {
  const struct flow flow = build_flow(search->effects, function);
  return (struct hunt){search, arena_copy(search->arena, &flow, sizeof flow),
                       new_findings(search->arena, function), NEW(search->arena, struct map, 0)};
}

/* A recursive call meets findings that are still empty. */
struct task_findings *find_tasks(struct task_search *search, const struct function *function) {
  void **slot = map_address_slot(search->arena, &search->bodies, function);
  if (!*slot) {
    const struct hunt hunt = start_hunt(search, function);
    *slot = hunt.findings;
    add_findings(hunt, inside_of(hunt, function->body));
  }
  return *slot;
}

struct task_findings *find_marked_tasks(struct task_search *search,
                                        const struct function *function) {
  const struct hunt hunt = start_hunt(search, function);
  for (size_t number = 0; number < function->statements.count; number++) {
    const struct statement *statement = function->statements.items[number];
    if (statement->has_tasks && statement->kind == STATEMENT_BLOCK)
      add_findings(hunt, inside_of(hunt, statement));
    else if (statement->has_tasks)
      search_sequence(hunt, &function->statements.items[number], 1);
    if (statement->has_tasks || statement->marking >= MARKING_FOREIGN)
      number = (size_t)statement->last;
  }
  return hunt.findings;
}

bool has_own_parallel_work(const struct task_findings *findings) {
  const struct function *function = findings->function;
  EACH (plan, findings->plans)
    EACH (each, (*plan)->pieces) {
      const struct piece *piece = *each;
      const bool is_own = piece->place.file == function->place.file &&
                          function->place.offset <= piece->place.offset &&
                          piece->place.offset < function->body->end;
      if (!(*plan)->why_serial && is_shared_work(piece) && (is_own || !piece->is_split))
        return true;
    }
  return false;
}
