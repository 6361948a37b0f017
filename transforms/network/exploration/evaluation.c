/* One design: its mapping is put together, and then it is placed, checked and simulated just as
 * `weft check` and `weft simulate` would do with that mapping. */
#include "analyzer/base/map.h"
#include "analyzer/base/numbers.h"
#include "analyzer/network/check.h"
#include "transforms/network/exploration/designs.h"
#include "transforms/report/networks/predictions.h"

#include <math.h>

enum { DEADLINE_RUNS = 20 };
static const double CERTAINTY = 0.95;

/* One network of the variant. */
struct subject {
  struct network *network;
  const struct channel *channels; /* with the source's capacities */
  const int64_t *units;           /* by channel, what 1x means; NULL if no design asks */
  struct prediction prediction;   /* for its workload and caveats */
  struct map checks;              /* by capacities */
  struct layout layout;           /* these two are of the design at hand */
  struct forecast forecast;
};

struct evaluator {
  struct arena *arena;
  const struct search *search;
  struct prediction_wishes wishes;
  struct placement_wishes placing;
  const char *failure; /* that holds for every design */
  LIST(struct subject);
  /* For the design at hand: */
  struct arena *scratch;
  struct mapping mapping;
};

/* ---- What all designs share ---- */

static bool asks_for_multiples(const struct space *space) {
  EACH (axis, *space)
    EACH (level, *axis)
      if (level->kind == LEVEL_MULTIPLE)
        return true;
  return false;
}

/* Where nothing smaller is proved, and for agents, whose FIFOs Weft has sized, a unit is the
 * capacity that there is. */
static const int64_t *find_units(struct arena *arena, struct network *network) {
  const int64_t *smallest = is_of_agents(network) ? NULL : check_network(arena, network).smallest;
  int64_t *units = NEW_ARRAY(arena, int64_t, network->channels.count);
  for (size_t number = 0; number < network->channels.count; number++) {
    const int64_t write = network->placement->fifos[number].largest_write;
    units[number] =
        smallest ? greater(smallest[number], write) : network->channels.items[number].capacity;
  }
  return units;
}

static const char *describe_failure(struct arena *arena, const struct network *network,
                                    struct obscurity failure) {
  return format(arena, "%s cannot be simulated: %s", network->name,
                describe_obscurity(arena, failure));
}

/* A design's layout goes by the source's network. One from a profile of other -D flags may have
 * other processes, and then has no placement. */
static struct obscurity failure_of(const struct subject *subject) {
  const struct prediction *prediction = &subject->prediction;
  if (subject->network->shape.subject)
    return subject->network->shape;
  return prediction->network->placement ? prediction->workload.rehearsal.failure
                                        : prediction->retraced_for;
}

static const char *add_subject(struct evaluator *evaluator, struct network *network) {
  struct arena *arena = evaluator->arena;

  /* What is wrong with this placement, a design's mapping may cure. */
  place_network(&(struct diagnostics){.arena = arena}, network, evaluator->placing);
  struct subject subject = {
      network,
      arena_copy(arena, network->channels.items, network->channels.count * sizeof(struct channel)),
      .prediction = outline_prediction(arena, network, &evaluator->wishes)};
  const struct obscurity failure = failure_of(&subject);
  if (failure.subject)
    return describe_failure(arena, network, failure);
  if (asks_for_multiples(&evaluator->search->space))
    subject.units = find_units(arena, network);
  APPEND(arena, evaluator, subject);
  return NULL;
}

struct evaluator *open_evaluator(struct arena *arena, const struct search *search,
                                 const struct variant *variant) {
  struct evaluator *evaluator =
      NEW(arena, struct evaluator, arena, search, variant->wishes,
          {variant->wishes.host, .has_nodes = variant->has_nodes}, .scratch = child_arena(arena));
  evaluator->wishes.trial.is_brief = true;
  evaluator->wishes.trial.deadline = 0;
  EACH (network, variant->networks)
    evaluator->failure = evaluator->failure ? evaluator->failure : add_subject(evaluator, *network);
  return evaluator;
}

/* ---- The mapping ---- */

static struct assignment *assignment_for(struct evaluator *evaluator, enum subject_kind kind,
                                         const char *name) {
  struct assignments *list = &evaluator->mapping.of[kind];
  EACH (assignment, *list)
    if (equal(assignment->name, name))
      return assignment;
  APPEND(evaluator->scratch, list, open_assignment(name));
  return &list->items[list->count - 1];
}

static struct mapping copy_mapping(struct arena *arena, const struct mapping *mapping) {
  struct mapping copy = {.path = mapping ? mapping->path : NULL};
  for (int kind = 0; mapping && kind < SUBJECT_KIND_COUNT; kind++)
    EACH (assignment, mapping->of[kind]) {
      APPEND(arena, &copy.of[kind], *assignment);
      copy.of[kind].items[copy.of[kind].count - 1].name = format(arena, "%s", assignment->name);
    }
  return copy;
}

