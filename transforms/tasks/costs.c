/* What a piece costs: by estimate, by its cost() clause, or by measurement. */
#include "transforms/tasks/passes.h"

enum {
  /* Picoseconds, for scalar code on one core. */
  INTEGER_COST = 100,
  REAL_COST = 300,
  DIVISION_COST = 2000,
  ACCESS_COST = 300,
  UNSEEN_CALL_COST = 1000000000, /* the user thought it worth a task */

  GUESSED_TRIPS = 100, /* that data decides */
  RATIO_UNIT = 1024,
};

struct meter {
  const struct trace *trace;
  int64_t (*weigh)(const struct step *step);
  double size;
};

static int64_t cost_of_term(const struct term *term) {
  if (!term || is_known(term) || !term->operands[0])
    return 0;
  const bool divides = (is_binary(term, OPERATOR_DIVIDE) || is_binary(term, OPERATOR_REMAINDER)) &&
                       term->operands[1]->kind != TERM_INTEGER;
  const int64_t own = divides                         ? DIVISION_COST
                      : term->type->kind == TYPE_REAL ? REAL_COST
                      : term->kind == TERM_BINARY     ? INTEGER_COST
                                                      : 0;
  return own + cost_of_term(term->operands[0]) + cost_of_term(term->operands[1]) +
         cost_of_term(term->operands[2]);
}

static int64_t time_of(const struct step *step) {
  if (step->kind == STEP_CALL)
    return step->call.math ? step->call.math->picoseconds : UNSEEN_CALL_COST;
  return cost_of_term(step->value) +
         (step->kind == STEP_LOAD || step->kind == STEP_STORE) * (int64_t)ACCESS_COST;
}

static int64_t bytes_of(const struct step *step) {
  return step->kind == STEP_LOAD    ? step->local->term->type->size
         : step->kind == STEP_STORE ? step->value->type->size
                                    : 0;
}

static struct cost fixed_cost(struct algebra *algebra, double picoseconds) {
  const int64_t whole = picoseconds < 0x1p62 ? (int64_t)picoseconds : INT64_C(1) << 62;
  return (struct cost){range_between(algebra, whole, whole), (double)whole / PICOSECONDS};
}

static bool follows_data(const struct loop *loop) {
  return !loop->trips || loop->trips->traits & TRAIT_DATA;
}

static const struct range *likely_trips(struct algebra *algebra, const struct loop *loop) {
  const struct range *trips = loop->trips ? range_of(algebra, loop->trips, loop->facts) : NULL;
  if (!follows_data(loop))
    return trips;
  const int64_t guess = weft_least(GUESSED_TRIPS, trips ? trips->sure.high : INT64_MAX);
  return range_between(algebra, guess, guess);
}

double guessed_trips(const struct trace *trace, const struct loop *loop, double size) {
  const struct range *trips = likely_trips(&trace->code->algebra, loop);
  const double most = (double)trips->sure.high;
  return trips->kind == RANGE_FIXED || most < size ? most : size;
}

static struct cost repeated(const struct meter *meter, struct cost body, const struct loop *loop) {
  struct algebra *algebra = &meter->trace->code->algebra;
  const struct range *trips =
      RANGE(algebra, join, likely_trips(algebra, loop), range_between(algebra, 0, 0));
  return (struct cost){RANGE(algebra, multiply, body.picoseconds, trips),
                       body.microseconds * guessed_trips(meter->trace, loop, meter->size)};
}

static struct cost sum_of(struct algebra *algebra, struct cost first, struct cost second) {
  return (struct cost){RANGE(algebra, add, first.picoseconds, second.picoseconds),
                       first.microseconds + second.microseconds};
}

static struct cost measure(const struct meter *meter, const struct steps *steps) {
  struct algebra *algebra = &meter->trace->code->algebra;
  struct cost nested = fixed_cost(algebra, 0);
  int64_t own = 0;
  EACH (each, *steps) {
    const struct step *step = *each;
    const struct loop *loop = loop_of(meter->trace, step);
    own += meter->weigh(step);
    if (!step->body.count && !step->other.count)
      continue;
    const struct cost body = measure(meter, &step->body), other = measure(meter, &step->other);
    const struct cost inner = step->kind == STEP_IF
                                  ? (body.microseconds > other.microseconds ? body : other)
                                  : sum_of(algebra, body, other);
    nested = sum_of(algebra, loop ? repeated(meter, inner, loop) : inner, nested);
  }
  return sum_of(algebra, nested, fixed_cost(algebra, (double)own));
}

struct cost cost_of(const struct trace *trace, const struct steps *steps) {
  return measure(&(struct meter){trace, time_of, GUESSED_SIZE}, steps);
}

double guessed_microseconds(const struct trace *trace, const struct steps *steps, double size) {
  return measure(&(struct meter){trace, time_of, size}, steps).microseconds;
}

