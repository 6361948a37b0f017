#include "transforms/network/plain_channels.h"

struct search {
  struct arena *arena;
  const struct program *program;
  struct map *reached;           /* functions */
  const struct expression *open; /* the first in the function at hand */
  const struct unit *unit;
  struct diagnostics *diagnostics;
};

bool opens_channel(const struct expression *expression) {
  const struct function *function = expression->kind == EXPRESSION_CALL ? callee(expression) : NULL;
  return function && function->is_from_system && equal(function->name, "weft_open");
}

static void search_outside_networks(struct search search, const struct function *function);

static bool follow_call(const struct expression *expression, void *context) {
  struct search *search = context;
  if (opens_channel(expression))
    search->open = search->open ? search->open : expression;
  else if (expression->kind == EXPRESSION_CALL && callee(expression))
    search_outside_networks(*search, function_definition(search->program, callee(expression)));
  return false;
}

static void search_outside_networks(struct search search, const struct function *function) {
  if (!function || function->is_off || map_find_address(search.reached, function))
    return;
  *map_address_slot(search.arena, search.reached, function) = search.reached;
  search.open = NULL;
  bool has_network = false;
  for (size_t number = 0; number < function->statements.count; number++) {
    const struct statement *statement = function->statements.items[number];
    has_network |= statement->is_network;
    if (statement->is_network || statement->marking == MARKING_OFF)
      number = (size_t)statement->last;
    else
      any_own_expression(statement, follow_call, &search);
  }
  if (search.open && !has_network && function->unit == search.unit)
    diagnose(search.diagnostics, SEVERITY_WARNING, search.open->place,
             "this channel is opened outside any network, so its processes run one after another; "
             "put '#pragma weft network' before the block that starts them");
}

void warn_of_plain_channels(struct conducts *conducts, const struct unit *unit,
                            struct diagnostics *diagnostics) {
  struct map reached = {0};
  const struct search search = {conducts->bounder.effects->arena,
                                analysed_program(conducts),
                                &reached,
                                NULL,
                                unit,
                                diagnostics};
  EACH (each, *search.program)
    search_outside_networks(search, map_find_name(&(*each)->definitions, "main"));
}