static int64_t capacity_at(const struct level *level, const struct subject *subject,
                           size_t channel) {
  if (level->kind != LEVEL_MULTIPLE)
    return level->number;
  return (int64_t)fmin((double)subject->units[channel] * (double)level->number,
                       WEFT_CAPACITY_LIMIT);
}

/* Networks may have namesakes, which a mapping cannot tell apart; the largest size serves all. */
static const char *size_fifos(struct evaluator *evaluator, const struct axis *axis,
                              const struct level *level) {
  struct arena *arena = evaluator->scratch;
  struct strings names = {0}, sized = {0};
  bool is_found = equal(axis->subject, "*");
  EACH (subject, *evaluator)
    for (size_t number = 0; number < subject->network->channels.count; number++) {
      const char *name = subject->channels[number].name;
      APPEND(arena, &names, name);
      if (!covers_fifo(arena, axis, name))
        continue;
      is_found = true;
      const int64_t capacity = capacity_at(level, subject, number);
      struct assignment *fifo = capacity > 0 ? assignment_for(evaluator, SUBJECT_FIFO, name) : NULL;
      if (fifo && (!has_string(&sized, name) || capacity > fifo->size)) {
        fifo->size = capacity;
        APPEND(arena, &sized, name);
      }
    }
  return is_found ? NULL : describe_unknown(arena, "FIFO", axis->subject, &names);
}

static const struct mapping *mapping_or_none(const struct evaluator *evaluator) {
  for (int kind = 0; kind < SUBJECT_KIND_COUNT; kind++)
    if (evaluator->mapping.of[kind].count)
      return &evaluator->mapping;
  return NULL;
}

/* Returns the error, if there is one. */
static const char *place_all(struct evaluator *evaluator) {
  struct diagnostics diagnostics = {.arena = evaluator->scratch};
  evaluator->placing.mapping = mapping_or_none(evaluator);
  struct networks networks = {0};
  EACH (subject, *evaluator)
    APPEND(evaluator->scratch, &networks, subject->network);
  check_mapped_names(&diagnostics, evaluator->placing.mapping, &networks);
  EACH (subject, *evaluator) {
    struct network *network = subject->network;
    for (size_t number = 0; number < network->channels.count; number++)
      network->channels.items[number].capacity = subject->channels[number].capacity;
    place_network(&diagnostics, network, evaluator->placing);
  }
  EACH (diagnostic, diagnostics)
    if (diagnostic->severity == SEVERITY_ERROR)
      return diagnostic->message;
  return NULL;
}

static void seat_all(struct evaluator *evaluator, int domains) {
  EACH (subject, *evaluator) {
    const struct network *network = subject->network;
    const struct placed_process *seats = seat_processes(
        evaluator->scratch, network, &subject->prediction.workload, &evaluator->wishes, domains);
    for (size_t number = 0; number < network->processes.count; number++) {
      struct assignment *process =
          assignment_for(evaluator, SUBJECT_PROCESS, network->processes.items[number].name);
      process->domain = seats[number].domain;
      process->core = seats[number].core;
    }
  }
}

static const char *map_design(struct evaluator *evaluator, const struct design *design) {
  const struct space *space = &evaluator->search->space;
  const struct level *source = level_on(space, design->positions, AXIS_MAPPING);
  evaluator->mapping = copy_mapping(
      evaluator->scratch, source && source->mapping ? source->mapping : evaluator->search->given);
  const char *error = NULL;
  EACH (axis, *space)
    if (axis->kind == AXIS_FIFO && !error)
      error = size_fifos(evaluator, axis, &axis->items[design->positions[axis - space->items]]);
  error = error ? error : place_all(evaluator);
  if (error || !source || source->kind != LEVEL_AUTOMATIC)
    return error;
  seat_all(evaluator, (int)source->number);
  return place_all(evaluator);
}

/* ---- Verdicts and figures ---- */

/* Only the capacities bear on it. */
static const struct network_check *check_of(struct arena *arena, struct subject *subject) {
  const size_t count = subject->network->channels.count;
  int64_t *capacities = NEW_ARRAY(arena, int64_t, count + 1);
  for (size_t number = 0; number < count; number++)
    capacities[number] = subject->network->channels.items[number].capacity;
  void **slot = map_slot(arena, &subject->checks, capacities, (count + 1) * sizeof *capacities);
  if (!*slot) {
    const struct network_check check = check_as_given(arena, subject->network);
    *slot = arena_copy(arena, &check, sizeof check);
  }
  return *slot;
}

