/* A group of operations as a kernel over tiles: its statements in order, and what it is given. */
#include "analyzer/base/numbers.h"
#include "transforms/image/tiles.h"

enum { RADIX = 3 }; /* of a window's ladder */

struct builder {
  struct arena *arena;
  struct tile_kernel kernel;
  struct launch *launch;
  struct map positions; /* of the statements that make images, by node */
};

/* ---- Reach ---- */

static struct offsets offsets_of_taps(struct arena *arena, const struct node *taps) {
  struct offsets offsets = {0};
  for (size_t index = TAPS_OFFSETS; index < taps->operands.count; index += 2)
    APPEND(arena, &offsets,
           (struct offset){input(taps, index)->integer, input(taps, index + 1)->integer});
  return offsets;
}

/* These taps are those of one step, so they reach one pixel at most. */
static struct weft_reach reach_of_taps(const struct node *taps) {
  struct weft_reach reach = {0};
  for (size_t index = TAPS_OFFSETS; index < taps->operands.count; index += 2) {
    const int64_t x = input(taps, index)->integer, y = input(taps, index + 1)->integer;
    const bool is_mirrored = input(taps, TAPS_IS_HEXAGONAL)->integer && x && y;
    reach.left |= x < 0 || is_mirrored;
    reach.right |= x > 0 || is_mirrored;
    reach.up |= y < 0;
    reach.down |= y > 0;
  }
  return reach;
}

struct weft_reach reach_of_node(const struct node *node) {
  if (has_form(node, FORM_TAPS))
    return reach_of_taps(node);
  if (has_form(node, FORM_WINDOW))
    return (struct weft_reach){
        (int32_t)input(node, WINDOW_LEFT)->integer, (int32_t)input(node, WINDOW_RIGHT)->integer,
        (int32_t)input(node, WINDOW_UP)->integer, (int32_t)input(node, WINDOW_DOWN)->integer};
  return has_form(node, FORM_MEDIAN) ? (struct weft_reach){1, 1, 1, 1} : (struct weft_reach){0};
}

/* ---- Statements ---- */

static int add_statement(struct builder *builder, struct tile_statement statement) {
  APPEND(builder->arena, &builder->kernel.statements, statement);
  return (int)builder->kernel.statements.count - 1;
}

static int add_unary(struct builder *builder, struct tile_statement statement, int operand) {
  APPEND(builder->arena, &statement.operands, operand);
  return add_statement(builder, statement);
}

static int value_of(struct builder *builder, struct node *image) {
  void **slot = map_address_slot(builder->arena, &builder->positions, image);
  if (!*slot) {
    const int number = position_in(builder->arena, &builder->launch->inputs, image);
    *slot = NEW(builder->arena, int,
                add_statement(builder, (struct tile_statement){TILE_LOAD, .slot = number}));
  }
  return *(int *)*slot;
}

/* Each rung joins copies of a shorter window into one up to RADIX times as long. The border is put
 * in once. A tile goes on beyond the image, so the rungs above are right out there too. */
static int add_window(struct builder *builder, const struct node *node) {
  const struct weft_reach reach = reach_of_node(node);
  const bool is_upright = !reach.left && !reach.right;
  const struct offset direction = {!is_upright,
                                   is_upright ? 1 : input(node, WINDOW_SLOPE)->integer};
  int64_t back = is_upright ? reach.up : reach.left, ahead = is_upright ? reach.down : reach.right;
  int value = value_of(builder, input(node, 0));
  for (int64_t length = 1; back + ahead > 0;) {
    const int64_t growth = lesser((RADIX - 1) * length, back + ahead);
    const int64_t forward = lesser(ahead, growth - lesser(back, growth / 2));
    struct tile_statement rung = {TILE_EXTREME, operator_of(node), .has_border = length == 1};
    for (int64_t step = forward - growth; step < forward + length; step += length) {
      const int64_t shift = lesser(step, forward);
      APPEND(builder->arena, &rung.offsets,
             (struct offset){shift * direction.x, shift * direction.y});
    }
    value = add_unary(builder, rung, value);
    length += growth;
    back -= growth - forward;
    ahead -= forward;
  }
  return value;
}

