/* The functions of the stages, and the copies of the helpers that they need anew. */
#include "transforms/emit/pipelines/copyist.h"
#include "transforms/outline/spelling.h"

/* ---- Stages ---- */

static void open_function(const struct copyist *copyist, const char *name) {
  struct text *text = copyist->text;
  text_line(text, "\nstatic void %s_%s(struct weft_iteration *const weft_now) {",
            copyist->plan->name, name);
  EACH (declaration, copyist->plan->types) {
    text_line(text, "{");
    copy_source(&(struct copyist){text, .function = copyist->function,
                                  .bindings = &(struct stage_bindings){0}},
                (struct span){(*declaration)->place.offset, (*declaration)->end});
  }
  text_line(text, "void *const *const weft_at = weft_now->weft_at;");
  EACH (binding, *copyist->bindings) {
    const char *type = type_of_binding(copyist, binding), *variable = binding->variable->name;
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

static bool has_role(const struct loop_stage *stage, unsigned role) {
  EACH (passage, stage->passages)
    if (passage->role == role)
      return true;
  return false;
}

static void copy_role_if(const struct copyist *copyist, const struct loop_stage *stage,
                         unsigned role, const char *condition) {
  if (!has_role(stage, role))
    return;
  text_line(copyist->text, "if (%s) {", condition);
  copy_role(copyist, stage, role);
  text_line(copyist->text, "}");
}

static const struct statement *return_of(const struct pipeline_plan *plan) {
  EACH (jump, plan->exits)
    if ((*jump)->kind == STATEMENT_RETURN)
      return *jump;
  return NULL;
}

static void print_exits(const struct copyist *copyist) {
  const struct pipeline_plan *plan = copyist->plan;
  EACH (jump, plan->exits) {
    text_line(copyist->text, "if (0) {");
    text_line(copyist->text, "%s:",
              (*jump)->kind == STATEMENT_GOTO ? (*jump)->jump.target->label : "weft_returns");
    text_line(copyist->text, "weft_now->weft_exit = %ld;", jump - plan->exits.items + 1);
    if ((*jump)->expression)
      text_line(copyist->text, "weft_now->weft_result.weft_%s = weft_value;",
                result_member(copyist->function->result));
    text_line(copyist->text, "}");
  }
}

static void print_header(const struct copyist *copyist, const struct loop_stage *stage) {
  struct text *text = copyist->text;
  const bool tests_first = copyist->plan->pipeline->loop.loop->loop.tests_first;
  text_line(text, "weft_now->weft_ending = WEFT_NEVER_BEGAN;");
  copy_role_if(copyist, stage, PASSAGE_MOVED, "weft_now->weft_resumes");
  copy_role_if(copyist, stage, PASSAGE_STEP, "!weft_now->weft_is_first");
  if (!has_role(stage, PASSAGE_TEST))
    return;
  text_line(text, "if (%s!(", tests_first ? "" : "!weft_now->weft_is_first && ");
  copy_role(copyist, stage, PASSAGE_TEST);
  text_line(text, ")) break;");
}

/* The text stands in a loop that runs once, so `break` and `continue` can stay as they are. */
static void print_stage(struct copyist copyist, int number) {
  struct text *text = copyist.text;
  const struct pipeline_plan *plan = copyist.plan;
  const struct loop_stage *stage = &plan->pipeline->loop.stages.items[number];
  copyist.bindings = &plan->stages[number];
  open_function(&copyist, has_role(stage, PASSAGE_START) ? "after_start"
                                                         : format(text->arena, "stage_%d", number));
  if (return_of(plan) && return_of(plan)->expression)
    text_line(text, "%s weft_value;", builtin_name(copyist.function->result));
  text_line(text, "int weft_again = 0;");
  text_line(text, "for (; !weft_again++; weft_now->weft_ending = WEFT_CONTINUES + %d) {",
            2 * number);
  if (!number) {
    print_header(&copyist, stage);
  } else if (has_prologue(stage)) {
    copy_role_if(&copyist, stage, PASSAGE_MOVED, "weft_now->weft_resumes");
    text_line(text, "if (weft_now->weft_ending != WEFT_GOES_ON) break;");
  }
  text_line(text, "weft_now->weft_ending = WEFT_LEAVES + %d;", 2 * number);
  text_line(text, "{");
  copy_role(&copyist, stage, PASSAGE_BODY);
  save_copies(&copyist, true);
  text_line(text, "}");
  text_line(text, "weft_now->weft_ending = WEFT_GOES_ON;");
  text_line(text, "break;");
  text_line(text, "}");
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
  text_line(copyist.text, "%s_after_start(weft_now);", name);
  text_line(copyist.text, "}");
}

/* A `return` with a value stores it, and then goes round once to leave. */
static void print_all_stages(const struct copyist *copyist) {
  static const char with_value[] = " for (weft_again = 0;; weft_again = 1) \\\n"
                                   "  if (weft_again) goto weft_returns; else weft_value =";
  const struct staged_loop *loop = &copyist->plan->pipeline->loop;
  const struct statement *leaving = return_of(copyist->plan);
  define_function_name(copyist->text, loop->function);
  if (leaving)
    define_macro(copyist->text, "return", leaving->expression ? with_value : " goto weft_returns");
  for (int number = 0; number < (int)loop->stages.count; number++)
    print_stage(*copyist, number);
  if (has_role(loop->stages.items, PASSAGE_START))
    print_start(*copyist);
  if (leaving)
    drop_macro(copyist->text, "return");
  drop_function_name(copyist->text);
}

/* ---- Helpers ---- */

/* The copy is static by its first declaration. */
static void declare_helpers(struct text *text, const struct pipeline_plan *plan) {
  struct strings globals = {0};
  EACH (helper, plan->helpers) {
    const char *name = helper->function->name, *copy = name_of_callee(plan, text->arena, name);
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
    copy_source(&own, (struct span){span.begin, helper->function->body->place.offset});
    define_function_name(text, helper->function);
    define_bindings(&own);
    order_calls_in(&own, helper->function, true);
    copy_with_guards(&own, (struct span){helper->function->body->place.offset, span.end});
    order_calls_in(&own, helper->function, false);
    drop_bindings(&own);
    drop_function_name(text);
  }
  print_all_stages(&copyist);
  EACH (helper, plan->helpers)
    drop_macro(text, helper->function->name);
}
