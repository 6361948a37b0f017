/* The stages, and the helpers that they need anew, as the user's own bytes under #line. Macros
 * around the text give its names, and `return`, their new meanings. */
#include "transforms/emit/pipelines/pipelines.h"

#include "analyzer/eval/sequence.h"
#include "transforms/outline/spelling.h"

#include <string.h>

struct copyist {
  struct text *text;
  const struct pipeline_plan *plan;
  const struct guards *guards;
  const struct function *function; /* that the text comes from */
  const struct bindings *bindings;
};

/* ---- Names ---- */

static const char *type_of(const struct copyist *copyist, const struct binding *binding) {
  const struct variable *variable = binding->variable;
  struct arena *arena = copyist->text->arena;
  if (variable->type->size >= 0)
    return format(arena, "__typeof__(%s)",
                  variable->function ? variable->spelling : variable->name);
  return format(arena, "__typeof__(__typeof__(%s)[weft_size_of_object(%d) / sizeof(%s)])",
                variable->spelling, table_row(copyist->plan->pipeline, binding->object),
                variable->spelling);
}

static const char *place_of_version(const struct copyist *copyist, const struct binding *binding) {
  const bool is_helper = copyist->function != copyist->plan->pipeline->loop.function;
  return binding->object < 0
             ? "0"
             : format(copyist->text->arena, is_helper ? "weft_version_of(%d)" : "weft_at[%d]",
                      table_row(copyist->plan->pipeline, binding->object));
}

/* A stage keeps the address in a constant, which no store can change. */
static const char *meaning_of(const struct copyist *copyist, const struct binding *binding) {
  struct arena *arena = copyist->text->arena;
  if (copyist->function == copyist->plan->pipeline->loop.function)
    return format(arena, "(*weft_the_%s)", binding->variable->name);
  return format(arena, "(*(%s_type_of_%s *)%s)", copyist->plan->name, binding->variable->name,
                place_of_version(copyist, binding));
}

static void define_macro(struct text *text, const char *name, const char *rest) {
  text_print(text, "#pragma push_macro(\"%s\")\n#undef %s\n#define %s%s\n", name, name, name, rest);
}

static void drop_macro(struct text *text, const char *name) {
  text_print(text, "#undef %s\n#pragma pop_macro(\"%s\")\n", name, name);
}

static void define_binding(const struct copyist *copyist, const struct binding *binding) {
  define_macro(copyist->text, binding->variable->name,
               format(copyist->text->arena, " %s", meaning_of(copyist, binding)));
}

static void define_bindings(const struct copyist *copyist) {
  EACH (binding, *copyist->bindings)
    if (binding->means == BOUND_BY_MACRO && !binding->declaration)
      define_binding(copyist, binding);
  define_macro(copyist->text, "__func__",
               format(copyist->text->arena, " \"%s\"", copyist->function->name));
  define_macro(copyist->text, "__FUNCTION__", " __func__");
  define_macro(copyist->text, "__PRETTY_FUNCTION__", " __func__");
}

static void drop_bindings(const struct copyist *copyist) {
  EACH (binding, *copyist->bindings)
    if (binding->means == BOUND_BY_MACRO)
      drop_macro(copyist->text, binding->variable->name);
  drop_macro(copyist->text, "__func__");
  drop_macro(copyist->text, "__FUNCTION__");
  drop_macro(copyist->text, "__PRETTY_FUNCTION__");
}

static const char *callee_name(const struct pipeline_plan *plan, struct arena *arena,
                               const char *name) {
  return copy_of_helper(plan, name) ? format(arena, "%s_copy_of_%s", plan->name, name) : name;
}

static void order_calls_in(const struct copyist *copyist, const void *owner, bool begins) {
  struct arena *arena = copyist->text->arena;
  EACH (call, copyist->plan->ordered)
    if (call->owner == owner && begins)
      define_macro(copyist->text, call->name,
                   format(arena, "(...) (weft_await_earlier(), %s(__VA_ARGS__))",
                          callee_name(copyist->plan, arena, call->name)));
    else if (call->owner == owner)
      drop_macro(copyist->text, call->name);
}

/* ---- Text ---- */

