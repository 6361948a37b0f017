/* Prints what the parser finds for task regions in FILE, under the flags that follow it. */
#include "analyzer/source/configuration.h"
#include "analyzer/source/parse.h"
#include "transforms/rewrite/files.h"

static size_t line_at(const struct unit *unit, struct cut cut) {
  return cut.exists ? line_number((struct place){unit->file, cut.offset}) : 0;
}

static const struct variable *known_as(const struct function *function,
                                       const struct variable *variable) {
  return CONTAINS(function->locals, variable)
             ? variable
             : map_find_name(&function->unit->globals, variable->name);
}

static bool print_leaf(const struct expression *expression, void *function) {
  if (expression->kind == EXPRESSION_INTEGER)
    printf(" %ld", expression->integer);
  else if (expression->kind == EXPRESSION_MEMBER)
    printf(" .%s", expression->member.name);
  else if (expression->kind == EXPRESSION_VARIABLE)
    printf(" %s@%zu%s", expression->variable->name, line_number(expression->variable->place),
           known_as(function, expression->variable) == expression->variable ? "" : " stranger");
  return false;
}

static void print_clauses(struct function *function, const struct clauses *task) {
  printf("  task %s on %d cost %g%s\n", task->name ? task->name : "-", task->placement,
         task->microseconds, task->reassociates ? " reassociate" : "");
  EACH (section, task->sections) {
    printf("  %s%s %ld bytes at", section->is_read ? "in" : "", section->is_written ? "out" : "",
           section->first->type->size);
    any_subexpression(section->first, print_leaf, function);
    printf("%s", section->length ? " times" : "");
    any_subexpression(section->length, print_leaf, function);
    puts("");
  }
}

static bool print_callee(const struct expression *expression, void *unused) {
  (void)unused;
  const struct function *function = expression->kind == EXPRESSION_CALL ? callee(expression) : NULL;
  if (expression->kind == EXPRESSION_OPAQUE)
    puts("opaque");
  if (function && function->is_variadic)
    printf("variadic %s\n", function->name);
  if (!function || !function->unit->is_cpp)
    return false;
  printf("calls %s", function->symbol ? function->symbol : function->name);
  for (size_t index = 1; index < expression->operands.count; index++)
    printf(" %ld", operand(expression, index)->type->size);
  puts("");
  return false;
}

static void print_function(struct function *function) {
  const struct unit *unit = function->unit;
  if (function->has_tasks)
    printf("function %s cut %zu\n", function->name, line_at(unit, function->before));
  EACH (each, function->parameters)
    if ((*each)->declared_size || (*each)->type->is_restrict)
      printf("parameter %s %ld%s\n", (*each)->name, (*each)->declared_size,
             (*each)->type->is_restrict ? " restrict" : "");
  EACH (each, function->statements) {
    const struct statement *statement = *each;
    if (statement->title)
      printf("line %zu title %s\n", line_number(statement->place), statement->title);
    if (statement->task || statement->has_tasks)
      printf("line %zu cut %zu%s%s\n", line_number(statement->place),
             line_at(unit, statement->before), statement->has_tasks ? " tasks" : "",
             statement->marking ? " marked" : "");
    if (statement->task)
      print_clauses(function, statement->task);
  }
}

static void print_unit(struct arena *arena, const struct unit *unit) {
  EACH (function, unit->functions)
    print_function(*function);
  any_in_unit(unit, print_callee, NULL);
  printf("%s", unit->wraps_signed ? "wraps\n" : "");
  const struct configuration configuration =
      find_configuration(arena, unit, unit->after_headers.offset, (struct reliance){0});
  if (configuration.reason)
    printf("untestable: %s\n", configuration.reason);
  EACH (spelling, configuration.spellings)
    printf("tests %s\n", spelling->use);
  EACH (constant, configuration.constants)
    printf("tests %s = %ld\n", constant->expression, constant->value);
}

int main(int count, char **arguments) {
  struct arena arena = {0};
  struct diagnostics diagnostics = {.arena = &arena};
  const struct strings flags = {.items = (const char **)arguments + 2, .count = (size_t)count - 2};
  const struct unit *unit =
      parse_unit(&arena, read_file(&arena, arguments[1]), &flags, "/nowhere", &diagnostics);
  EACH (diagnostic, diagnostics)
    print_diagnostic(stderr, diagnostic);
  if (unit)
    print_unit(&arena, unit);
  arena_free(&arena);
  return !unit;
}
