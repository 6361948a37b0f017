#include "transforms/emit/guard.h"

#include "analyzer/source/parse.h"

#include <string.h>

/* Without a header, the types must have C's own names. */
static const char *builtin_name(const struct type *type) {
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

/* ---- The guard ---- */

static const char *result_text(struct arena *arena, const struct node *exit, size_t index) {
  const struct node *value = input(exit, index);
  const enum type_kind kind = value->type->kind;
  if (is_literal(value))
    return format(arena, "%ld", value->integer);
  if (kind == TYPE_POINTER)
    return format(arena, "weft_pointer(%zu)", index + 1);
  const struct type *type = value->type->is_bool ? int_type : value->type; /* for C89 */
  return format(arena, "(%s)weft_%s(%zu)", builtin_name(type),
                kind == TYPE_REAL ? "real" : "integer", index + 1);
}

static const char *exit_text(struct arena *arena, const struct node *node) {
  const struct exit *exit = node->exit;
  struct text text = {.arena = arena};
  for (size_t index = 0; index < exit->assigned.count; index++)
    text_join(&text, " ", "%s = %s;", exit->assigned.items[index]->name,
              result_text(arena, node, index));
  if (exit->jump == JUMP_RETURN && node->operands.count > exit->assigned.count)
    text_join(&text, " ", "return %s;", result_text(arena, node, exit->assigned.count));
  else if (exit->jump == JUMP_GOTO)
    text_join(&text, " ", "goto %s;", exit->target->label);
  else if (exit->jump)
    text_join(&text, " ", "%s;",
              exit->jump == JUMP_RETURN  ? "return"
              : exit->jump == JUMP_BREAK ? "break"
                                         : "continue");
  return text_string(&text);
}

/* What the program does once the region has run. */
static const char *continuation(struct arena *arena, const struct region_plan *plan) {
  if (plan->exits.count == 1)
    return exit_text(arena, plan->exits.items[0]);
  struct text text = {.arena = arena};
  bool has_plain_exit = false;
  for (size_t number = 0; number < plan->exits.count; number++) {
    const char *action = exit_text(arena, plan->exits.items[number]);
    has_plain_exit |= !*action;
    if (*action && number + 1 == plan->exits.count && !has_plain_exit)
      text_join(&text, " else ", "{ %s }", action);
    else if (*action)
      text_join(&text, " else ", "if (weft_integer(0) == %zu) { %s }", number, action);
  }
  return text_string(&text);
}

/* Whether other flags may take away a variable or a label that the continuation names. */
static bool names_conditional_text(const struct region_plan *plan) {
  const struct function *function = plan->region->run.function;
  EACH (node, plan->exits)
    if ((*node)->exit->assigned.count || (*node)->exit->jump)
      return has_conditional(function->unit,
                             (struct span){function->place.offset, function->body->end});
  return false;
}

static const char *call_text(struct arena *arena, const struct region_plan *plan) {
  struct text arguments = {.arena = arena};
  EACH (each, plan->arguments)
    text_join(&arguments, ", ", "%s%s", (*each)->argument.is_address ? "&" : "",
              (*each)->argument.variable->name);
  return format(arena, "%s(%s)", plan->name, text_string(&arguments));
}

void emit_guard(struct arena *arena, const struct region_plan *plan,
                struct insertions *insertions) {
  const struct run run = plan->region->run;
  const struct statement *first = run.statements[0], *last = run.statements[run.count - 1];
  const char *call = call_text(arena, plan), *then = continuation(arena, plan);
  if (names_conditional_text(plan))
    then = format(arena, "weft_then(%s)", then);
  const char *opener = *then ? format(arena, "if (%s) { %s } else {", call, then)
                             : format(arena, "if (!%s) {", call);
  const char *closer = "}";
  if (plan->region->keeps_scope) { /* braces would end the life of a declaration */
    opener = format(arena, "if (%s) goto %s_done;", call, plan->name);
    closer = format(arena, "if (0) { %s_done: %s }", plan->name, *then ? then : ";");
  } else if (first->parent->kind != STATEMENT_BLOCK || first->parent->is_unwritten) {
    opener = format(arena, "{ %s", opener);
    closer = "} }";
  }
  const char *line = run.function->unit->file->bytes + first->before.offset;
  const int indentation = (int)strspn(line, " \t");
  APPEND(arena, insertions,
         (struct insertion){first->before.offset,
                            format(arena, "%.*s%s " GUARD_MARK, indentation, line, opener)});
  APPEND(arena, insertions,
         (struct insertion){last->after.offset,
                            format(arena, "%.*s%s " GUARD_MARK, indentation, line, closer)});
}

/* ---- The header ---- */

const char *fingerprint_name(struct arena *arena, const struct configuration *configuration) {
  return format(arena, "weft_source_%016lx", configuration->fingerprint);
}

static const char *differs(struct arena *arena, const char *what) {
  return c_literal(arena, format(arena, "rewritten under other flags: %s", what));
}

static void print_spellings(struct text *text, const struct configuration *configuration) {
  print_suspension(text, &configuration->suspended);
  EACH (spelling, configuration->spellings)
    text_line(text, "if (!weft_same_tokens(weft_spell((%s)), %s)) return %s;", spelling->use,
              c_literal(text->arena, spelling->expansion), differs(text->arena, spelling->use));
  print_restoration(text, &configuration->suspended);
}

/* The tests that the preprocessor cannot make. */
static void print_test_function(struct text *text, const struct header *header) {
  const struct configuration *configuration = header->configuration;
  if (configuration->spellings.count) {
    text_line(text,
              "#define weft_quote(weft_1) #weft_1\n#define weft_spell(weft_1) weft_quote(weft_1)");
    text_line(text, "int weft_same_tokens(const char *, const char *);");
  }
  EACH (name, header->linked_helpers)
    text_line(text, "__attribute__((__weakref__(\"__wrap_%s\"))) static void weft_wrap_%s(void);",
              *name, *name);
  text_line(text, "static __inline__ const char *weft_obstacle(void) {");
  print_spellings(text, configuration);
  EACH (constant, configuration->constants)
    text_line(text, "if ((long)(%s) != %ld) return %s;", constant->expression, constant->value,
              differs(text->arena, constant->subject));
  EACH (name, header->linked_helpers)
    text_line(text, "if (weft_wrap_%s) return \"the link wraps %s\";", *name, *name);
  text_line(text, "return 0;");
  text_line(text, "}");
}

/* Defines weft_obstacle as why the regions must not run, or as null. */
static void print_tests(struct text *text, const struct header *header) {
  const struct configuration *configuration = header->configuration;
  struct arena *arena = text->arena;
  text_line(text, "#if __SIZEOF_LONG__ != 8 || __SIZEOF_POINTER__ != 8");
  text_line(text, "#define weft_obstacle() \"rewritten for a 64-bit target\"");
  EACH (condition, configuration->conditions) {
    text_line(text, condition->holds ? "#elif !(%s)" : "#elif %s", condition->text);
    text_line(text, "#define weft_obstacle() %s", differs(arena, condition->subject));
  }
  text_line(text, "#else\n#define weft_same_conditions");
  if (configuration->spellings.count || configuration->constants.count ||
      header->linked_helpers.count)
    print_test_function(text, header);
  else
    text_line(text, "#define weft_obstacle() ((const char *)0)");
  text_line(text, "#endif");
}

/* Under other conditions the arguments may not even be declared, so they are dropped. The call is
 * then plainly false, or the compiler would warn of what the guard skips. */
static void print_region(struct text *text, const struct region_plan *plan, const char *symbol) {
  struct text types = {.arena = text->arena}, names = {.arena = text->arena};
  struct text values = {.arena = text->arena}, zeros = {.arena = text->arena};
  for (size_t index = 0; index < plan->arguments.count; index++) {
    const char *type = builtin_name(plan->arguments.items[index]->type);
    text_print(&types, ", %s", type);
    text_join(&names, ", ", "weft_%zu", index + 1);
    /* A plain cast of a pointer to const would draw -Wcast-qual. */
    text_print(&values, ", (%s)%s(weft_%zu)", type, ends_with(type, "*") ? "(unsigned long)" : "",
               index + 1);
    text_print(&zeros, ", 0");
  }
  const char *start =
      format(text->arena, "#define %s(%s) \\\n  (%s(__FILE__, __LINE__, weft_obstacle()",
             plan->name, text_string(&names), symbol);
  text_line(text, "\nint %s(const char *, int, const char *%s);", symbol, text_string(&types));
  text_line(text, "#ifdef weft_same_conditions\n%s%s))\n#else\n%s%s) && 0)\n#endif", start,
            text_string(&values), start, text_string(&zeros));
}

static void print_continuation_macro(struct text *text, const struct region_plans *plans) {
  EACH (plan, *plans)
    if (names_conditional_text(*plan)) {
      text_line(text, "#ifdef weft_same_conditions\n#define weft_then(weft_1) weft_1");
      text_line(text, "#else\n#define weft_then(weft_1) ;\n#endif");
      return;
    }
}

static bool hands_back_pointer(const struct region_plan *plan) {
  EACH (exit, plan->exits)
    for (size_t index = 0; index < (*exit)->operands.count; index++)
      if (input(*exit, index)->type->kind == TYPE_POINTER)
        return true;
  return false;
}

/* Two of gcc's optional warnings object to guards, which under -Werror would stop the build. */
static void print_exemptions(struct text *text, const struct region_plans *plans) {
  struct strings warnings = {0};
  EACH (plan, *plans) {
    if ((*plan)->region->keeps_scope)
      add_string(text->arena, &warnings, "jump-misses-init");
    if (hands_back_pointer(*plan))
      add_string(text->arena, &warnings, "c++-compat");
  }
  EACH (warning, warnings)
    text_line(text, "#ifndef __clang__\n#pragma GCC diagnostic ignored \"-W%s\"\n#endif", *warning);
}

const char *emit_header(struct arena *arena, const struct header *header) {
  struct text text = {.arena = arena};
  text_line(&text, GENERATED_BANNER ". Do not edit: change the source, and rewrite it. */");
  text_line(&text, "#ifndef weft_header_included\n#define weft_header_included");
  text_line(&text, "#pragma GCC system_header\n");
  text_line(&text,
            "/* Under other flags the source may mean something else, and runs as it is. */");
  print_tests(&text, header);
  if (header->is_relied_on) {
    const char *name = fingerprint_name(arena, header->configuration);
    text_line(&text, "\n/* Regions in other files have this file's helpers in them. */");
    text_line(&text, "__attribute__((__weak__, __visibility__(\"default\"))) int %s(void);", name);
    text_line(&text, "int %s(void) { return !weft_obstacle(); }", name);
  }
  if (header->plans->count)
    text_line(&text, "\nlong weft_integer(int);\ndouble weft_real(int);\nvoid *weft_pointer(int);");
  print_exemptions(&text, header->plans);
  print_continuation_macro(&text, header->plans);
  for (size_t index = 0; index < header->plans->count; index++)
    print_region(&text, header->plans->items[index], header->symbols.items[index]);
  text_line(&text, "\n#endif");
  return text_string(&text);
}
