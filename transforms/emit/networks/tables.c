/* A placement as tables, inside the function that begins its network. */
#include "transforms/emit/networks/networks.h"
#include "transforms/network/deployment.h"

void print_numbers(struct text *text, const char *name, const int *numbers, size_t count) {
  struct text items = {.arena = text->arena};
  for (size_t index = 0; index < count; index++)
    text_flow(&items, ", ", "\n    ", format(text->arena, "%d", numbers[index]));
  text_flow(&items, ", ", "\n    ", "-1");
  text_line(text, "static const int %s[] = {%s};", name, text_string(&items));
}

static void print_holders(struct text *body, const struct network *network) {
  struct process_numbers holders = {0};
  EACH (channel, network->channels) {
    APPEND(body->arena, &holders, channel->reader);
    APPEND(body->arena, &holders, channel->writer);
  }
  print_numbers(body, "holders", holders.items, holders.count);
}

static void print_mapping(struct text *text, const struct network *network, const int *cores) {
  const struct network_placement *placement = network->placement;
  text_line(text, "static const struct weft_placed_process processes[] = {");
  for (size_t number = 0; number < network->processes.count; number++)
    text_line(text, "{%d, %ld},", cores[number], placement->processes[number].wish.size);
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(text, "static const unsigned long capacities[] = {");
  for (size_t number = 0; number < network->channels.count; number++)
    text_line(text, "%ld,", placement->fifos[number].wish.size);
  text_line(text, "0");
  text_line(text, "};");
}

/* Returns the argument for weft_begin_network(). */
static const char *print_deployment(struct text *text, const struct network *network,
                                    bool wants_holders) {
  const bool is_mapped = network->placement && network->placement->wishes.mapping;
  const struct deployment deployment = plan_deployment(text->arena, network);
  const bool tells_holders = deployment.tells_holders;
  if (tells_holders || wants_holders)
    print_holders(text, network);
  if (is_mapped)
    print_mapping(text, network, deployment.cores);
  else if (!tells_holders)
    return "NULL";
  text_line(text, "static const struct weft_deployment deployment = {%zu, %zu, %s, %s};",
            network->processes.count, network->channels.count,
            is_mapped ? "processes, capacities" : "NULL, NULL", tells_holders ? "holders" : "NULL");
  return "&deployment";
}

const char *print_beginning(struct text *body, const struct network *network, bool wants_holders) {
  const char *deployment = print_deployment(body, network, wants_holders);
  text_line(body, "static struct weft_region region = {%s, NULL};",
            c_literal(body->arena, network->name));
  return format(body->arena, "weft_begin_network(&region, file, line, obstacle, %s)", deployment);
}

const char *includes_of_beginning(struct arena *arena, const char *others) {
  return format(arena, "#include <weft/processes.h>\n%s#include <weft/region.h>\n", others);
}