static const char *describe_refutation(struct arena *arena, const struct network *network,
                                       const struct network_check *check) {
  if (check->overfilled >= 0)
    return format(arena, "'%s' is overfilled before any process can read",
                  network->channels.items[check->overfilled].name);
  struct forecast stuck = {0};
  EACH (wait, check->cycle)
    if (wait->process >= 0)
      APPEND(arena, &stuck.deadlock,
             (struct stuck_process){wait->process, wait->channel, wait->is_write});
  return describe_deadlock(arena, network, &stuck);
}

/* Only MCAPI cuts FIFOs into buffers, and libweft's own may grow. */
static int64_t bytes_of(const struct subject *subject) {
  const struct network *network = subject->network;
  const struct network_placement *placement = network->placement;
  int64_t bytes = 0;
  for (size_t memory = 0; memory < placement->wishes.board->memories.count; memory++)
    bytes += placement->memory_used[memory];
  if (!placement->wishes.board->is_this_machine || placement->wishes.has_nodes)
    return bytes;
  EACH (channel, network->channels) {
    const struct placed_fifo *fifo = &placement->fifos[channel - network->channels.items];
    if (channel->writer >= 0 && channel->reader >= 0)
      bytes -= fifo->buffer_count * fifo->packet_size;
  }
  return bytes + subject->forecast.fifo_bytes;
}

static const char *add_figures(struct evaluator *evaluator, struct subject *subject,
                               struct design *design) {
  struct arena *arena = evaluator->scratch;
  const struct network *network = subject->network;
  const struct workload *workload = &subject->prediction.workload;
  if (network->placement->misfits.count)
    return format(arena, "does not fit %s: %s", evaluator->search->board->name,
                  network->placement->misfits.items[0]);
  const struct network_check *check = check_of(evaluator->arena, subject);
  if (check->verdict == NETWORK_DEADLOCKS)
    return format(arena, "deadlocks: %s", describe_refutation(arena, network, check));
  subject->layout = layout_of(arena, network, workload, &evaluator->wishes);
  subject->forecast = simulate(arena, workload, &subject->layout, evaluator->wishes.trial);
  const struct forecast *forecast = &subject->forecast;
  if (forecast->deadlock.count &&
      subject->prediction.retraced_for.subject) /* its order is a guess */
    return describe_failure(arena, network, subject->prediction.retraced_for);
  if (forecast->deadlock.count)
    return format(arena, "deadlocks: %s", describe_deadlock(arena, network, forecast));
  design->is_proved &= check->verdict == NETWORK_PROVED;
  design->seconds += forecast->seconds.mean;
  design->margin += forecast->seconds.high - forecast->seconds.mean;
  design->joules += forecast->used_joules;
  design->bytes += bytes_of(subject);
  return NULL;
}

/* Each network has its share of the deadline. */
static double chance_of_deadline(const struct evaluator *evaluator, const struct design *design) {
  double chance = 1;
  EACH (subject, *evaluator) {
    struct trial trial = evaluator->wishes.trial;
    trial.deadline = evaluator->search->deadline * subject->forecast.seconds.mean / design->seconds;
    trial.runs = trial.runs ? trial.runs : (int)fmax(subject->forecast.runs, DEADLINE_RUNS);
    chance *=
        chance_in_time(evaluator->scratch, &subject->prediction.workload, &subject->layout, trial);
  }
  return chance;
}

static const char *check_deadline(const struct evaluator *evaluator, const struct design *design) {
  struct arena *arena = evaluator->scratch;
  const char *time = quantity_text(arena, design->seconds, "s");
  if (design->seconds > evaluator->search->deadline)
    return format(arena, "misses the deadline: it takes %s", time);
  const double chance = chance_of_deadline(evaluator, design);
  return chance >= CERTAINTY
             ? NULL
             : format(arena, "may miss the deadline: it takes %s, and only %.0f%% of runs meet it",
                      time, floor(100 * chance));
}

static const char *judge_design(struct evaluator *evaluator, struct design *design) {
  const char *reason = evaluator->failure ? evaluator->failure : map_design(evaluator, design);
  design->is_proved = true;
  EACH (subject, *evaluator)
    reason = reason ? reason : add_figures(evaluator, subject, design);
  return reason || !evaluator->search->deadline ? reason : check_deadline(evaluator, design);
}

void evaluate_design(struct evaluator *evaluator, struct arena *lasting, struct design *design) {
  const char *reason = judge_design(evaluator, design);
  design->rejection = reason ? format(lasting, "%s", reason) : NULL;
  design->is_untried = evaluator->failure;
  design->cores = evaluator->wishes.host_cores;
  if (!reason && mapping_or_none(evaluator)) {
    const struct mapping mapping = copy_mapping(lasting, &evaluator->mapping);
    design->mapping = arena_copy(lasting, &mapping, sizeof mapping);
  }
  EACH (subject, *evaluator)
    EACH (caveat, subject->prediction.caveats)
      add_string(lasting, &design->caveats, format(lasting, "%s", *caveat));
  arena_free(evaluator->scratch);
}
