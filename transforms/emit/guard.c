#include "transforms/emit/guard.h"

#include "analyzer/eval/sequence.h"
#include "analyzer/source/written.h"
#include "transforms/outline/spelling.h"

#include <string.h>

const char *builtin_name(const struct type *type) {
  static const char *const integers[][2] = {[1] = {"unsigned char", "signed char"},
                                            [2] = {"unsigned short", "short"},
                                            [4] = {"unsigned", "int"},
                                            [8] = {"unsigned long", "long"}};
  if (type->kind == TYPE_POINTER)
    return "void *";
  if (type->kind == TYPE_REAL)
    return type->size == 8 ? "double" : "float";
  return type->is_bool ? "_Bool" : integers[type->size][type->is_signed];
}

const char *result_text(struct arena *arena, const struct unit *unit, const struct variable *target,
                        const struct type *type, size_t number) {
  const char *value = format(arena, "weft_%s(%zu)", result_member(type), number);
  if (unit->is_cpp && target) /* which converts neither to a pointer nor to an enumeration */
    return format(arena, "(__typeof__(%s))%s", target->name, value);
  if (type->kind == TYPE_POINTER)
    return value;
  return format(arena, "(%s)%s", builtin_name(type->is_bool ? int_type : type),
                value); /* for C89 */
}

bool names_conditional_text(const struct guard *guard) {
  const struct function *function = guard->run.function;
  return *guard->continuation &&
         has_conditional(function->unit,
                         (struct span){function->place.offset, function->body->end});
}

static const char *call_text(struct arena *arena, const struct guard *guard) {
  struct text arguments = {.arena = arena};
  EACH (argument, guard->arguments)
    text_join(&arguments, ", ", "%s", argument->text);
  return format(arena, "%s(%s)", guard->name, text_string(&arguments));
}

void insert_line(struct arena *arena, struct insertions *insertions, struct insertion line,
                 bool is_early) {
  APPEND(arena, insertions, line);
  size_t index = insertions->count - 1;
  for (; index && insertions->items[index - 1].offset + is_early > line.offset; index--)
    insertions->items[index] = insertions->items[index - 1];
  insertions->items[index] = line;
}

void emit_guard(struct arena *arena, const struct guard *guard, struct insertions *insertions) {
  const struct run run = guard->run;
  const struct statement *first = run.statements[0], *last = run.statements[run.count - 1];
  const char *call = call_text(arena, guard), *then = guard->continuation;
  if (names_conditional_text(guard))
    then = format(arena, "weft_then(%s)", then);
  const char *opener = *then ? format(arena, "if (%s) { %s } else {", call, then)
                             : format(arena, "if (!%s) {", call);
  const char *closer = "}";
  if (keeps_scope(run)) { /* braces would end the life of a declaration */
    opener = format(arena, "if (%s) goto %s_done;", call, guard->name);
    closer = format(arena, "if (0) { %s_done: %s }", guard->name, *then ? then : ";");
  } else if (first->parent->kind != STATEMENT_BLOCK || first->parent->is_unwritten) {
    opener = format(arena, "{ %s", opener);
    closer = "} }";
  }
  const char *line = run.function->unit->file->bytes + first->before.offset;
  const int indentation = (int)strspn(line, " \t");
  insert_line(arena, insertions,
              (struct insertion){first->before.offset,
                                 format(arena, "%.*s%s " GUARD_MARK, indentation, line, opener)},
              false);
  insert_line(arena, insertions,
              (struct insertion){last->after.offset,
                                 format(arena, "%.*s%s " GUARD_MARK, indentation, line, closer)},
              false);
}