static void copy_bytes(const struct copyist *copyist, struct span span) {
  const struct file *file = copyist->function->unit->file;
  if (span.begin >= span.end)
    return;
  text_print(copyist->text, "#line %zu weft_source_file\n",
             original_line((struct place){file, span.begin}));
  for (size_t offset = span.begin; offset < span.end;) {
    const struct binding *replaced = NULL;
    EACH (binding, *copyist->bindings)
      replaced = binding->means == BOUND_BY_SPELLING && CONTAINS(binding->uses, offset) ? binding
                                                                                        : replaced;
    if (replaced)
      text_print(copyist->text, "%s", meaning_of(copyist, replaced));
    else
      text_append(copyist->text, file->bytes + offset, 1);
    offset += replaced ? strlen(replaced->variable->name) : 1;
  }
  text_print(copyist->text, "\n");
}

static bool is_in_force(const struct copyist *copyist, const struct binding *binding,
                        size_t offset) {
  EACH (local, copyist->function->locals)
    if (*local != binding->variable && equal((*local)->name, binding->variable->name) &&
        (*local)->place.offset < offset &&
        (!binding->variable->function ||
         (*local)->place.offset > binding->variable->place.offset) &&
        ((*local)->storage == STORAGE_PARAMETER || offset <= (*local)->declaration->parent->end))
      return false;
  return binding->means == BOUND_BY_SPELLING &&
         (!binding->declaration || binding->declaration->end <= offset);
}

/* A guard has no members in it, so there every name can be a macro. */
static void copy_guard_line(const struct copyist *copyist, const struct guard *guard, bool opens,
                            size_t offset) {
  struct insertions lines = {0};
  emit_guard(copyist->text->arena, guard, &lines);
  EACH (binding, *copyist->bindings)
    if (is_in_force(copyist, binding, offset))
      define_binding(copyist, binding);
  text_print(copyist->text, "#line %zu weft_source_file\n%s\n",
             original_line(guard->run.statements[0]->place), lines.items[!opens].line);
  EACH (binding, *copyist->bindings)
    if (is_in_force(copyist, binding, offset))
      drop_macro(copyist->text, binding->variable->name);
}

/* One that holds both statements that are moved and others is left out. */
static bool is_copied(const struct copyist *copyist, const struct guard *guard) {
  const struct staged_loop *loop = &copyist->plan->pipeline->loop;
  const struct statements *body = &last_child(loop->loop)->children;
  if (guard->run.function != copyist->function || guard->starter)
    return false;
  const struct statement *moved =
      loop->motion.count ? body->items[body->count - loop->motion.count] : NULL;
  return !moved || copyist->function != loop->function || !lies_in(guard->run, moved) ||
         guard->run.statements[0] == moved;
}

static void copy_text(const struct copyist *copyist, struct span span) {
  const struct span all = span;
  EACH (guard, *copyist->guards)
    for (int opens = true; opens >= false && is_copied(copyist, guard); opens--) {
      const size_t offset = opens ? guard->run.statements[0]->place.offset
                                  : guard->run.statements[guard->run.count - 1]->end;
      if (offset < all.begin + !opens || offset + opens > all.end)
        continue;
      copy_bytes(copyist, (struct span){span.begin, offset});
      copy_guard_line(copyist, guard, opens, offset);
      span.begin = offset;
    }
  copy_bytes(copyist, span);
}

static void save_local(const struct copyist *copyist, const struct binding *binding) {
  const char *name = binding->variable->name;
  text_line(copyist->text, "__builtin_memcpy(%s, (const void *)&%s, sizeof %s);",
            place_of_version(copyist, binding), name, name);
}

static void copy_passage(const struct copyist *copyist, const struct passage *passage) {
  const struct pipeline *pipeline = copyist->plan->pipeline;
  order_calls_in(copyist, passage, true);
  copy_text(copyist, passage->span);
  order_calls_in(copyist, passage, false);
  if (passage->role == PASSAGE_START || passage->role == PASSAGE_STEP)
    text_line(copyist->text, ";");
  EACH (binding, *copyist->bindings)
    if (binding->declaration && binding->declaration == passage->statement &&
        binding->means != BOUND_BY_COPY) {
      if (binding->variable->initializer)
        save_local(copyist, binding);
      if (binding->means == BOUND_BY_MACRO)
        define_binding(copyist, binding);
    }
  if (pipeline->waiter != NO_STAGE && passage == pipeline->last_exit->spot.passage &&
      passage->role == PASSAGE_BODY)
    text_line(copyist->text, "weft_grant_credit();");
}

