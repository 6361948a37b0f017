/* The functions that run a piece, and that merge the parts of a split loop. */
#include "transforms/emit/tasks/printer.h"

const char *piece_name(const struct task_printer *printer, const struct piece *piece) {
  return format(printer->arena, "%s_piece%d", printer->name, piece->number);
}

const char *slot_name(struct arena *arena, const struct slot *slot) {
  return numbered_name(arena, slot->local->name, "s", slot->number);
}

const char *port_text(struct outline *outline, const struct port *port) {
  if (port->slot)
    return format(outline->text.arena, "context->%s", slot_name(outline->text.arena, port->slot));
  return port->value ? term_text(outline, port->value) : "0";
}

void print_inputs(struct outline *outline, const struct piece *piece) {
  EACH (input, piece->inputs)
    text_line(&outline->text, "%s = %s;", local_name(outline, input->local),
              port_text(outline, input));
}

static void print_outputs(struct outline *outline, const struct piece *piece) {
  EACH (output, piece->outputs)
    if (output->slot)
      text_line(&outline->text, "%s = %s;", port_text(outline, output),
                local_name(outline, output->local));
}

/* A variable that steps may wrap on its way, though the loop's own additions do not overflow. */
void print_wrapping(struct outline *outline, const struct steps *steps) {
  const bool wraps = outline->wraps;
  outline->wraps = true;
  print_steps(outline, steps);
  outline->wraps = wraps;
}

/* ---- Running ---- */

static void print_resumption(struct outline *outline, const struct parts *parts) {
  struct text *text = &outline->text;
  print_steps(outline, &parts->start);
  if (parts->kept.count) {
    text_line(text, "if (state->is_started) {");
    EACH (kept, parts->kept)
      text_line(text, "%s = state->kept%d;", local_name(outline, kept->local),
                kept->partial->number);
    text_line(text, "}");
    text_line(text, "state->is_started = true;");
  }
  text_line(text, "%s = first;", local_name(outline, parts->first));
  print_wrapping(outline, &parts->resume);
}

static void print_part(const struct task_printer *printer, struct outline *outline,
                       const struct piece *piece) {
  struct text *text = &outline->text;
  const struct step *loop = piece->loop->step;
  if (has_part_state(piece))
    text_line(text, "struct %s_part *const state = part;", piece_name(printer, piece));
  if (piece->cluster->tests.count)
    text_line(text, "if (context->is_whole%d) end = %s;", piece->cluster->number,
              term_text(outline, piece->loop->trips));
  print_resumption(outline, &piece->parts);
  print_loop_hint(outline, loop);
  text_line(text, "for (long trip = first; trip < end; trip++) {");
  print_steps(outline, &loop->other);
  print_steps(outline, &loop->body);
  text_line(text, "}");
  EACH (kept, piece->parts.kept)
    text_line(text, "state->kept%d = %s;", kept->partial->number, local_name(outline, kept->local));
}

static bool is_parameter(const struct given *given) {
  return given->term->type == address_type && given->kind != GIVEN_STACK;
}

static const char *given_source(struct task_printer *printer, struct outline *outline,
                                const struct given *given) {
  const char *name = given_name(outline, given);
  printer->is_in_context[given->number] = true;
  return format(
      printer->arena,
      given->kind == GIVEN_PRIVATE ? "weft_private_base(part, context->%s)" : "context->%s", name);
}

void finish_function(struct task_printer *printer, struct outline *outline, bool has_parameters) {
  struct text *text = &printer->functions;
  EACH (each, printer->plan->code->givens) {
    const struct given *given = *each;
    if (!outline->has_given[given->number] || (has_parameters && is_parameter(given)))
      continue;
    if (given->kind == GIVEN_STACK)
      text_line(text, "char %s[%ld] __attribute__((__aligned__(64)));", given_name(outline, given),
                given->bytes->sure.high + 1);
    else
      text_line(text, "const %s %s = %s;", type_name(given->term->type), given_name(outline, given),
                given_source(printer, outline, given));
  }
  declare_locals(outline, text);
  text_print(text, "%s", text_string(&outline->text));
  text_line(text, "}\n");
}

