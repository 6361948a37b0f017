#include "transforms/outline/outline.h"

#include "transforms/outline/spelling.h"

static int label_of(struct outline *outline, const struct step *step) {
  return REMEMBERED(outline->text.arena, &outline->labels, step, ++outline->label_count);
}

/* The compiler rounds a call of constants correctly, and libm may not. Inlining and unrolling make
 * new constants, so those are hidden from it. */
static const char *call_text(struct outline *outline, const struct step *call) {
  struct arena *arena = outline->text.arena;
  struct text types = {.arena = arena}, arguments = {.arena = arena};
  bool hides = call->call.math && call->call.math->is_inexact;
  EACH (argument, call->call.arguments)
    hides &= (*argument)->kind != TERM_REAL || call->call.arguments.count > 1;
  EACH (each, call->call.arguments) {
    const struct term *argument = *each;
    text_join(&types, ", ", "%s", type_name(argument->type));
    text_join(&arguments, ", ", hides && argument->kind != TERM_REAL ? "WEFT_HIDDEN(%s)" : "%s",
              term_text(outline, argument));
  }
  if (call->call.math)
    return format(arena, "__builtin_%s(%s)", call->call.name, text_string(&arguments));
  return format(arena, "((%s (*)(%s))(uintptr_t)%s)(%s)",
                call->local ? type_name(call->local->term->type) : "void",
                types.length ? text_string(&types) : "void", term_text(outline, call->address),
                text_string(&arguments));
}

static void print_if(struct outline *outline, const struct step *step) {
  text_line(&outline->text, "if (%s) {", term_text(outline, step->value));
  print_steps(outline, &step->body);
  if (step->other.count)
    text_line(&outline->text, "} else {");
  print_steps(outline, &step->other);
  text_line(&outline->text, "}");
}

void print_loop_hint(struct outline *outline, const struct step *loop) {
  if (loop->scope.is_independent && !outline->kernel)
    text_line(&outline->text, "WEFT_INDEPENDENT");
}

/* A hint needs the condition in the loop's head, so the steps before the test are printed twice. */
static void print_loop(struct outline *outline, const struct step *loop) {
  struct text *text = &outline->text;
  if (loop->other.count && !loop->scope.is_independent) {
    text_line(text, "for (;;) {");
    print_steps(outline, &loop->other);
    text_line(text, "if (!(%s)) break;", term_text(outline, loop->value));
    print_steps(outline, &loop->body);
  } else {
    print_steps(outline, &loop->other);
    print_loop_hint(outline, loop);
    text_line(text, "while (%s) {", term_text(outline, loop->value));
    print_steps(outline, &loop->body);
    print_steps(outline, &loop->other);
  }
  text_line(text, "}");
}

static const char *value_text(struct outline *outline, const struct step *step) {
  if (step->kind == STEP_LOAD)
    return memory_text(outline, step->local->term->type, step->address);
  return step->kind == STEP_CALL ? call_text(outline, step) : term_text(outline, step->value);
}

static void print_assignment(struct outline *outline, const struct step *step) {
  const bool wraps = outline->wraps;
  outline->wraps |= step->is_speculated;
  const char *value = value_text(outline, step);
  outline->wraps = wraps;
  if (step->kind == STEP_STORE)
    text_line(&outline->text, "%s = %s;", memory_text(outline, step->value->type, step->address),
              value);
  else if (step->local)
    text_line(&outline->text, "%s = %s;", local_name(outline, step->local), value);
  else
    text_line(&outline->text, "%s;", value);
}

static void print_plainly(struct outline *outline, struct step *step) {
  if (step->kind <= STEP_CALL)
    print_assignment(outline, step);
  else if (step->kind == STEP_IF)
    print_if(outline, step);
  else if (step->kind == STEP_LOOP)
    print_loop(outline, step);
  else if (step->kind == STEP_BLOCK)
    print_steps(outline, &step->body);
  else if (step->kind == STEP_LEAVE)
    text_line(&outline->text, "goto after_%d;", label_of(outline, step->target));
}

static void print_step(struct outline *outline, struct step *step) {
  if (!outline->kernel || !outline->kernel->print_step(outline, step))
    print_plainly(outline, step);
  if (map_find_address(&outline->labels, step))
    text_line(&outline->text, "after_%d:;", label_of(outline, step));
}

void print_steps(struct outline *outline, const struct steps *steps) {
  EACH (step, *steps)
    print_step(outline, *step);
}

void declare_locals(struct outline *outline, struct text *text) {
  EACH (local, outline->code->locals)
    if (outline->has_local[(*local)->number])
      text_line(text, "%s %s = 0;", type_name((*local)->term->type), local_name(outline, *local));
}
