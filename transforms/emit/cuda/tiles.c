/* Fused image kernels, over weft/cuda/tile.cuh and the operators of headers/weft/vector. */
#include "transforms/emit/cuda/tiles.h"

static const char *const TOTAL_NAMES[] = {[WEFT_SUM] = "WEFT_SUM",
                                          [WEFT_LEAST] = "WEFT_LEAST",
                                          [WEFT_GREATEST] = "WEFT_GREATEST",
                                          [WEFT_FIRST_LEAST] = "WEFT_FIRST_LEAST",
                                          [WEFT_FIRST_GREATEST] = "WEFT_FIRST_GREATEST"};

static const char *constant_text(struct arena *arena, struct constant_plan constant) {
  return constant.scalar < 0 ? format(arena, "%d", constant.literal)
                             : format(arena, "job.scalars[%d]", constant.scalar);
}

static const char *operation_text(struct arena *arena, const struct tile_statement *operation) {
  struct text arguments = {.arena = arena};
  EACH (each, operation->operands)
    text_join(&arguments, ", ", "v%d", *each);
  EACH (each, operation->constants)
    text_join(&arguments, ", ", "tile.%s(%s)", each->is_divisor ? "divisor" : "constant",
              constant_text(arena, *each));
  return format(arena, "weft_%s(%s)", operation->operation->intrinsic.name,
                text_string(&arguments));
}

static const char *median_text(struct arena *arena, const struct tile_statement *median) {
  struct text neighbours = {.arena = arena};
  EACH (each, median->constants)
    text_join(&neighbours, ", ", "%s", constant_text(arena, *each));
  return format(arena, "tile.median(v%d, {%s})", median->operands.items[0],
                text_string(&neighbours));
}

/* Prints the plane that the extreme reads. */
static const char *published_extreme(struct text *text, const struct tile_statement *extreme,
                                     size_t position) {
  const bool greatest = extreme->operation->takes_greatest;
  const char *neutral = greatest ? "tile.lowest()" : "tile.highest()";
  text_line(text, "const auto p%zu = tile.publish(v%d%s%s);", position, extreme->operands.items[0],
            extreme->has_border ? ", " : "", extreme->has_border ? neutral : "");
  struct strings taps = {0};
  EACH (offset, extreme->offsets)
    APPEND(text->arena, &taps,
           format(text->arena, "p%zu.at(%ld, %ld%s)", position, offset->x, offset->y,
                  extreme->is_hexagonal ? ", true" : ""));
  return extreme_text(text->arena, greatest ? "sup" : "inf", taps.items, taps.count);
}

static const char *value_text(struct text *text, const struct tile_statement *statement,
                              size_t position) {
  switch (statement->kind) {
  case TILE_LOAD:
    return format(text->arena, "tile.load(%d)", statement->slot);
  case TILE_EXTREME:
    return published_extreme(text, statement, position);
  case TILE_MEDIAN:
    return median_text(text->arena, statement);
  default:
    return operation_text(text->arena, statement);
  }
}

static void print_statement(struct text *text, const struct tile_kernel *kernel, size_t position) {
  const struct tile_statement *statement = &kernel->statements.items[position];
  if (statement->kind == TILE_STORE)
    text_line(text, "tile.store(%d, v%d);", statement->slot, statement->operands.items[0]);
  else if (statement->kind == TILE_MEASURE)
    text_line(text, "tile.measure(%d, %s, v%d);", statement->slot,
              TOTAL_NAMES[kernel->interface.total_kinds[statement->slot]],
              statement->operands.items[0]);
  else
    text_line(text, "const auto v%zu = %s;", position, value_text(text, statement, position));
}

void print_tile_kernel(struct text *text, const char *name, const struct tile_kernel *kernel) {
  text_line(text, "WEFT_TILE_KERNEL(%s, weft_tile_job) {", name);
  text_line(text, "weft_tile<bits> tile(job);");
  for (size_t position = 0; position < kernel->statements.count; position++)
    print_statement(text, kernel, position);
  if (kernel->interface.total_count)
    text_line(text, "tile.finish();");
  text_line(text, "}\n");
}

void print_tile_table(struct text *text, const char *name, const struct tile_kernel *kernel,
                      size_t place) {
  const struct weft_tile_kernel *table = &kernel->interface;
  struct text totals = {.arena = text->arena};
  for (int total = 0; total < table->total_count; total++)
    text_join(&totals, ", ", "%s", TOTAL_NAMES[table->total_kinds[total]]);
  text_line(text, "static const struct weft_tile_kernel %s = {", name);
  text_line(text, "%zu, {%d, %d, %d, %d}, %d, %d, %d, %d, {%s}", place, table->reach.left,
            table->reach.right, table->reach.up, table->reach.down, table->input_count,
            table->output_count, table->scalar_count, table->total_count,
            totals.length ? text_string(&totals) : "0");
  text_line(text, "};\n");
}
