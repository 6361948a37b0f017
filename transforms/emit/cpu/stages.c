/* A pass over the pixels, as the calls that describe its stages to the runtime. */
#include "transforms/emit/cpu/printer.h"

int frame_of(struct printer *printer, const struct node *image) {
  if (image->kind == NODE_CARRIED)
    return number_of(printer, &printer->frames, image->home, image->index);
  if (image->kind == NODE_RESULT)
    return number_of(printer, &printer->frames, input(image, 0), image->index);
  return number_of(printer, &printer->frames, image, 0);
}

const char *size_name(struct printer *printer, const struct node *node) {
  return format(printer->arena, "size_%d", number_of(printer, &printer->sizes, size_of(node), 0));
}

const char *depth_name(struct printer *printer, const struct node *node) {
  return format(printer->arena, "depth_%d",
                number_of(printer, &printer->depths, depth_of(node), 0));
}

static const char *array_of(const char *type, const struct text *items) {
  return items->length ? format(items->arena, "(%s[]){%s}", type, text_string(items)) : "NULL";
}

static const char *scalar_list(struct printer *printer, struct nodes nodes, size_t first) {
  struct text items = {.arena = printer->arena};
  for (size_t index = first; index < nodes.count; index++)
    text_join(&items, ", ", "%s", scalar(printer, nodes.items[index]));
  return text_string(&items);
}

static const char *scalar_array(struct printer *printer, struct nodes nodes, size_t first) {
  return first < nodes.count
             ? format(printer->arena, "(int32_t[]){%s}", scalar_list(printer, nodes, first))
             : "NULL";
}

/* `stride` is that of the loop that the step is in; 0 outside one. */
static const char *input_line(struct arena *arena, const struct step *step, size_t position,
                              int stride) {
  const int line = step->inputs.items[position];
  return stride && step->advances >> position & 1 ? format(arena, "%d + %d * round", line, stride)
                                                  : format(arena, "%d", line);
}

