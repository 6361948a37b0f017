#include "transforms/emit/pipelines/copyist.h"

#include <string.h>

/* ---- Names ---- */

const char *type_of_binding(const struct copyist *copyist, const struct stage_binding *binding) {
  const struct variable *variable = binding->variable;
  struct arena *arena = copyist->text->arena;
  if (variable->type->size >= 0)
    return format(arena, "__typeof__(%s)",
                  variable->function ? variable->spelling : variable->name);
  return format(arena, "__typeof__(__typeof__(%s)[weft_size_of_object(%d) / sizeof(%s)])",
                variable->spelling, table_row(copyist->plan->pipeline, binding->object),
                variable->spelling);
}

const char *place_of_version(const struct copyist *copyist, const struct stage_binding *binding) {
  const bool is_helper = copyist->function != copyist->plan->pipeline->loop.function;
  return binding->object < 0
             ? "0"
             : format(copyist->text->arena, is_helper ? "weft_version_of(%d)" : "weft_at[%d]",
                      table_row(copyist->plan->pipeline, binding->object));
}

/* A stage keeps the address in a constant, which no store can change. */
static const char *meaning_of(const struct copyist *copyist, const struct stage_binding *binding) {
  struct arena *arena = copyist->text->arena;
  if (copyist->function == copyist->plan->pipeline->loop.function)
    return format(arena, "(*weft_the_%s)", binding->variable->name);
  return format(arena, "(*(%s_type_of_%s *)%s)", copyist->plan->name, binding->variable->name,
                place_of_version(copyist, binding));
}

void define_macro(struct text *text, const char *name, const char *rest) {
  text_print(text, "#pragma push_macro(\"%s\")\n#undef %s\n#define %s%s\n", name, name, name, rest);
}

void drop_macro(struct text *text, const char *name) {
  text_print(text, "#undef %s\n#pragma pop_macro(\"%s\")\n", name, name);
}

static void define_binding(const struct copyist *copyist, const struct stage_binding *binding) {
  define_macro(copyist->text, binding->variable->name,
               format(copyist->text->arena, " %s", meaning_of(copyist, binding)));
}

void define_bindings(const struct copyist *copyist) {
  EACH (binding, *copyist->bindings)
    if (binding->means == BOUND_BY_MACRO && !binding->declaration)
      define_binding(copyist, binding);
}

void drop_bindings(const struct copyist *copyist) {
  EACH (binding, *copyist->bindings)
    if (binding->means == BOUND_BY_MACRO)
      drop_macro(copyist->text, binding->variable->name);
}

