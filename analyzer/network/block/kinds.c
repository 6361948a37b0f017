/* What the runtime must know of a kind of process: its traits, and where it finds its channels. */
#include "analyzer/network/network.h"

bool is_process(const struct program *program, const struct function *function) {
  const struct function *definition = function ? function_definition(program, function) : NULL;
  return function && (function->is_process || (definition && definition->is_process));
}

/* Code that is out of sight may do anything with what it is given. */
static const struct conduct *guess_conduct(struct conducts *conducts,
                                           const struct function *function) {
  struct arena *arena = conducts->bounder.effects->arena;
  const struct system_function *unseen = find_system_function(NULL, NULL);
  struct conduct *conduct = NEW(arena, struct conduct, .habits = unseen->habits | HABIT_TALKS);
  for (size_t index = 0; function && index < function->formals.count; index++) {
    const struct type *type = function->formals.items[index].type;
    const struct lead lead = {ROOT_PARAMETER,
                              leads_to_channel(type) && !is_channel(type) ? DEEP : 0,
                              .position = (int64_t)index};
    APPEND(arena, &conduct->deeds,
           (struct deed){lead, usage_of_argument(unseen, index, type), function->declared});
  }
  conduct->blocking = function ? function->declared : (struct place){0};
  return conduct;
}

/* A DOL program ends with its network, so nothing can look at these afterwards. */
static bool is_unobservable(const struct process_kind *kind, struct lead lead) {
  return lead.kind == ROOT_STATE
             ? equal(lead.state, "rand()")
             : lead.kind == ROOT_GLOBAL && !lead.loads && lead.global->function == kind->function;
}

/* What a DOL process reaches from its parameter is its own state. */
static bool is_effect(const struct process_kind *kind, const struct deed *deed, bool is_dol) {
  if (!(deed->usage & (USAGE_WRITES | USAGE_PRINTS)))
    return false;
  if (is_dol && is_unobservable(kind, deed->lead))
    return false;
  return deed->lead.kind != ROOT_PARAMETER ||
         (!is_dol && (deed->lead.loads ||
                      !is_aggregate(kind->function->parameters.items[deed->lead.position]->type)));
}

static unsigned traits_of(const struct process_kind *kind, bool is_dol) {
  const struct conduct *conduct = kind->conduct;
  bool acts = conduct->habits & HABIT_ACTS, prints = false;
  EACH (deed, conduct->deeds) {
    acts = acts || is_effect(kind, deed, is_dol);
    prints |= deed->lead.kind == ROOT_STATE && equal(deed->lead.state, "stdout");
  }
  return (conduct->habits & HABIT_BLOCKS ? WEFT_OWN_THREAD : 0) | (acts ? 0 : WEFT_NO_EFFECTS) |
         (prints ? WEFT_PRINTS : 0) | (is_dol ? WEFT_ENDS_WHEN_STARVED : 0);
}

static void add_port_set(struct arena *arena, struct port_sets *sets, struct port_set set) {
  EACH (known, *sets)
    if (known->parameter == set.parameter && known->global == set.global &&
        known->is_direct == set.is_direct && known->bytes.low == set.bytes.low &&
        known->bytes.high == set.bytes.high) {
      known->ends |= set.ends;
      return;
    }
  APPEND(arena, sets, set);
}

/* A global may hold channels, or point to an array of them. */
static void add_strays(struct arena *arena, struct process_kind *kind, struct lead lead,
                       unsigned ends) {
  const struct variable *global = lead.kind == ROOT_GLOBAL ? lead.global : NULL;
  const bool is_pointer =
      global && global->type->kind == TYPE_POINTER && is_channel(global->type->element);
  const struct interval bytes = is_pointer ? lead.onward.bytes : lead.offsets.bytes;
  kind->stray_ends |= ends;
  if (global && !global->is_thread_local && lead.loads == 1 + is_pointer && bytes.low && bytes.high)
    add_port_set(arena, &kind->reach, (struct port_set){0, !is_pointer, bytes, ends, global});
  else
    kind->unbounded_ends |= ends;
}

static void add_ports(struct arena *arena, struct process_kind *kind, const struct deed *deed) {
  const struct lead lead = deed->lead;
  const struct port_set set = {(int)lead.position, !lead.loads,
                               lead.loads ? lead.offsets.bytes : (struct interval){0},
                               (deed->usage & USAGE_RECEIVES ? WEFT_READ_END : 0) |
                                   (deed->usage & USAGE_SENDS ? WEFT_WRITE_END : 0),
                               NULL};
  const bool is_bounded =
      set.is_direct || (lead.loads == 1 && lead.offsets.bytes.low && lead.offsets.bytes.high);
  if (lead.kind == ROOT_PARAMETER && is_bounded)
    add_port_set(arena, &kind->port_sets, set);
  else
    add_strays(arena, kind, lead, set.ends);
}

struct process_kind *describe_process(struct conducts *conducts, const char *name,
                                      const struct function *function, bool is_dol) {
  const struct effects *effects = conducts->bounder.effects;
  const struct function *definition =
      function ? function_definition(effects->program, function) : NULL;
  struct process_kind *kind = NEW(effects->arena, struct process_kind, name, function, definition,
                                  .conduct = definition ? conduct_of(conducts, definition)
                                                        : guess_conduct(conducts, function));
  kind->traits = traits_of(kind, is_dol);
  EACH (deed, kind->conduct->deeds)
    if (deed->usage & USAGE_OF_CHANNEL && !is_dol)
      add_ports(effects->arena, kind, deed);
  return kind;
}
