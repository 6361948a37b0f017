/* The function that runs a task region, and what its guard passes and takes back. */
#include "transforms/emit/tasks/printer.h"

#include "transforms/report/explain/tasks.h"

/* ---- Before the tasks ---- */

static void print_scratch(const struct task_printer *printer, struct outline *outline,
                          const struct given *given) {
  const struct weft_range bytes = given->bytes->sure;
  const char *name = given_name(outline, given);
  text_line(&outline->text, "weft_address %s = weft_scratch(run, %ld);", name,
            bytes.high - bytes.low + 1);
  text_line(&outline->text, "if (!%s) return false;", name);
  if (bytes.low)
    text_line(&outline->text, "%s = (weft_address)((uintptr_t)%s - %s);", name, name,
              integer_literal(printer->arena, long_type, bytes.low));
}

static void print_givens(const struct task_printer *printer, struct outline *outline) {
  EACH (each, printer->plan->code->givens) {
    const struct given *given = *each;
    if (!printer->is_in_context[given->number] || given->kind == GIVEN_PRIVATE)
      continue;
    if (given->kind == GIVEN_SCRATCH)
      print_scratch(printer, outline, given);
    const char *name = given_name(outline, given);
    text_line(&outline->text, "context->%s = %s;", name, name);
  }
}

static void print_load(const struct task_printer *printer, struct checks *checks,
                       const struct piece *piece) {
  struct outline *outline = &checks->outline;
  const char *time = range_text(checks, piece->cost.picoseconds);
  if (!piece->is_split) {
    text_line(&outline->text, "loads[%d] = (struct weft_load){1, %s.high, 0, 0};", piece->number,
              time);
    return;
  }
  const char *bytes = range_text(checks, piece->trip_bytes),
             *trips = term_text(outline, piece->loop->trips);
  if (piece->cluster->tests.count)
    trips = format(printer->arena, "context->is_whole%d ? 1 : (%s)", piece->cluster->number, trips);
  text_line(&outline->text, "loads[%d] = (struct weft_load){%s, %s.high, %s.high, %s};",
            piece->number, trips, time, bytes,
            has_part_state(piece)
                ? format(printer->arena, "sizeof(struct %s_part)", piece_name(printer, piece))
                : "0");
  EACH (memory, piece->splitting.privates) {
    const char *range = range_text(checks, memory->bytes);
    text_line(&outline->text, "context->%s = weft_add_private(&loads[%d], %s);",
              given_name(outline, memory->given), piece->number, range);
  }
}

/* ---- After them ---- */

/* Memory that the source would not have written may be read-only, or another thread's to read. */
static void print_cell(struct outline *outline, const struct memory_cell *cell, const char *value) {
  const struct type *type = cell->local->term->type;
  const char *memory = memory_text(outline, type, cell->given->address);
  if (cell->is_surely_written)
    text_line(&outline->text, "%s = %s;", memory, value);
  else
    text_line(&outline->text, "if (WEFT_DIFFER(%s, %s, %s)) %s = %s;", type_name(type),
              given_name(outline, cell->given), value, memory, value);
}

static void print_results(const struct task_plan *plan, struct outline *outline,
                          struct guard *guard) {
  struct text continuation = {.arena = outline->text.arena};
  size_t number = 0;
  EACH (result, plan->results) {
    const char *value = port_text(outline, result);
    const struct variable *variable = result->local->result;
    const struct type *type = result->local->term->type;
    EACH (cell, plan->cells)
      if (cell->local == result->local)
        print_cell(outline, cell, value);
    if (!variable)
      continue;
    print_result(&outline->text, ++number, type, format(continuation.arena, "(%s)", value));
    text_join(&continuation, " ", "%s = %s;", variable->name,
              result_text(continuation.arena, plan->run.function->unit, variable, type, number));
    guard->hands_back_pointer |= type == address_type;
  }
  guard->continuation = text_string(&continuation);
}

