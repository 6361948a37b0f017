/* A group of operations as a kernel: its taps, its constants, and its values in order. */
#include "analyzer/base/numbers.h"
#include "transforms/image/passes.h"
#include "transforms/image/plan.h"

enum { SLIDE_RADIX = 4 };

/* Where a member is among the kernel's values. */
struct positions {
  int value, lagging_copy; /* the copy is 0 until one is needed */
  bool lags;
};

struct builder {
  struct arena *arena;
  struct kernel kernel;
  struct row_step step;
  struct nodes *inputs;
  struct map values;  /* positions, by node */
  struct map leading; /* the nodes that slides need, which do not lag */
  bool lags;          /* for the node being added */
};

int position_in(struct arena *arena, struct nodes *nodes, struct node *node) {
  for (size_t index = 0; index < nodes->count; index++)
    if (nodes->items[index] == node)
      return (int)index;
  APPEND(arena, nodes, node);
  return (int)nodes->count - 1;
}

static int add_value(struct builder *builder, struct value_plan value) {
  value.lags = builder->lags;
  APPEND(builder->arena, &builder->kernel.values, value);
  return (int)builder->kernel.values.count - 1;
}

/* A pixel's own column is never outside its own row, so there any border will do. */
static int find_tap(struct builder *builder, struct weft_tap wanted) {
  const bool is_central = !wanted.down && !wanted.left && !wanted.right;
  EACH (tap, builder->kernel.taps) {
    const bool was_central = !tap->down && !tap->left && !tap->right;
    if (tap->input != wanted.input || tap->down != wanted.down ||
        (tap->border != wanted.border && !is_central && !was_central))
      continue;
    *tap = (struct weft_tap){tap->input, tap->down, (int)greater(tap->left, wanted.left),
                             (int)greater(tap->right, wanted.right),
                             is_central ? tap->border : wanted.border};
    return (int)(tap - builder->kernel.taps.items);
  }
  APPEND(builder->arena, &builder->kernel.taps, wanted);
  return (int)builder->kernel.taps.count - 1;
}

static int read_line(struct builder *builder, struct node *line, int32_t x, int32_t y,
                     enum weft_border border, bool is_hexagonal) {
  const bool is_mirrored = is_hexagonal && x && y;
  const int tap =
      find_tap(builder, (struct weft_tap){position_in(builder->arena, builder->inputs, line), y,
                                          is_mirrored ? 1 : (int)greater(-x, 0),
                                          is_mirrored ? 1 : (int)greater(x, 0), border});
  EACH (value, builder->kernel.values)
    if (value->kind == VALUE_READ && value->tap == tap && value->shift == x &&
        value->is_mirrored == is_mirrored && value->lags == builder->lags)
      return (int)(value - builder->kernel.values.items);
  return add_value(
      builder,
      (struct value_plan){.kind = VALUE_READ, .tap = tap, .shift = x, .is_mirrored = is_mirrored});
}

static int add_unary(struct builder *builder, struct value_plan value, int source) {
  APPEND(builder->arena, &value.operands, source);
  return add_value(builder, value);
}

static int value_of(struct builder *builder, struct node *node) {
  struct positions *known = map_find_address(&builder->values, node);
  if (!known)
    return read_line(builder, node, 0, 0, WEFT_NEAREST, false);
  if (known->lags || !builder->lags)
    return known->value;
  if (!known->lagging_copy)
    known->lagging_copy =
        add_unary(builder, (struct value_plan){.kind = VALUE_BACK},
                  add_unary(builder, (struct value_plan){.kind = VALUE_HISTORY}, known->value));
  return known->lagging_copy;
}