/* The pointers are parameters, since only there does `restrict` help. The guard has tested it. */
static void print_variants(struct task_printer *printer, struct outline *outline,
                           const struct piece *piece) {
  struct arena *arena = printer->arena;
  struct text *text = &printer->functions;
  struct text parameters = {.arena = arena}, names = {.arena = arena}, values = {.arena = arena};
  const char *name = piece_name(printer, piece);
  text_print(&parameters, "struct %s_context *context, void *part, long first, long end",
             printer->name);
  EACH (given, printer->plan->code->givens)
    if (outline->has_given[(*given)->number] && is_parameter(*given)) {
      text_print(&parameters, ",\n    void *%s%s", piece->may_restrict ? "restrict " : "",
                 given_name(outline, *given));
      text_print(&names, ", %s", given_name(outline, *given));
      text_print(&values, ",\n      %s", given_source(printer, outline, *given));
    }
  text_line(text, "WEFT_BODY void %s_body(bool has_masks, %s) {", name, text_string(&parameters));
  finish_function(printer, outline, true);
  text_line(text, "WEFT_PIECE_VARIANTS(%s, (%s),\n    context, part, first, end%s)\n", name,
            text_string(&parameters), text_string(&names));
  text_line(text, "static void %s(void *shared, void *part, long first, long end) {", name);
  text_line(text, "struct %s_context *const context = shared;", printer->name);
  text_line(text, "%s_variants[context->instruction_set%s](context, part, first, end%s);", name,
            piece->gathers ? " > 0" : "", text_string(&values));
  text_line(text, "}\n");
}

static void print_run(struct task_printer *printer, const struct piece *piece) {
  struct outline outline = start_outline(printer->arena, printer->plan->code);
  print_inputs(&outline, piece);
  if (piece->is_split) {
    print_part(printer, &outline, piece);
  } else {
    print_steps(&outline, &piece->steps);
    print_outputs(&outline, piece);
  }
  if (has_step(&piece->steps, STEP_LOOP)) {
    print_variants(printer, &outline, piece);
    return;
  }
  text_line(&printer->functions, "static void %s(void *shared, void *part, long first, long end) {",
            piece_name(printer, piece));
  text_line(&printer->functions, "struct %s_context *const context = shared;", printer->name);
  finish_function(printer, &outline, false);
}

/* ---- Merging ---- */

/* Bins are added up. Of scratch memory, the last iteration's stays. */
void print_private_merge(struct task_printer *printer, struct outline *outline,
                         const struct piece *piece, const struct private_memory *memory) {
  const char *base = term_text(outline, memory->base), *name = given_name(outline, memory->given);
  outline->has_given[memory->given->number] = false; /* no single part's is meant */
  printer->is_in_context[memory->given->number] = true;
  if (memory->counted)
    text_line(&outline->text, "WEFT_ADD_BINS(uint%ld_t, %s, parts + index * stride, context->%s);",
              8 * memory->counted->size, base, name);
  else
    text_line(&outline->text,
              "if (index + 1 == count && (%s) > 0) weft_keep_private(%s, parts + index * stride, "
              "context->%s);",
              term_text(outline, piece->loop->trips), base, name);
}

void print_merge_of_state(struct outline *outline, const struct parts *parts) {
  EACH (kept, parts->kept)
    text_line(&outline->text, "%s = state->kept%d;", local_name(outline, kept->partial),
              kept->partial->number);
  print_steps(outline, &parts->merge);
}

void finish_merge(struct outline *outline, const struct piece *piece) {
  print_wrapping(outline, &piece->parts.finish);
  print_outputs(outline, piece);
}

static void print_merge(struct task_printer *printer, const struct piece *piece) {
  struct outline outline = start_outline(printer->arena, printer->plan->code);
  struct text *text = &outline.text;
  const char *name = piece_name(printer, piece);
  print_inputs(&outline, piece);
  text_line(text, "for (size_t index = 0; index < count; index++) {");
  if (has_part_state(piece))
    text_line(text, "const struct %s_part *const state = (void *)(parts + index * stride);", name);
  print_merge_of_state(&outline, &piece->parts);
  EACH (memory, piece->splitting.privates)
    print_private_merge(printer, &outline, piece, memory);
  text_line(text, "}");
  finish_merge(&outline, piece);
  text_line(&printer->functions,
            "static void %s_merge(void *shared, char *parts, size_t count, size_t stride) {", name);
  text_line(&printer->functions, "struct %s_context *const context = shared;", printer->name);
  finish_function(printer, &outline, false);
}

void print_piece(struct task_printer *printer, const struct piece *piece) {
  struct text *text = &printer->functions;
  text_line(text, "/* %s */", c_literal(printer->arena, lasting_name(printer->arena, piece)));
  if (has_part_state(piece)) {
    text_line(text, "struct %s_part {", piece_name(printer, piece));
    text_line(text, "bool is_started;");
    EACH (kept, piece->parts.kept)
      text_line(text, "%s kept%d;", type_name(kept->local->term->type), kept->partial->number);
    text_line(text, "};\n");
  }
  print_run(printer, piece);
  if (needs_merge(piece))
    print_merge(printer, piece);
}