/* ---- The whole ---- */

static void print_body(const struct task_printer *printer, struct checks *checks,
                       struct guard *guard, const char *call) {
  const struct task_plan *plan = printer->plan;
  struct text *text = &checks->outline.text;
  text_line(text,
            "struct %s_context *const context = &(struct %s_context){.instruction_set = "
            "weft_instruction_set()};",
            printer->name, printer->name);
  print_tests(checks, plan);
  print_givens(printer, &checks->outline);
  text_line(text, "struct weft_load loads[%zu];", plan->pieces.count);
  EACH (piece, plan->pieces)
    print_load(printer, checks, *piece);
  text_line(text, "if (!%s) return false;", call);
  print_results(plan, &checks->outline, guard);
  text_line(text, "return true;");
}

static const char *argument_text(struct arena *arena, const struct given *given) {
  struct text text = {.arena = arena};
  text_print(&text, "%s",
             given->kind == GIVEN_ADDRESS ? "&"
             : given->kind == GIVEN_SIZE  ? "sizeof "
                                          : "");
  for (int level = 0; level < given->levels; level++)
    text_print(&text, "*");
  return format(arena, "%s%s", text_string(&text), given->name);
}

/* Only what the code names is passed. Own memory that it names but never touches can be anywhere.
 */
static struct strings add_arguments(const struct task_printer *printer, struct outline *body,
                                    struct guard *guard, struct text *declarations) {
  struct strings names = {0};
  EACH (each, printer->plan->code->givens) {
    const struct given *given = *each;
    if (!body->has_given[given->number])
      continue;
    if (given->kind <= GIVEN_FUNCTION) {
      APPEND(printer->arena, &names, given_name(body, given));
      APPEND(printer->arena, &guard->arguments,
             (struct guard_argument){argument_text(printer->arena, given), given->term->type});
    } else if (is_own_memory(given) && !printer->is_in_context[given->number]) {
      text_line(declarations, "const weft_address %s = run;", given_name(body, given));
    }
  }
  return names;
}

struct region_code emit_task_region(struct arena *arena, const struct emitter *emitter,
                                    const struct task_plan *plan,
                                    const struct strings *fingerprints) {
  struct task_printer printer = {arena,
                                 plan,
                                 plan->model.name,
                                 {.arena = arena},
                                 NEW_ARRAY(arena, bool, plan->code->givens.count)};
  struct region_code code = {.guard = {.name = printer.name, .run = plan->run},
                             .description = describe_tasks(arena, plan, true)};
  EACH (piece, plan->pieces)
    print_piece(&printer, *piece);
  print_graph(&printer);
  const char *call = emitter->print_task_call(&code, &printer);

  /* A call with little work should cost little, so that is tested first if it can be. */
  struct checks early = {.outline = start_outline(arena, plan->code)};
  struct checks body = {.outline = start_outline(arena, plan->code)};
  early.outline.has_given = body.outline.has_given;
  if (!needs_cells(&early, plan->shared_work))
    print_work_test(&early, plan, "obstacle = obstacle ? obstacle : WEFT_LITTLE_WORK");
  print_body(&printer, &body, &code.guard, call);

  struct text text = {.arena = arena}, declarations = {.arena = arena, .depth = 1};
  const struct strings names = add_arguments(&printer, &body.outline, &code.guard, &declarations);
  print_context(&printer, &text);
  text_print(&text, "%s", text_string(&printer.functions));
  declare_fingerprints(&text, fingerprints);
  text_line(&text, "WEFT_APART bool %s_body(struct weft_run *run%s) {", printer.name,
            parameter_list(arena, &code.guard, &names));
  test_fingerprints(&text, fingerprints);
  text_print(&text, "%s%s", text_string(&declarations), text_string(&body.outline.text));
  text_line(&text, "}\n");
  finish_region_code(&code, &text, &names, text_string(&early.outline.text));
  return code;
}