/* The extreme of a value and of its copies from every `spacing` pixels back to `reach`. */
static int add_rung(struct builder *builder, const struct node *slide, int source, bool is_first,
                    int nearest, int spacing, int reach) {
  struct value_plan extreme = {.kind = VALUE_EXTREME, .operation = operator_of(slide)};
  const int history = add_unary(builder,
                                (struct value_plan){.kind = VALUE_HISTORY,
                                                    .operation = operator_of(slide),
                                                    .shift = nearest + reach,
                                                    .has_border = is_first},
                                source);
  for (int back = 0; back < reach + spacing; back += spacing)
    APPEND(builder->arena, &extreme.operands,
           add_unary(builder,
                     (struct value_plan){.kind = VALUE_BACK,
                                         .shift = nearest + (back < reach ? back : reach)},
                     history));
  return add_value(builder, extreme);
}

/* Rungs that look only back make a window over half as long. Two copies of that, from far enough
 * back that the loop has seen their ends, are the whole. The border is put in once, so the rungs
 * above are right outside the row too. Three pixels need only the last rung. */
static int add_slide(struct builder *builder, const struct node *slide) {
  const int left = (int)input(slide, 1)->integer, right = (int)input(slide, 2)->integer;
  const int half = left + right <= 2 ? 1 : (int)greater(left, right) + 1;
  builder->lags = false;
  int value = value_of(builder, input(slide, 0));
  for (int length = 1; length < half;) {
    const int longer = SLIDE_RADIX * length < half ? SLIDE_RADIX * length : half;
    value = add_rung(builder, slide, value, length == 1, 0, length, longer - length);
    length = longer;
  }
  builder->lags = true;
  return add_rung(builder, slide, value, half == 1, -right, half, left + right + 1 - half);
}

struct constant_plan plan_constant(struct arena *arena, struct nodes *scalars, struct node *scalar,
                                   bool is_divisor) {
  if (scalar->kind == NODE_CONSTANT)
    return (struct constant_plan){-1, (int32_t)scalar->integer, is_divisor};
  return (struct constant_plan){position_in(arena, scalars, scalar), 0, is_divisor};
}

static int constant_of(struct builder *builder, struct node *scalar, bool is_divisor) {
  const struct constant_plan wanted =
      plan_constant(builder->arena, &builder->step.scalars, scalar, is_divisor);
  EACH (constant, builder->kernel.constants)
    if (constant->scalar == wanted.scalar && constant->literal == wanted.literal &&
        constant->is_divisor == is_divisor)
      return (int)(constant - builder->kernel.constants.items);
  APPEND(builder->arena, &builder->kernel.constants, wanted);
  return (int)builder->kernel.constants.count - 1;
}

static struct value_plan plan_extreme(struct builder *builder, const struct node *node) {
  struct value_plan value = {.kind = VALUE_EXTREME, .operation = operator_of(node)};
  const enum weft_border neutral = value.operation->takes_greatest ? WEFT_LOWEST : WEFT_HIGHEST;
  for (size_t index = TAPS_OFFSETS; index < node->operands.count; index += 2)
    APPEND(builder->arena, &value.operands,
           read_line(builder, input(node, 0), (int32_t)input(node, index)->integer,
                     (int32_t)input(node, index + 1)->integer,
                     input(node, TAPS_CLAMPS)->integer ? WEFT_NEAREST : neutral,
                     input(node, TAPS_IS_HEXAGONAL)->integer));
  return value;
}

static struct value_plan plan_operation(struct builder *builder, const struct node *node) {
  struct value_plan value = {.kind = VALUE_OPERATION, .operation = operator_of(node)};
  EACH (each, node->operands) {
    if ((*each)->type == pixels_type)
      APPEND(builder->arena, &value.operands, value_of(builder, *each));
    else
      APPEND(builder->arena, &value.constants,
             constant_of(builder, *each, value.operation->divides));
  }
  return value;
}

