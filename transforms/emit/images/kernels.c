/* Kernels, over the operators of headers/weft/vector. */
#include "transforms/emit/images/rows.h"

#include <stdlib.h>

static const char *const MEASURE_NAMES[][2] = {[WEFT_MINIMUM] = {"minimum", "WEFT_MINIMUM"},
                                               [WEFT_MAXIMUM] = {"maximum", "WEFT_MAXIMUM"},
                                               [WEFT_VOLUME] = {"volume", "WEFT_VOLUME"}};
static const char *const BORDER_NAMES[] = {[WEFT_NEAREST] = "WEFT_NEAREST",
                                           [WEFT_LOWEST] = "WEFT_LOWEST",
                                           [WEFT_HIGHEST] = "WEFT_HIGHEST"};

const char *kernel_name(struct arena *arena, const struct region_plan *plan,
                        const struct kernel *kernel) {
  return format(arena, "%s_kernel_%d", plan->name, kernel->number);
}

static const char *column_of(const struct kernel *kernel, int value) {
  return kernel->values.items[value].lags ? "x - lag" : "x";
}

static const char *plus(struct arena *arena, int amount) {
  return amount ? format(arena, " %c %d", amount < 0 ? '-' : '+', abs(amount)) : "";
}

static const char *read_text(struct arena *arena, const struct kernel *kernel, int position) {
  const struct value_plan *read = &kernel->values.items[position];
  const char *shift =
      read->is_mirrored ? (read->shift < 0 ? " - mirror" : " + mirror") : plus(arena, read->shift);
  if (kernel->slides)
    return format(arena, "WEFT_READ(row_%d%s, %s)", read->tap, shift, column_of(kernel, position));
  return format(arena, "weft_at(row_%d, x%s)", read->tap, shift);
}

static const char *distance_text(struct arena *arena, const struct value_plan *value) {
  return value->lags ? format(arena, "lag%s", plus(arena, value->shift))
                     : format(arena, "%d", value->shift);
}

static const char *neutral_text(bool greatest) {
  return greatest ? "weft_lowest()" : "weft_highest()";
}

static const char *border_text(const struct value_plan *history) {
  return neutral_text(!history->operation || history->operation->takes_greatest);
}

static const char *value_text(struct arena *arena, const struct kernel *kernel, int position) {
  const struct value_plan *value = &kernel->values.items[position];
  if (value->kind == VALUE_READ)
    return read_text(arena, kernel, position);
  if (value->kind == VALUE_BACK)
    return format(arena, "WEFT_BACK(history_%d, %s)", value->operands.items[0],
                  distance_text(arena, value));
  static const char *const extremes[][2] = {{"inf", "sup"}, {"and", "or"}};
  const bool greatest = value->operation->takes_greatest;
  if (value->kind == VALUE_EXTREME && !value->operands.count)
    return neutral_text(greatest);
  struct strings operands = {0};
  EACH (each, value->operands)
    APPEND(arena, &operands, format(arena, "v%d", *each));
  if (value->kind == VALUE_EXTREME)
    return extreme_text(arena, extremes[kernel->packed_reach >= 0][greatest], operands.items,
                        operands.count);
  struct text arguments = {.arena = arena};
  EACH (each, operands)
    text_join(&arguments, ", ", "%s", *each);
  EACH (each, value->constants)
    text_join(&arguments, ", ", "constant_%d", *each);
  return format(arena, "weft_%s(%s)", value->operation->intrinsic.name, text_string(&arguments));
}

static void print_preparations(struct text *text, const struct kernel *kernel) {
  for (size_t index = 0; index < kernel->taps.count; index++)
    text_line(text, "const weft_pixel *const row_%zu = weft_tap(row, %zu);", index, index);
  for (size_t index = 0; index < kernel->outputs.count; index++)
    text_line(text, "weft_pixel *const output_%zu = weft_output(row, %zu);", index, index);
  for (size_t index = 0; index < kernel->constants.count; index++) {
    const struct constant_plan constant = kernel->constants.items[index];
    text_line(text, "const weft_constant constant_%zu = weft_prepare%s(%s);", index,
              constant.is_divisor ? "_divisor" : "",
              constant.scalar < 0 ? format(text->arena, "%d", constant.literal)
                                  : format(text->arena, "weft_scalar(row, %d)", constant.scalar));
  }
  bool is_mirrored = false;
  EACH (value, kernel->values)
    is_mirrored |= value->is_mirrored;
  if (is_mirrored)
    text_line(text, "const ptrdiff_t mirror = weft_mirror(row);");
  for (size_t index = 0; index < kernel->measures.count; index++)
    text_line(text, "weft_total total_%zu = weft_%s_start();", index,
              MEASURE_NAMES[kernel->measures.items[index].kind][0]);
}