bool is_small(const struct task_plan *plan, struct cost cost, double share) {
  return (double)cost.picoseconds->sure.high < share * plan->wishes->grain * PICOSECONDS;
}

/* The pieces of one task share its cost() as their estimates suggest. */
static void apply_clauses(struct task_plan *plan) {
  double *shares = NEW_ARRAY(plan->arena, double, plan->pieces.count);
  for (size_t index = 0; index < plan->pieces.count; index++) {
    const struct piece *piece = plan->pieces.items[index];
    if (!piece->clauses || piece->clauses->microseconds < 0)
      continue;
    double whole = 0;
    EACH (other, plan->pieces)
      if ((*other)->clauses == piece->clauses && (*other)->statement == piece->statement)
        whole += (*other)->cost.microseconds;
    shares[index] = whole > 0 ? piece->cost.microseconds / whole : 1;
  }
  for (size_t index = 0; index < plan->pieces.count; index++) {
    struct piece *piece = plan->pieces.items[index];
    if (piece->clauses && shares[index] > 0)
      piece->cost = fixed_cost(&plan->code->algebra,
                               shares[index] * piece->clauses->microseconds * PICOSECONDS);
  }
}

void estimate_pieces(struct task_plan *plan) {
  EACH (each, plan->pieces) {
    struct piece *piece = *each;
    piece->cost = cost_of(plan->trace, &piece->steps);
    if (piece->loop)
      piece->trip_bytes =
          measure(&(struct meter){plan->trace, bytes_of, GUESSED_SIZE}, &piece->loop->step->body)
              .picoseconds;
  }
  apply_clauses(plan);
}

/* ---- Guesses ---- */

struct guesses {
  const struct trace *trace;
  bool of_sizes, of_data;
};

static bool note_guess(struct step *step, void *context) {
  struct guesses *guesses = context;
  const struct loop *loop = loop_of(guesses->trace, step);
  if (loop && follows_data(loop))
    guesses->of_data = true;
  else if (loop)
    guesses->of_sizes |= likely_trips(&guesses->trace->code->algebra, loop)->kind != RANGE_FIXED;
  return false;
}

const char *describe_guesses(struct task_plan *plan) {
  struct guesses guesses = {.trace = plan->trace};
  EACH (each, plan->pieces) {
    const struct piece *piece = *each;
    if (!(piece->timing && piece->timing->on_cores.is_known) &&
        !(piece->clauses && piece->clauses->microseconds >= 0))
      any_step_in(&piece->steps, note_guess, &guesses);
  }
  struct text text = {.arena = plan->arena};
  if (guesses.of_sizes)
    text_print(&text, "%d trips for a loop of unknown size", GUESSED_SIZE);
  if (guesses.of_data)
    text_join(&text, " and ", "%d trips for a loop that data ends", GUESSED_TRIPS);
  return text.length ? text_string(&text) : NULL;
}

/* ---- Profiles ---- */

/* It outlasts edits elsewhere in the file, so it holds no line numbers. */
static const char *key_of(const struct task_plan *plan) {
  const struct run run = plan->run;
  const size_t begin = run.statements[0]->place.offset;
  struct text text = {.arena = plan->arena};
  text_print(&text, "%s", run.function->name);
  text_append(&text, run.function->unit->file->bytes + begin,
              run.statements[run.count - 1]->end - begin);
  EACH (piece, plan->pieces)
    text_print(&text, " %a", (*piece)->cost.microseconds);
  return format(plan->arena, "%016lx", fingerprint(text.bytes, text.length));
}

/* Where the sizes vary, the measurement corrects the estimate. */
static struct cost measured_cost(struct algebra *algebra, struct cost cost, struct mean timing) {
  const double ratio = timing.measured / timing.estimated * RATIO_UNIT;
  if (cost.picoseconds->kind == RANGE_FIXED || !(ratio >= 0 && ratio < INT32_MAX))
    return fixed_cost(algebra, timing.measured * PICOSECONDS);
  const struct range *scaled = RANGE(algebra, multiply, cost.picoseconds,
                                     range_between(algebra, (int64_t)ratio, (int64_t)ratio + 1));
  return (struct cost){
      RANGE(algebra, divide, scaled, range_between(algebra, RATIO_UNIT, RATIO_UNIT)),
      timing.measured};
}

void apply_profile(struct task_plan *plan) {
  plan->key = key_of(plan);
  if (!plan->wishes->profile || plan->wishes->instruments)
    return;
  EACH (region, *plan->wishes->profile) {
    if (plan->profile || !equal(region->key, plan->key) ||
        region->pieces.count != plan->pieces.count)
      continue;
    plan->profile = region;
    for (size_t index = 0; index < plan->pieces.count; index++) {
      struct piece *piece = plan->pieces.items[index];
      piece->timing = &region->pieces.items[index];
      if (piece->timing->on_cores.is_known)
        piece->cost = measured_cost(&plan->code->algebra, piece->cost, piece->timing->on_cores);
    }
  }
}