static int add_taps(struct builder *builder, const struct node *node) {
  const struct tile_statement extreme = {
      TILE_EXTREME, operator_of(node), .offsets = offsets_of_taps(builder->arena, node),
      .is_hexagonal = input(node, TAPS_IS_HEXAGONAL)->integer, .has_border = true};
  return add_unary(builder, extreme, value_of(builder, input(node, 0)));
}

static int add_operation(struct builder *builder, const struct node *node) {
  struct tile_statement statement = {has_form(node, FORM_MEDIAN) ? TILE_MEDIAN : TILE_OPERATION,
                                     .operation = operator_of(node)};
  EACH (each, node->operands) {
    if ((*each)->type == pixels_type)
      APPEND(builder->arena, &statement.operands, value_of(builder, *each));
    else
      APPEND(builder->arena, &statement.constants,
             plan_constant(builder->arena, &builder->launch->scalars, *each,
                           statement.operation->divides));
  }
  return add_statement(builder, statement);
}

static void add_measure(struct builder *builder, struct node *node) {
  static const enum weft_total extremes[][2] = {{WEFT_LEAST, WEFT_GREATEST},
                                                {WEFT_FIRST_LEAST, WEFT_FIRST_GREATEST}};
  struct weft_tile_kernel *interface = &builder->kernel.interface;
  const int total = interface->total_count++;
  interface->total_kinds[total] =
      is_operator(node, "global_vol")
          ? WEFT_SUM
          : extremes[has_form(node, FORM_LOCATE)][operator_of(node)->takes_greatest];
  APPEND(builder->arena, &builder->launch->measures, node);
  add_unary(builder, (struct tile_statement){TILE_MEASURE, .slot = total},
            value_of(builder, input(node, 0)));
}

/* An output is stored as soon as it is made, which frees its registers. */
static void add_member(struct builder *builder, struct node *node) {
  if (!node->type) {
    add_measure(builder, node);
    return;
  }
  const int value = has_form(node, FORM_WINDOW) ? add_window(builder, node)
                    : has_form(node, FORM_TAPS) ? add_taps(builder, node)
                                                : add_operation(builder, node);
  *map_address_slot(builder->arena, &builder->positions, node) = NEW(builder->arena, int, value);
  if (CONTAINS(builder->launch->outputs, node)) {
    const int output = position_in(builder->arena, &builder->launch->outputs, node);
    add_unary(builder, (struct tile_statement){TILE_STORE, .slot = output}, value);
  }
}

/* A text that is the same for kernels that compute the same. */
static const char *contents_of(struct arena *arena, const struct tile_kernel *kernel) {
  struct text text = {.arena = arena};
  for (int total = 0; total < kernel->interface.total_count; total++)
    text_print(&text, "t%d", kernel->interface.total_kinds[total]);
  EACH (statement, kernel->statements) {
    text_print(&text, "s%d %s %d %d %d", statement->kind,
               statement->operation ? statement->operation->intrinsic.name : "", statement->slot,
               statement->is_hexagonal, statement->has_border);
    EACH (operand, statement->operands)
      text_print(&text, "v%d", *operand);
    EACH (constant, statement->constants)
      text_print(&text, "c%d %d", constant->scalar, constant->literal);
    EACH (offset, statement->offsets)
      text_print(&text, "o%ld %ld", offset->x, offset->y);
  }
  return text_string(&text);
}

void make_tile_launch(struct arena *arena, struct tile_kernels *kernels, struct nodes members,
                      struct weft_reach reach, struct launch *launch) {
  struct builder builder = {.arena = arena, .kernel.interface.reach = reach, .launch = launch};
  EACH (member, members)
    add_member(&builder, *member);
  builder.kernel.interface.input_count = (int32_t)launch->inputs.count;
  builder.kernel.interface.output_count = (int32_t)launch->outputs.count;
  builder.kernel.interface.scalar_count = (int32_t)launch->scalars.count;
  void **slot = map_name_slot(arena, &kernels->by_contents, contents_of(arena, &builder.kernel));
  if (!*slot) {
    builder.kernel.number = (int)kernels->count + 1;
    *slot = arena_copy(arena, &builder.kernel, sizeof builder.kernel);
    APPEND(arena, kernels, *slot);
  }
  launch->kernel = *slot;
}
