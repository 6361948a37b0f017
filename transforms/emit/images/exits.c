/* What an image region's guard passes, and how it goes on from each exit. */
#include "transforms/emit/images/printer.h"

static const char *value_text(struct arena *arena, const struct region_plan *plan,
                              const struct node *exit, size_t index) {
  const struct node *value = input(exit, index);
  const struct variables *assigned = &exit->exit->assigned;
  return is_literal(value) ? format(arena, "%ld", value->integer)
                           : result_text(arena, plan->region->run.function->unit,
                                         index < assigned->count ? assigned->items[index] : NULL,
                                         value->type, index + 1);
}

static const char *exit_text(struct arena *arena, const struct region_plan *plan,
                             const struct node *node) {
  const struct exit *exit = node->exit;
  struct text text = {.arena = arena};
  for (size_t index = 0; index < exit->assigned.count; index++)
    text_join(&text, " ", "%s = %s;", exit->assigned.items[index]->name,
              value_text(arena, plan, node, index));
  if (exit->jump == JUMP_RETURN && node->operands.count > exit->assigned.count)
    text_join(&text, " ", "return %s;", value_text(arena, plan, node, exit->assigned.count));
  else if (exit->jump == JUMP_GOTO)
    text_join(&text, " ", "goto %s;", exit->target->label);
  else if (exit->jump)
    text_join(&text, " ", "%s;",
              exit->jump == JUMP_RETURN  ? "return"
              : exit->jump == JUMP_BREAK ? "break"
                                         : "continue");
  return text_string(&text);
}

static const char *continuation(struct arena *arena, const struct region_plan *plan) {
  if (plan->exits.count == 1)
    return exit_text(arena, plan, plan->exits.items[0]);
  struct text text = {.arena = arena};
  bool has_plain_exit = false;
  for (size_t number = 0; number < plan->exits.count; number++) {
    const char *action = exit_text(arena, plan, plan->exits.items[number]);
    has_plain_exit |= !*action;
    if (*action && number + 1 == plan->exits.count && !has_plain_exit)
      text_join(&text, " else ", "{ %s }", action);
    else if (*action)
      text_join(&text, " else ", "if (weft_integer(0) == %zu) { %s }", number, action);
  }
  return text_string(&text);
}

static bool hands_back_pointer(const struct region_plan *plan) {
  EACH (exit, plan->exits)
    for (size_t index = 0; index < (*exit)->operands.count; index++)
      if (input(*exit, index)->type->kind == TYPE_POINTER)
        return true;
  return false;
}

struct guard guard_of_images(struct arena *arena, const struct region_plan *plan) {
  struct guard guard = {.name = plan->name,
                        .run = plan->region->run,
                        .continuation = continuation(arena, plan),
                        .hands_back_pointer = hands_back_pointer(plan)};
  EACH (each, plan->arguments) {
    const char *text = format(arena, "%s%s", (*each)->argument.is_address ? "&" : "",
                              (*each)->argument.variable->name);
    APPEND(arena, &guard.arguments, (struct guard_argument){text, (*each)->type});
  }
  return guard;
}
