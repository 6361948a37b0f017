/* Frames, and the operations that every target leaves to libweft. */
#include "transforms/emit/images/printer.h"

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

const char *array_of(const char *type, const struct text *items) {
  return items->length ? format(items->arena, "(%s[]){%s}", type, text_string(items)) : "NULL";
}

const char *scalar_list(struct printer *printer, struct nodes nodes, size_t first) {
  struct text items = {.arena = printer->arena};
  for (size_t index = first; index < nodes.count; index++)
    text_join(&items, ", ", "%s", scalar(printer, nodes.items[index]));
  return text_string(&items);
}

const char *scalar_array(struct printer *printer, struct nodes nodes, size_t first) {
  return first < nodes.count
             ? format(printer->arena, "(int32_t[]){%s}", scalar_list(printer, nodes, first))
             : "NULL";
}

void print_frame_call(struct printer *printer, const char *name, const char *pattern, ...) {
  print_attempt(printer, "%s%s(%s, %s)", printer->dialect->prefix, name, printer->dialect->owner,
                FORMATTED(printer->arena, pattern));
}

void print_drop(struct printer *printer, int frame) {
  text_line(&printer->text, "%sdrop(%s, %d);", printer->dialect->prefix, printer->dialect->owner,
            frame);
}

void declare_measures(struct printer *printer, const struct stage *stage) {
  EACH (member, stage->members) {
    if (has_form(*member, FORM_MEASURE))
      text_line(&printer->text, "int32_t %s = 0;", value_name(printer, *member, 0));
    if (has_form(*member, FORM_LOCATE))
      text_line(&printer->text, "int32_t %s[3] = {0};", value_name(printer, *member, 0));
  }
}

const char *extreme_text(struct arena *arena, const char *name, const char *const *operands,
                         size_t count) {
  if (count == 1)
    return operands[0];
  return format(arena, "weft_%s(%s, %s)", name, extreme_text(arena, name, operands, count / 2),
                extreme_text(arena, name, operands + count / 2, count - count / 2));
}

static const char *morphology_kind(struct printer *printer, const struct node *node,
                                   const struct node *is_hexagonal) {
  const char *name = operator_of(node)->takes_greatest ? "WEFT_DILATE" : "WEFT_ERODE";
  if (is_hexagonal->kind == NODE_CONSTANT)
    return format(printer->arena, "%s_%dC", name, is_hexagonal->integer ? 6 : 8);
  return format(printer->arena, "%s ? %s_6C : %s_8C", scalar(printer, is_hexagonal), name, name);
}

struct library_call library_call_of(struct printer *printer, const struct node *node) {
  switch (operator_of(node)->form) {
  case FORM_CAST:
    return (struct library_call){"cast", depth_name(printer, node)};
  case FORM_MORPHOLOGY:
    return (struct library_call){
        "morphology", format(printer->arena, "%s, %s, %s",
                             morphology_kind(printer, node, input(node, MORPHOLOGY_IS_HEXAGONAL)),
                             scalar_array(printer, node->operands, MORPHOLOGY_NEIGHBOURS),
                             scalar(printer, input(node, MORPHOLOGY_COUNT)))};
  case FORM_CONVOLUTION:
    return (struct library_call){
        "convolution",
        format(printer->arena, "%s, %s, %s",
               input(node, 3)->type == address_type ? scalar(printer, input(node, 3))
                                                    : scalar_array(printer, node->operands, 3),
               scalar(printer, input(node, 1)), scalar(printer, input(node, 2)))};
  default:
    internal_error("an operation has no step");
  }
}

/* The marker's own number is dropped if it can be, so that the sweeps can work in place. */
static void print_reconstruction(struct printer *printer, const struct item *item) {
  const struct node *node = item->node;
  const int frame = frame_of(printer, node), marker = frame_of(printer, input(node, 0));
  const int mask = frame_of(printer, input(node, RECONSTRUCT_MASK));
  print_frame_call(printer, "share", "%d, %d", frame, marker);
  if (item->consumes)
    print_drop(printer, marker);
  text_line(&printer->text, "if (%s) {", scalar(printer, input(node, RECONSTRUCT_CONDITION)));
  print_frame_call(printer, "reconstruct", "%d, %d, %s, %s", frame, mask,
                   morphology_kind(printer, node, input(node, RECONSTRUCT_IS_HEXAGONAL)),
                   scalar_array(printer, node->operands, RECONSTRUCT_NEIGHBOURS));
  text_line(&printer->text, "}");
}

void print_whole_operation(struct printer *printer, const struct item *item) {
  const struct node *node = item->node;
  if (has_form(node, FORM_RECONSTRUCT))
    print_reconstruction(printer, item);
  else if (has_form(node, FORM_DISTANCE))
    print_frame_call(printer, "distance", "%d, %d, %s", frame_of(printer, node),
                     frame_of(printer, input(node, 0)), scalar(printer, input(node, 1)));
  else
    print_frame_call(printer, "correlate", "%d, %s, %d, %d, %s", frame_of(printer, node),
                     size_name(printer, node), frame_of(printer, input(node, 0)),
                     frame_of(printer, input(node, 1)), scalar(printer, input(node, 2)));
}
