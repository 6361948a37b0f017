#include "analyzer/network/dol/ports.h"

/* With `is_indexed`, the name is only the base that CREATEPORT was given. */
struct spelt_port {
  const char *name; /* NULL if it is no constant */
  bool is_indexed;
};

struct checker {
  struct diagnostics *diagnostics;
  const struct network *network;
  const struct process_kind *kind;
  struct functions searched;
  struct map created; /* by variable: the port that the code so far has last put there */
};

static bool calls(const struct expression *expression, const char *name) {
  return expression->kind == EXPRESSION_CALL && callee(expression) &&
         equal(callee(expression)->name, name);
}

static struct spelt_port port_of(const struct checker *checker, const struct expression *value) {
  value = unconverted(value);
  if (calls(value, "weft_dol_indexed_port"))
    return (struct spelt_port){port_of(checker, operand(value, 2)).name, true};
  if (value->kind == EXPRESSION_INTEGER)
    return (struct spelt_port){format(checker->diagnostics->arena, "%ld", value->integer), false};
  if (literal_text(value))
    return (struct spelt_port){literal_text(value)->text, false};
  const struct spelt_port *created = value->kind == EXPRESSION_VARIABLE
                                         ? map_find_address(&checker->created, value->variable)
                                         : NULL;
  return created && created->is_indexed ? *created : (struct spelt_port){0};
}

/* The ends that any instance has at such a port. */
static unsigned ends_at(const struct checker *checker, struct spelt_port spelt) {
  const struct network *network = checker->network;
  const char *stem = format(checker->diagnostics->arena, "%s_", spelt.name);
  unsigned ends = 0;
  for (int number = 0; number < (int)network->processes.count; number++)
    EACH (port, network->processes.items[number].ports) {
      const struct channel *channel = &network->channels.items[port->channel];
      if (network->processes.items[number].kind == checker->kind &&
          (equal(port->name, spelt.name) || (spelt.is_indexed && starts_with(port->name, stem))))
        ends |= (channel->reader == number ? WEFT_READ_END : 0) |
                (channel->writer == number ? WEFT_WRITE_END : 0);
    }
  return ends;
}

static void check_transfer(const struct checker *checker, const struct expression *call) {
  static const char *const readers[] = {"weft_dol_read", "weft_dol_rtest", "weft_dol_capture",
                                        "weft_dol_consume"};
  const struct spelt_port port = port_of(checker, operand(unconverted(operand(call, 1)), 2));
  if (!port.name)
    return;
  const bool reads = IS_AMONG(callee(call)->name, readers);
  const unsigned ends = ends_at(checker, port);
  if (!ends)
    diagnose(checker->diagnostics, SEVERITY_ERROR, call->place, "'%s' has no port '%s'",
             checker->kind->name, port.name);
  else if (!(ends & (reads ? WEFT_READ_END : WEFT_WRITE_END)))
    diagnose(checker->diagnostics, SEVERITY_ERROR, call->place, "'%s' %s '%s', which is an %s port",
             checker->kind->name, reads ? "reads from" : "writes to", port.name,
             reads ? "output" : "input");
}

static void check_function(struct checker *checker, const struct function *function);

static bool check_expression(const struct expression *expression, void *context) {
  struct checker *checker = context;
  struct arena *arena = checker->diagnostics->arena;
  if (expression->kind == EXPRESSION_ASSIGN &&
      operand(expression, 0)->kind == EXPRESSION_VARIABLE) {
    const struct spelt_port port = port_of(checker, operand(expression, 1));
    *map_address_slot(arena, &checker->created, operand(expression, 0)->variable) =
        arena_copy(arena, &port, sizeof port);
  }
  if (expression->kind != EXPRESSION_CALL || !callee(expression))
    return false;
  if (starts_with(callee(expression)->name, "weft_dol_") && expression->operands.count > 1 &&
      calls(unconverted(operand(expression, 1)), "weft_dol_port"))
    check_transfer(checker, expression);
  check_function(checker, callee(expression));
  return false;
}

static void check_function(struct checker *checker, const struct function *function) {
  if (!function || !function->body || CONTAINS(checker->searched, function))
    return;
  APPEND(checker->diagnostics->arena, &checker->searched, function);
  any_expression(function->body, check_expression, checker);
}

void check_dol_ports(struct diagnostics *diagnostics, const struct network *network) {
  struct map checked = {0};
  EACH (process, network->processes) {
    void **slot = map_address_slot(diagnostics->arena, &checked, process->kind);
    struct checker checker = {diagnostics, network, .kind = process->kind};
    if (*slot || !process->kind->init)
      continue;
    *slot = diagnostics;
    check_function(&checker, process->kind->init);
    check_function(&checker, process->kind->function);
  }
}