static void copy_role(const struct copyist *copyist, const struct loop_stage *stage,
                      unsigned role) {
  EACH (passage, stage->passages)
    if (passage->role == role)
      copy_passage(copyist, passage);
}

/* ---- Stages ---- */

static void open_function(const struct copyist *copyist, const char *name) {
  struct text *text = copyist->text;
  text_line(text, "\nstatic void %s_%s(struct weft_iteration *const weft_now) {",
            copyist->plan->name, name);
  EACH (declaration, copyist->plan->types) {
    text_line(text, "{");
    copy_bytes(
        &(struct copyist){text, .function = copyist->function, .bindings = &(struct bindings){0}},
        (struct span){(*declaration)->place.offset, (*declaration)->end});
  }
  text_line(text, "void *const *const weft_at = weft_now->weft_at;");
  EACH (binding, *copyist->bindings) {
    const char *type = type_of(copyist, binding), *variable = binding->variable->name;
    if (binding->means != BOUND_BY_COPY)
      text_line(text, "%s *const weft_the_%s = %s;", type, variable,
                place_of_version(copyist, binding));
    else if (binding->is_loaded && !binding->declaration)
      text_line(text, "%s %s = *(%s *)%s;", type, variable, type,
                place_of_version(copyist, binding));
    else if (!binding->declaration)
      text_line(text, "%s %s = 0;", type, variable);
  }
  define_bindings(copyist);
}

static void save_copies(const struct copyist *copyist, bool are_declared) {
  EACH (binding, *copyist->bindings)
    if (binding->means == BOUND_BY_COPY &&
        (are_declared
             ? binding->declaration && (binding->is_stored || binding->variable->initializer)
             : !binding->declaration && binding->is_stored))
      save_local(copyist, binding);
}

static void close_function(const struct copyist *copyist) {
  drop_bindings(copyist);
  save_copies(copyist, false);
  for (size_t depth = 0; depth <= copyist->plan->types.count; depth++)
    text_line(copyist->text, "}");
}

/* A `return` stores its value, and then goes round once to leave. */
static void define_return(const struct copyist *copyist) {
  const struct type *result = copyist->function->result;
  static const char value[] = " for (weft_again = 0;; weft_again = 1) \\\n  if (weft_again) goto "
                              "weft_returns; else weft_value =";
  define_macro(copyist->text, "return", result->kind == TYPE_VOID ? " goto weft_returns" : value);
}

static void print_exits(const struct copyist *copyist) {
  const struct pipeline_plan *plan = copyist->plan;
  const struct type *result = copyist->function->result;
  EACH (jump, plan->exits) {
    text_line(copyist->text, "if (0) {");
    text_line(copyist->text, "%s:",
              (*jump)->kind == STATEMENT_GOTO ? (*jump)->jump.target->label : "weft_returns");
    text_line(copyist->text, "weft_now->weft_exit = %ld;", jump - plan->exits.items + 1);
    if ((*jump)->expression)
      text_line(copyist->text, "weft_now->weft_result.weft_%s = weft_value;",
                result_member(result));
    text_line(copyist->text, "}");
  }
}

static void print_prologue(const struct copyist *copyist, const struct loop_stage *stage,
                           int number) {
  struct text *text = copyist->text;
  const struct statement *loop = copyist->plan->pipeline->loop.loop;
  if (!number)
    text_line(text, "weft_now->weft_ending = WEFT_NEVER_BEGAN;");
  if (copyist->plan->pipeline->loop.motion.count &&
      copyist->plan->pipeline->loop.motion.stage == number) {
    text_line(text, "if (weft_now->weft_resumes) {");
    copy_role(copyist, stage, PASSAGE_MOVED);
    text_line(text, "}");
  }
  if (number) {
    text_line(text, "if (weft_now->weft_ending != WEFT_GOES_ON) break;");
    return;
  }
  text_line(text, "if (!weft_now->weft_is_first) {");
  copy_role(copyist, stage, PASSAGE_STEP);
  text_line(text, "}");
  EACH (passage, stage->passages)
    if (passage->role == PASSAGE_TEST) {
      text_line(text, loop->loop.tests_first ? "if (!(" : "if (!weft_now->weft_is_first && !(");
      copy_passage(copyist, passage);
      text_line(text, ")) break;");
    }
}