static void print_histories(struct text *text, const struct kernel *kernel) {
  text_line(text, "enum { lag = WEFT_WHOLE_VECTORS(%d)%s };", kernel->lag,
            kernel->is_pipelined ? " + WEFT_LANES" : "");
  EACH (value, kernel->values)
    if (value->kind == VALUE_HISTORY)
      text_line(text, "WEFT_HISTORY(history_%td, %s, %s);", value - kernel->values.items,
                distance_text(text->arena, value), border_text(value));
}

static void print_value(struct text *text, const struct kernel *kernel, int position) {
  const struct value_plan *value = &kernel->values.items[position];
  if (value->kind != VALUE_HISTORY)
    text_line(text, "const weft_vector v%d = %s;", position,
              value_text(text->arena, kernel, position));
  else if (value->has_border)
    text_line(text, "WEFT_PUSH(history_%d, WEFT_OR_BORDER(v%d, x, %s));", position,
              value->operands.items[0], border_text(value));
  else
    text_line(text, "WEFT_PUSH(history_%d, v%d);", position, value->operands.items[0]);
}

static void print_loop(struct text *text, const struct kernel *kernel) {
  text_line(text, kernel->slides ? "WEFT_SLIDE(row, x, lag, {" : "WEFT_EACH_VECTOR (row, x) {");
  for (size_t index = 0; index < kernel->values.count; index++)
    print_value(text, kernel, (int)index);
  EACH (output, kernel->outputs)
    text_line(text, "%s(output_%td, %s, v%d);", kernel->slides ? "WEFT_WRITE" : "weft_put",
              output - kernel->outputs.items, column_of(kernel, *output), *output);
  for (size_t index = 0; index < kernel->measures.count; index++) {
    const struct measure_plan measure = kernel->measures.items[index];
    text_line(text, "total_%zu = weft_%s_add(total_%zu, v%d, %s(%s));", index,
              MEASURE_NAMES[measure.kind][0], index, measure.value,
              kernel->slides ? "WEFT_INSIDE" : "WEFT_FRESH", column_of(kernel, measure.value));
  }
  text_line(text, kernel->slides ? "})" : "}");
}

void print_kernel(struct text *text, const char *name, const struct kernel *kernel) {
  text_line(text, "WEFT_KERNEL(%s) {", name);
  if (kernel->packed_reach >= 0)
    text_line(text, "WEFT_PACKED(row, %d);", kernel->packed_reach);
  print_preparations(text, kernel);
  if (kernel->slides)
    print_histories(text, kernel);
  print_loop(text, kernel);
  for (size_t index = 0; index < kernel->measures.count; index++)
    text_line(text, "weft_%s_finish(row, %zu, total_%zu);",
              MEASURE_NAMES[kernel->measures.items[index].kind][0], index, index);
  text_line(text, "}\n");
}

void print_kernel_table(struct text *text, const char *name, const struct kernel *kernel) {
  struct text taps = {.arena = text->arena}, measures = {.arena = text->arena};
  EACH (tap, kernel->taps)
    text_join(&taps, (tap - kernel->taps.items) % 3 ? ", " : ",\n      ", "{%d, %d, %d, %d, %s}",
              tap->input, tap->down, tap->left, tap->right, BORDER_NAMES[tap->border]);
  EACH (measure, kernel->measures)
    text_join(&measures, ", ", "%s", MEASURE_NAMES[measure->kind][1]);
  text_line(text, "static const struct weft_kernel %s = {", name);
  text_line(text, "(weft_kernel_function *const[])WEFT_VARIANTS(%s), %d, %zu, %d, %zu, %zu,", name,
            kernel->input_count, kernel->taps.count, kernel->scalar_count, kernel->outputs.count,
            kernel->measures.count);
  text_line(text, "%s, %s", array_of("const struct weft_tap", &taps),
            array_of("const enum weft_measure", &measures));
  text_line(text, "};\n");
}
