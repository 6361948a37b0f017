/* A stage's steps, as the calls that describe them to the runtime. */
#include "transforms/emit/images/rows.h"

/* `stride` is that of the loop that the step is in; 0 outside one. */
static const char *input_line(struct arena *arena, const struct row_step *step, size_t position,
                              int stride) {
  const int line = step->inputs.items[position];
  return stride && step->advances >> position & 1 ? format(arena, "%d + %d * round", line, stride)
                                                  : format(arena, "%d", line);
}

static const char *kernel_call(struct printer *printer, const struct row_step *step, int stride) {
  struct text inputs = {.arena = printer->arena}, results = {.arena = printer->arena};
  for (size_t index = 0; index < step->inputs.count; index++)
    text_join(&inputs, ", ", "%s", input_line(printer->arena, step, index, stride));
  EACH (measure, step->measures)
    text_join(&results, ", ", "&%s", value_name(printer, *measure, 0));
  return format(printer->arena, "weft_step(stage, &%s, %s, %s, %s, %s)",
                kernel_name(printer->arena, printer->plan, step->kernel),
                depth_name(printer, step->node), array_of("weft_line", &inputs),
                scalar_array(printer, step->scalars, 0), array_of("int32_t *", &results));
}

static const char *library_step(struct printer *printer, const struct node *node,
                                const char *line) {
  struct arena *arena = printer->arena;
  switch (operator_of(node)->form) {
  case FORM_PACK:
  case FORM_UNPACK:
    return format(arena, "weft_%s(stage, %s, %s)", node->intrinsic->name,
                  line ? line : depth_name(printer, node),
                  scalar_list(printer, node->operands, line != NULL));
  case FORM_MEDIAN:
    return format(arena, "weft_median(stage, %s, %s)", line,
                  scalar_array(printer, node->operands, 1));
  case FORM_LOCATE:
    return format(arena, "weft_locate(stage, %s, %s, %s)", line,
                  operator_of(node)->takes_greatest ? "WEFT_MAXIMUM" : "WEFT_MINIMUM",
                  value_name(printer, node, 0));
  default: {
    const struct library_call call = library_call_of(printer, node);
    return format(arena, "weft_%s(stage, %s, %s)", call.name, line, call.arguments);
  }
  }
}

static const char *step_call(struct printer *printer, const struct row_step *step, int stride) {
  struct arena *arena = printer->arena;
  switch (step->kind) {
  case ROW_LOAD:
    return format(arena, "weft_load(stage, %d)", frame_of(printer, step->node));
  case ROW_KERNEL:
    return kernel_call(printer, step, stride);
  case ROW_LIBRARY:
    return library_step(printer, step->node,
                        step->inputs.count ? input_line(arena, step, 0, stride) : NULL);
  case ROW_KEEP:
    return format(arena, "weft_keep(stage, %d, %d)", step->inputs.items[0],
                  frame_of(printer, step->node));
  case ROW_SEND:
    return format(arena, "weft_send(stage, %d, \"%s\", %d)", step->inputs.items[0],
                  step->stream->name, step->stream->packed_reach);
  case ROW_RECEIVE:
    return format(arena, "weft_receive(stage, %d)", step->stream->number);
  default:
    return format(arena, "weft_store(stage, %d, %s)", step->inputs.items[0],
                  scalar(printer, input(step->node, 1)));
  }
}

static const char *lines_made(struct arena *arena, int first, int count) {
  if (count > 1)
    return format(arena, " /* lines %d to %d */", first, first + count - 1);
  return count ? format(arena, " /* line %d */", first) : "";
}

void print_stage_steps(struct printer *printer, const struct stage *stage) {
  for (const struct row_step *step = stage->steps.items;
       step < stage->steps.items + stage->steps.count;) {
    if (!step->repeats) {
      text_line(&printer->text, "%s;%s", step_call(printer, step, 0),
                lines_made(printer->arena, step->line, step->line_count));
      step++;
      continue;
    }
    text_line(&printer->text, "for (int round = 0; round < %d; round++) {", step->repeats);
    for (int index = 0; index < step->period; index++)
      text_line(&printer->text, "%s;", step_call(printer, step + index, step->stride));
    text_line(&printer->text, "}%s",
              lines_made(printer->arena, step->line, step->repeats * step->stride));
    step += (ptrdiff_t)step->period * step->repeats;
  }
}

void print_frame_stores(struct printer *printer, const struct item *pass) {
  EACH (store, pass->frame_stores)
    text_line(&printer->text, "weft_store_frame(run, %d, %s);", frame_of(printer, input(*store, 0)),
              scalar(printer, input(*store, 1)));
}

const char *print_rows(struct text *functions, const struct region_plan *plan,
                       const struct dialect *dialect, const struct signature *signature,
                       const char *suffix) {
  struct arena *arena = functions->arena;
  struct printer printer = {.arena = arena,
                            .plan = plan,
                            .version = &plan->for_cores,
                            .dialect = dialect,
                            .text.arena = arena};
  struct text kernels = {.arena = arena};
  EACH (kernel, plan->for_cores.kernels) {
    print_kernel(&kernels, kernel_name(arena, plan, *kernel), *kernel);
    print_kernel_table(&printer.text, kernel_name(arena, plan, *kernel), *kernel);
  }
  print_body(&printer, suffix, signature);
  text_print(functions, "%s", text_string(&printer.text));
  return text_string(&kernels);
}