static const char *kernel_call(struct printer *printer, const struct step *step, int stride) {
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

static const char *morphology_kind(struct printer *printer, const struct node *node,
                                   const struct node *is_hexagonal) {
  const char *name = operator_of(node)->takes_greatest ? "WEFT_DILATE" : "WEFT_ERODE";
  if (is_hexagonal->kind == NODE_CONSTANT)
    return format(printer->arena, "%s_%dC", name, is_hexagonal->integer ? 6 : 8);
  return format(printer->arena, "%s ? %s_6C : %s_8C", scalar(printer, is_hexagonal), name, name);
}

static const char *library_call(struct printer *printer, const struct node *node,
                                const char *line) {
  struct arena *arena = printer->arena;
  switch (operator_of(node)->form) {
  case FORM_CAST:
    return format(arena, "weft_cast(stage, %s, %s)", line, depth_name(printer, node));
  case FORM_MORPHOLOGY:
    return format(arena, "weft_morphology(stage, %s, %s, %s, %s)", line,
                  morphology_kind(printer, node, input(node, MORPHOLOGY_IS_HEXAGONAL)),
                  scalar_array(printer, node->operands, MORPHOLOGY_NEIGHBOURS),
                  scalar(printer, input(node, MORPHOLOGY_COUNT)));
  case FORM_PACK:
  case FORM_UNPACK:
    return format(arena, "weft_%s(stage, %s, %s)", node->intrinsic->name,
                  line ? line : depth_name(printer, node),
                  scalar_list(printer, node->operands, line != NULL));
  case FORM_MEDIAN:
    return format(arena, "weft_median(stage, %s, %s)", line,
                  scalar_array(printer, node->operands, 1));
  case FORM_CONVOLUTION:
    return format(arena, "weft_convolution(stage, %s, %s, %s, %s)", line,
                  input(node, 3)->type == address_type ? scalar(printer, input(node, 3))
                                                       : scalar_array(printer, node->operands, 3),
                  scalar(printer, input(node, 1)), scalar(printer, input(node, 2)));
  case FORM_LOCATE:
    return format(arena, "weft_locate(stage, %s, %s, %s)", line,
                  operator_of(node)->takes_greatest ? "WEFT_MAXIMUM" : "WEFT_MINIMUM",
                  value_name(printer, node, 0));
  default:
    internal_error("an operation has no step");
  }
}

static const char *step_call(struct printer *printer, const struct step *step, int stride) {
  struct arena *arena = printer->arena;
  switch (step->kind) {
  case STEP_LOAD:
    return format(arena, "weft_load(stage, %d)", frame_of(printer, step->node));
  case STEP_KERNEL:
    return kernel_call(printer, step, stride);
  case STEP_LIBRARY:
    return library_call(printer, step->node,
                        step->inputs.count ? input_line(arena, step, 0, stride) : NULL);
  case STEP_KEEP:
    return format(arena, "weft_keep(stage, %d, %d)", step->inputs.items[0],
                  frame_of(printer, step->node));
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

static void print_steps(struct printer *printer, const struct stage *stage) {
  for (const struct step *step = stage->steps.items;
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

void print_pass(struct printer *printer, const struct item *pass) {
  EACH (stage, pass->stages) {
    EACH (member, stage->members) {
      if (has_form(*member, FORM_MEASURE))
        text_line(&printer->text, "int32_t %s = 0;", value_name(printer, *member, 0));
      if (has_form(*member, FORM_LOCATE))
        text_line(&printer->text, "int32_t %s[3] = {0};", value_name(printer, *member, 0));
    }
    text_line(&printer->text, "stage = weft_stage(run, %s);",
              size_name(printer, stage->members.items[0]));
    print_steps(printer, stage);
  }
  EACH (store, pass->frame_stores)
    text_line(&printer->text, "weft_store_frame(run, %d, %s);", frame_of(printer, input(*store, 0)),
              scalar(printer, input(*store, 1)));
  if (pass->block->may_settle)
    print_attempt(printer, "weft_execute_round(run, %d)",
                  number_of(printer, &printer->loops, pass->block, 0));
  else
    print_attempt(printer, "weft_execute(run)");
}

/* The marker's own number is dropped if it can be, so that the sweeps can work in place. */
static void print_reconstruction(struct printer *printer, const struct item *item) {
  const struct node *node = item->node;
  const int frame = frame_of(printer, node), marker = frame_of(printer, input(node, 0));
  const int mask = frame_of(printer, input(node, RECONSTRUCT_MASK));
  print_attempt(printer, "weft_share(run, %d, %d)", frame, marker);
  if (item->consumes)
    text_line(&printer->text, "weft_drop(run, %d);", marker);
  text_line(&printer->text, "if (%s) {", scalar(printer, input(node, RECONSTRUCT_CONDITION)));
  print_attempt(printer, "weft_reconstruct(run, %d, %d, %s, %s)", frame, mask,
                morphology_kind(printer, node, input(node, RECONSTRUCT_IS_HEXAGONAL)),
                scalar_array(printer, node->operands, RECONSTRUCT_NEIGHBOURS));
  text_line(&printer->text, "}");
}

void print_whole_operation(struct printer *printer, const struct item *item) {
  const struct node *node = item->node;
  if (has_form(node, FORM_RECONSTRUCT))
    print_reconstruction(printer, item);
  else if (has_form(node, FORM_DISTANCE))
    print_attempt(printer, "weft_distance(run, %d, %d, %s)", frame_of(printer, node),
                  frame_of(printer, input(node, 0)), scalar(printer, input(node, 1)));
  else
    print_attempt(printer, "weft_correlate(run, %d, %s, %d, %d, %s)", frame_of(printer, node),
                  size_name(printer, node), frame_of(printer, input(node, 0)),
                  frame_of(printer, input(node, 1)), scalar(printer, input(node, 2)));
}