/* The text stands in a loop that runs once, so `break` and `continue` can stay as they are. */
static void print_stage(struct copyist copyist, int number) {
  struct text *text = copyist.text;
  const struct pipeline_plan *plan = copyist.plan;
  const struct loop_stage *stage = &plan->pipeline->loop.stages.items[number];
  const struct type *result = copyist.function->result;
  copyist.bindings = &plan->stages[number];
  open_function(&copyist, number ? format(text->arena, "stage_%d", number) : "first_stage");
  text_line(text, "int weft_again = 0;");
  if (is_scalar(result))
    text_line(text, "%s weft_value;", builtin_name(result));
  define_return(&copyist);
  text_line(text, "for (;; weft_now->weft_ending = WEFT_CONTINUES + %d) {", 2 * number);
  text_line(text, "if (weft_again) break;");
  text_line(text, "weft_again = 1;");
  if (!number || has_prologue(stage))
    print_prologue(&copyist, stage, number);
  text_line(text, "weft_now->weft_ending = WEFT_LEAVES + %d;", 2 * number);
  text_line(text, "{");
  copy_role(&copyist, stage, PASSAGE_BODY);
  save_copies(&copyist, true);
  text_line(text, "}");
  text_line(text, "weft_now->weft_ending = WEFT_GOES_ON;");
  text_line(text, "break;");
  text_line(text, "}");
  drop_macro(text, "return");
  print_exits(&copyist);
  close_function(&copyist);
}

static void print_start(struct copyist copyist) {
  const char *name = copyist.plan->name;
  copyist.bindings = &copyist.plan->start;
  open_function(&copyist, "start");
  copy_role(&copyist, copyist.plan->pipeline->loop.stages.items, PASSAGE_START);
  save_copies(&copyist, true);
  close_function(&copyist);
  text_line(copyist.text, "\nstatic void %s_stage_0(struct weft_iteration *const weft_now) {",
            name);
  text_line(copyist.text, "if (weft_now->weft_is_first) %s_start(weft_now);", name);
  text_line(copyist.text, "%s_first_stage(weft_now);", name);
  text_line(copyist.text, "}");
}

/* ---- Helpers ---- */

/* The copy is static by its first declaration. */
static void declare_helpers(struct text *text, const struct pipeline_plan *plan) {
  struct strings globals = {0};
  EACH (helper, plan->helpers) {
    const char *name = helper->function->name, *copy = callee_name(plan, text->arena, name);
    text_line(text, "static __typeof__(%s) %s;", name, copy);
    define_macro(text, name, format(text->arena, "(...) %s(__VA_ARGS__)", copy));
    EACH (binding, helper->bindings)
      add_string(text->arena, &globals, binding->variable->name);
  }
  EACH (name, globals)
    text_line(text, "typedef __typeof__(%s) %s_type_of_%s;", *name, plan->name, *name);
}

void print_stages(struct text *text, const struct pipeline_plan *plan,
                  const struct guards *guards) {
  const struct copyist copyist = {text, plan, guards, plan->pipeline->loop.function, NULL};
  declare_helpers(text, plan);
  EACH (helper, plan->helpers) {
    const struct copyist own = {text, plan, guards, helper->function, &helper->bindings};
    const struct span span = span_of_function(helper->function);
    copy_bytes(&own, (struct span){span.begin, helper->function->body->place.offset});
    define_bindings(&own);
    order_calls_in(&own, helper->function, true);
    copy_text(&own, (struct span){helper->function->body->place.offset, span.end});
    order_calls_in(&own, helper->function, false);
    drop_bindings(&own);
  }
  for (int number = 0; number < (int)plan->pipeline->loop.stages.count; number++)
    print_stage(copyist, number);
  print_start(copyist);
  EACH (helper, plan->helpers)
    drop_macro(text, helper->function->name);
}