static const char *const FUNCTION_NAMES[] = {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"};

void define_function_name(struct text *text, const struct function *function) {
  for (size_t index = 0; index < COUNT(FUNCTION_NAMES); index++)
    define_macro(text, FUNCTION_NAMES[index], format(text->arena, " \"%s\"", function->name));
}

void drop_function_name(struct text *text) {
  for (size_t index = 0; index < COUNT(FUNCTION_NAMES); index++)
    drop_macro(text, FUNCTION_NAMES[index]);
}

const char *name_of_callee(const struct pipeline_plan *plan, struct arena *arena,
                           const char *name) {
  return copy_of_helper(plan, name) ? format(arena, "%s_copy_of_%s", plan->name, name) : name;
}

void order_calls_in(const struct copyist *copyist, const void *owner, bool begins) {
  struct arena *arena = copyist->text->arena;
  EACH (call, copyist->plan->ordered)
    if (call->owner == owner && begins)
      define_macro(copyist->text, call->name,
                   format(arena, "(...) (weft_await_earlier(), %s(__VA_ARGS__))",
                          name_of_callee(copyist->plan, arena, call->name)));
    else if (call->owner == owner)
      drop_macro(copyist->text, call->name);
}

/* ---- Text ---- */

void copy_source(const struct copyist *copyist, struct span span) {
  const struct file *file = copyist->function->unit->file;
  if (span.begin >= span.end)
    return;
  text_print(copyist->text, "#line %zu weft_source_file\n",
             original_line((struct place){file, span.begin}));
  for (size_t offset = span.begin; offset < span.end;) {
    const struct stage_binding *replaced = NULL;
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

static bool is_in_force(const struct copyist *copyist, const struct stage_binding *binding,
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

static bool is_bound(const struct copyist *copyist, int object) {
  EACH (binding, *copyist->bindings)
    if (binding->object == object)
      return true;
  return false;
}

/* A region has its helpers inlined, so its guard may pass globals that the text does not name. */
static void bind_other_globals(const struct copyist *copyist, size_t offset, bool begins) {
  const struct pipeline *pipeline = copyist->plan->pipeline;
  EACH (object, pipeline->objects) {
    const struct variable *global = object->resource->variable;
    const int number = (int)(object - pipeline->objects.items);
    if (!object->has_versions || !global || global->function || is_bound(copyist, number) ||
        !is_in_force(copyist, &(struct stage_binding){global, .means = BOUND_BY_SPELLING}, offset))
      continue;
    if (begins)
      define_macro(copyist->text, global->name,
                   format(copyist->text->arena, " (*(__typeof__(%s) *)weft_version_of(%d))",
                          global->name, table_row(pipeline, number)));
    else
      drop_macro(copyist->text, global->name);
  }
}

/* A guard has no members in it, so there every name can be a macro. */
static void copy_guard_line(const struct copyist *copyist, const struct guard *guard, bool opens,
                            size_t offset) {
  struct insertions lines = {0};
  emit_guard(copyist->text->arena, guard, &lines);
  EACH (binding, *copyist->bindings)
    if (is_in_force(copyist, binding, offset))
      define_binding(copyist, binding);
  bind_other_globals(copyist, offset, true);
  text_print(copyist->text, "#line %zu weft_source_file\n%s\n",
             original_line(guard->run.statements[0]->place), lines.items[!opens].line);
  bind_other_globals(copyist, offset, false);
  EACH (binding, *copyist->bindings)
    if (is_in_force(copyist, binding, offset))
      drop_macro(copyist->text, binding->variable->name);
}

void copy_with_guards(const struct copyist *copyist, struct span span) {
  const struct span all = span;
  EACH (guard, *copyist->guards)
    for (int opens = true; opens >= false && guard->run.function == copyist->function; opens--) {
      const size_t offset = opens ? guard->run.statements[0]->place.offset
                                  : guard->run.statements[guard->run.count - 1]->end;
      if (offset < all.begin + !opens || offset + opens > all.end)
        continue;
      copy_source(copyist, (struct span){span.begin, offset});
      copy_guard_line(copyist, guard, opens, offset);
      span.begin = offset;
    }
  copy_source(copyist, span);
}

void save_local(const struct copyist *copyist, const struct stage_binding *binding) {
  const char *name = binding->variable->name;
  if (binding->is_status)
    text_line(copyist->text, "if (%s) __atomic_fetch_or((%s *)%s, %s, __ATOMIC_RELAXED);", name,
              type_of_binding(copyist, binding), place_of_version(copyist, binding), name);
  else
    text_line(copyist->text, "__builtin_memcpy(%s, (const void *)&%s, sizeof %s);",
              place_of_version(copyist, binding), name, name);
}

static void copy_passage(const struct copyist *copyist, const struct passage *passage) {
  const struct pipeline *pipeline = copyist->plan->pipeline;
  if (passage->statement && passage->statement->kind == STATEMENT_LABEL) {
    text_line(copyist->text, "%s:;", passage->statement->label);
    return;
  }
  order_calls_in(copyist, passage, true);
  copy_with_guards(copyist, passage->span);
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

void copy_role(const struct copyist *copyist, const struct loop_stage *stage, unsigned role) {
  EACH (passage, stage->passages)
    if (passage->role == role)
      copy_passage(copyist, passage);
}