static void find_leading(struct builder *builder, struct nodes members) {
  int slide_count = 0, ladder_count = 0;
  for (size_t index = members.count; index--;) {
    const struct node *node = members.items[index];
    const bool slides = has_form(node, FORM_SLIDE);
    builder->kernel.slides |= slides;
    ladder_count += slides && input(node, 1)->integer + input(node, 2)->integer > 2;
    slide_count += slides;
    builder->kernel.lag =
        (int)greater(builder->kernel.lag, slides ? (int32_t)input(node, 2)->integer : 0);
    if (slides || map_find_address(&builder->leading, node))
      EACH (each, node->operands)
        *map_address_slot(builder->arena, &builder->leading, *each) = *each;
  }
  builder->kernel.is_pipelined = ladder_count && slide_count <= 2;
}

static void add_member(struct builder *builder, struct node *node) {
  builder->lags = builder->kernel.slides && !map_find_address(&builder->leading, node);
  if (has_form(node, FORM_MEASURE)) {
    const enum weft_measure extreme =
        operator_of(node)->takes_greatest ? WEFT_MAXIMUM : WEFT_MINIMUM;
    APPEND(builder->arena, &builder->kernel.measures,
           (struct measure_plan){is_operator(node, "global_vol") ? WEFT_VOLUME : extreme,
                                 value_of(builder, input(node, 0))});
    APPEND(builder->arena, &builder->step.measures, node);
    return;
  }
  const int value = has_form(node, FORM_SLIDE)  ? add_slide(builder, node)
                    : has_form(node, FORM_TAPS) ? add_value(builder, plan_extreme(builder, node))
                                                : add_value(builder, plan_operation(builder, node));
  *map_address_slot(builder->arena, &builder->values, node) =
      NEW(builder->arena, struct positions, .value = value, .lags = builder->lags);
}

static void describe_indices(struct text *text, struct indices indices) {
  EACH (index, indices)
    text_print(text, "%d,", *index);
  text_print(text, ";");
}

/* A text that is the same for kernels that compute the same. */
static const char *contents_of(struct arena *arena, const struct kernel *kernel) {
  struct text text = {.arena = arena};
  text_print(&text, "%d %d %d", kernel->packed_reach, kernel->lag, kernel->is_pipelined);
  EACH (tap, kernel->taps)
    text_print(&text, "t%d %d %d %d %d", tap->input, tap->down, tap->left, tap->right, tap->border);
  EACH (constant, kernel->constants)
    text_print(&text, "c%d %d %d", constant->scalar, constant->literal, constant->is_divisor);
  EACH (value, kernel->values) {
    text_print(&text, "v%d %d %d %s %d %d %d ", value->kind, value->lags, value->has_border,
               value->operation ? value->operation->intrinsic.name : "", value->tap, value->shift,
               value->is_mirrored);
    describe_indices(&text, value->operands);
    describe_indices(&text, value->constants);
  }
  describe_indices(&text, kernel->outputs);
  EACH (measure, kernel->measures)
    text_print(&text, "m%d %d", measure->kind, measure->value);
  return text_string(&text);
}

struct row_step make_kernel_step(struct arena *arena, struct kernels *kernels, struct nodes members,
                                 struct nodes outputs, struct nodes *inputs) {
  struct builder builder = {
      .arena = arena, .step = {.kind = ROW_KERNEL, .node = members.items[0]}, .inputs = inputs};
  builder.kernel.packed_reach = packed_reach(members.items[0]);
  find_leading(&builder, members);
  EACH (member, members)
    add_member(&builder, *member);
  builder.lags = false; /* an output is written wherever it is made */
  EACH (output, outputs)
    APPEND(arena, &builder.kernel.outputs, value_of(&builder, *output));
  builder.kernel.input_count = (int)inputs->count;
  builder.kernel.scalar_count = (int)builder.step.scalars.count;
  void **slot = map_name_slot(arena, &kernels->by_contents, contents_of(arena, &builder.kernel));
  if (!*slot) {
    builder.kernel.number = (int)kernels->count + 1;
    *slot = arena_copy(arena, &builder.kernel, sizeof builder.kernel);
    APPEND(arena, kernels, *slot);
  }
  builder.step.kernel = *slot;
  return builder.step;
}
