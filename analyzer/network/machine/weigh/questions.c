/* Sets the scales up for each question, unless an earlier answer still holds. */
#include "analyzer/network/machine/weigh/scales.h"

#include <string.h>

/* The bindings stay as they are, since there are many. */
static void reset_scales(struct scales *scales, struct machine *machine, struct grounds *grounds) {
  memset(scales, 0, offsetof(struct scales, bindings));
  scales->machine = machine;
  scales->effort.doubt = NO_DOUBT;
  scales->times = 1;
  scales->grounds = grounds;
  grounds->count = 0;
  grounds->relied_on = 0;
}

static bool still_holds(struct machine *machine, const struct grounds *grounds) {
  for (int index = 0; index < grounds->count; index++) {
    const struct ground *ground = &grounds->items[index];
    if (!(grounds->relied_on >> index & 1))
      continue;
    const struct datum value = load_datum(machine, ground->address, ground->type);
    if (memcmp(&value, &ground->value, sizeof value) != 0)
      return false;
  }
  return grounds->is_known && !(grounds->relied_on >> GROUND_LIMIT);
}

struct effort weigh_passage(struct machine *machine, const struct quiet_code *passage,
                            struct grounds *grounds) {
  if (still_holds(machine, grounds))
    return grounds->effort;
  struct scales scales;
  reset_scales(&scales, machine, grounds);
  if (passage->statement)
    weigh_statement(&scales, passage->statement);
  else
    weigh(&scales, passage->expression);
  grounds->is_known = true;
  return grounds->effort = scales.effort;
}

struct effort weigh_call(struct machine *machine, const struct function *function,
                         const struct data *arguments) {
  struct scales scales;
  struct grounds grounds;
  struct local_datum given[ARGUMENT_LIMIT];
  const size_t count = arguments->count < ARGUMENT_LIMIT ? arguments->count : ARGUMENT_LIMIT;
  for (size_t index = 0; index < count; index++)
    given[index] = (struct local_datum){.datum = arguments->items[index]};
  reset_scales(&scales, machine, &grounds);
  weigh_body(&scales, function, given, count);
  return scales.effort;
}

static struct machine *blank_machine(struct arena *arena, const struct program *program) {
  struct effects *effects = NEW(arena, struct effects, .arena = arena, .program = program);
  struct world *world = new_world(NEW(arena, struct conducts, .bounder.effects = effects),
                                  NEW(arena, struct network, 0));
  return NEW(arena, struct machine, world, arena, .memory.under = &world->initial,
             .at = NEW(arena, struct instruction, 0));
}

double work_of_code(struct arena *arena, const struct program *program,
                    const struct statement *statement, const struct expression *expression) {
  const struct quiet_code passage = {.statement = statement, .expression = expression};
  return weigh_passage(blank_machine(arena, program), &passage, &(struct grounds){0}).work;
}

static bool may_end_early(const struct statement *loop, const struct statement *inner) {
  if (inner->kind == STATEMENT_RETURN ||
      (inner->kind == STATEMENT_GOTO && inner->jump.kind != JUMP_CONTINUE &&
       (inner->jump.target == loop || !holds(loop, inner->jump.target))))
    return true;
  EACH (child, inner->children)
    if (may_end_early(loop, *child))
      return true;
  return false;
}

double trips_of_loop(struct arena *arena, const struct program *program,
                     const struct statement *loop) {
  struct scales scales;
  struct grounds grounds;
  reset_scales(&scales, blank_machine(arena, program), &grounds);
  const double trips = weigh_loop_start(&scales, loop).trips;
  return trips < 0 || loop->expression->kind == EXPRESSION_AND || may_end_early(loop, loop) ? -1
                                                                                            : trips;
}
