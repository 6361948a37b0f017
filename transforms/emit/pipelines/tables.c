/* A pipeline's objects as tables, and the tests on them. Invariants are computed in unsigned long,
 * where nothing overflows. */
#include "transforms/emit/pipelines/pipelines.h"

#include "transforms/outline/spelling.h"

static bool is_listed(const struct pipeline_object *object) {
  return object->resource->is_nameable || object->has_versions;
}

int table_row(const struct pipeline *pipeline, int object) {
  int row = 0;
  for (int number = 0; number < object; number++)
    row += is_listed(&pipeline->objects.items[number]);
  return row;
}

static int row_of(const struct pipeline *pipeline, const struct resource *resource) {
  return table_row(pipeline, object_number(pipeline, resource));
}

/* ---- Invariants ---- */

static const char *formula_text(struct arena *arena, const struct pipeline *pipeline,
                                const struct formula *formula);

static const char *cast_to(struct arena *arena, const struct type *type) {
  static const char *const names[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
  return format(arena, "(%s %s)", type->is_signed ? "signed" : "unsigned", names[type->size]);
}

static const char *symbol_text(struct arena *arena, const struct pipeline *pipeline,
                               const struct symbol *symbol) {
  const char *cast = cast_to(arena, symbol->type);
  if (symbol->resource)
    return format(arena, "%sweft_load_integer(&weft_objects[%d], %ld, %ld)", cast,
                  row_of(pipeline, symbol->resource), symbol->offset, symbol->type->size);
  const char *left = formula_text(arena, pipeline, symbol->left);
  return symbol->operation ? format(arena, "%s(%s%s %s %s%s)", cast, cast, left,
                                    operator_spelling(symbol->operation), cast,
                                    formula_text(arena, pipeline, symbol->right))
                           : format(arena, "%s%s", cast, left);
}

static const char *formula_text(struct arena *arena, const struct pipeline *pipeline,
                                const struct formula *formula) {
  struct text sum = {.arena = arena};
  int64_t number;
  if (as_number(formula, &number))
    return format(arena, "%ldL", number);
  for (const struct product *term = formula->terms; term < formula->terms + formula->count;
       term++) {
    text_join(&sum, " + ", "%ldUL", term->coefficient);
    for (const struct symbol *const *factor = term->factors; *factor; factor++)
      text_print(&sum, " * %s", symbol_text(arena, pipeline, *factor));
  }
  return format(arena, "(long)(%s)", text_string(&sum));
}

static const char *failure_text(struct arena *arena, const struct pipeline *pipeline,
                                const struct formulas *conditions) {
  struct strings tests = {0};
  struct text any = {.arena = arena};
  EACH (condition, *conditions)
    add_string(arena, &tests, format(arena, "%s < 0", formula_text(arena, pipeline, *condition)));
  EACH (test, tests)
    text_join(&any, " ||\n      ", "%s", *test);
  return text_string(&any);
}

/* ---- Objects ---- */

static const char *traits_of(struct arena *arena, unsigned traits) {
  static const char *const names[] = {"WEFT_IS_WRITTEN", "WEFT_HAS_VERSIONS", "WEFT_IS_REQUIRED",
                                      "WEFT_IS_WHOLE",   "WEFT_IS_ALLOCATED", "WEFT_IS_PIXELS",
                                      "WEFT_IS_LINE",    "WEFT_IS_STREAM",    "WEFT_IS_DESCRIPTOR"};
  return bits_text(arena, traits, names, COUNT(names));
}

/* The number of the guard's argument that has a variable's address, or 0. Any size follows it. */
static int argument_of(const struct pipeline_plan *plan, const struct variable *variable) {
  int number = 1;
  EACH (argument, plan->arguments) {
    if (*argument == variable)
      return number;
    number += 1 + ((*argument)->type->size < 0);
  }
  return 0;
}

static void print_row(struct text *text, const struct pipeline_plan *plan,
                      const struct pipeline_object *object) {
  struct arena *arena = text->arena;
  const struct resource *resource = object->resource;
  const int argument = resource->variable ? argument_of(plan, resource->variable) : 0;
  const char *address = argument ? format(arena, "weft_%d", argument)
                        : resource->kind == RESOURCE_STANDARD
                            ? format(arena, "weft_standard_stream(%ld)", resource->offset)
                        : resource->variable && !resource->variable->function
                            ? format(arena, "(void *)&%s", resource->name)
                            : "0";
  text_line(text, "{%s, %s, %#lx, %d, %ld, %s, WEFT_UNBOUNDED, -WEFT_UNBOUNDED, %s},",
            c_literal(arena, resource->name), traits_of(arena, object->traits),
            object->guarded_users, resource->holder ? row_of(plan->pipeline, resource->holder) : -1,
            resource->offset,
            argument && resource->type->size < 0 ? format(arena, "weft_%d", argument + 1)
                                                 : format(arena, "%ld", object->size),
            address);
}

static void print_extent(struct text *text, const struct pipeline *pipeline,
                         const struct pipeline_object *object) {
  struct arena *arena = text->arena;
  const int row = row_of(pipeline, object->resource);
  struct strings lines = {0};
  if (object->resource->descriptor)
    text_line(text, "weft_objects[%d].weft_address = (void *)(%s + 1);", row,
              formula_text(arena, pipeline, object->resource->descriptor));
  EACH (size, object->sizes)
    add_string(arena, &lines,
               format(arena, "weft_has_size(&weft_objects[%d], %s);", row,
                      formula_text(arena, pipeline, *size)));
  EACH (range, object->touched)
    add_string(arena, &lines,
               format(arena, "weft_may_touch(&weft_objects[%d], %s, %s);", row,
                      formula_text(arena, pipeline, range->low),
                      formula_text(arena, pipeline, range->high)));
  EACH (line, lines)
    text_line(text, "%s", *line);
}

/* ---- Parts ---- */

static void print_part_row(struct text *text, const struct pipeline *pipeline,
                           const struct part_row *row) {
  text_line(text, "{%d, %ld, %ld, %d, %d, %#lx},", row_of(pipeline, row->resource), row->bytes.low,
            row->bytes.high, row->carrier, row->holds_pointers, row->endings);
}

static void print_freshness_test(struct text *text, const struct pipeline *pipeline,
                                 const struct freshness_test *test) {
  const char *failure = failure_text(text->arena, pipeline, &test->conditions);
  if (test->carrier == NO_STAGE)
    text_line(text, "if (!weft_fault && (%s))\n    weft_fault = %s;", failure,
              c_literal(text->arena,
                        format(text->arena, "an iteration may not fill %s", test->resource->name)));
  else
    text_line(text,
              "if (%s)\n    weft_parts[%d].weft_carrier = %d, weft_parts[%d].weft_endings = -1;",
              failure, test->row, test->carrier, test->row);
}

/* Each table ends with an empty row, since C has no empty arrays. */
void print_objects(struct text *text, const struct pipeline_plan *plan) {
  const struct pipeline *pipeline = plan->pipeline;
  text_line(text, "/* Name, traits, stages, holder, offset, size, bounds, address. */");
  text_line(text, "__extension__ struct weft_object weft_objects[] = {");
  EACH (object, pipeline->objects)
    if (is_listed(object))
      print_row(text, plan, object);
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(text, "/* Object, bytes, carrier, whether it holds pointers, endings. */");
  text_line(text, "struct weft_object_part weft_parts[] = {");
  EACH (row, plan->part_rows)
    print_part_row(text, pipeline, row);
  text_line(text, "{0}");
  text_line(text, "};");
  EACH (object, pipeline->objects)
    if (object->resource->holder && is_listed(object))
      text_line(text, "weft_follow_holder(weft_objects, %d);", row_of(pipeline, object->resource));
  EACH (object, pipeline->objects)
    if (is_listed(object))
      print_extent(text, pipeline, object);
  EACH (test, plan->freshness_tests)
    print_freshness_test(text, pipeline, test);
  if (plan->requirements.count)
    text_line(text, "if (!weft_fault && (%s))\n    weft_fault = \"a size is not as assumed\";",
              failure_text(text->arena, pipeline, &plan->requirements));
}
