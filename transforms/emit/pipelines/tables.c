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
  for (const struct monomial *term = formula->terms; term < formula->terms + formula->count;
       term++) {
    text_join(&sum, " + ", "%ldUL", term->coefficient);
    for (const struct symbol *const *factor = term->factors; *factor; factor++)
      text_print(&sum, " * %s", symbol_text(arena, pipeline, *factor));
  }
  return format(arena, "(long)(%s)", text_string(&sum));
}

/* NULL if nothing can fail. */
static const char *failure_text(struct arena *arena, const struct pipeline *pipeline,
                                const struct formulas *conditions) {
  struct strings tests = {0};
  struct text any = {.arena = arena};
  int64_t number;
  EACH (condition, *conditions)
    if (!as_number(*condition, &number) || number < 0)
      add_string(arena, &tests, format(arena, "%s < 0", formula_text(arena, pipeline, *condition)));
  EACH (test, tests)
    text_join(&any, " ||\n      ", "%s", *test);
  return any.length ? text_string(&any) : NULL;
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

/* A line is renewed by the stage that reads it in, whether or not its bytes are kept. */
static int carrier_of(const struct pipeline_object *object, const struct object_part *part) {
  return object->resource->is_line ? __builtin_ctzl(object->writers)
         : part->is_fresh          ? NO_STAGE
                                   : part->writer;
}

static void print_parts(struct text *table, struct text *tests, const struct pipeline *pipeline) {
  int number = 0;
  EACH (object, pipeline->objects)
    for (size_t index = 0; object->has_versions && index < object->parts.count; index++) {
      const struct object_part *part = &object->parts.items[index];
      const char *failure =
          part->is_fresh ? failure_text(table->arena, pipeline, &part->conditions) : NULL;
      if (failure && part->writer == NO_STAGE)
        text_line(tests, "if (!weft_fault && (%s))\n    weft_fault = %s;", failure,
                  c_literal(table->arena, format(table->arena, "an iteration may not fill %s",
                                                 object->resource->name)));
      else if (failure)
        text_line(
            tests,
            "if (%s)\n    weft_parts[%d].weft_carrier = %d, weft_parts[%d].weft_endings = -1;",
            failure, number, part->writer, number);
      if (part->bytes.high <= 0 ||
          (part->is_fresh && !part->endings && !failure && !object->resource->is_line))
        continue;
      text_line(table, "{%d, %ld, %ld, %d, %d, %#lx},", row_of(pipeline, object->resource),
                part->bytes.low < 0 ? 0 : part->bytes.low, part->bytes.high,
                carrier_of(object, part), part->holds_pointers,
                part->is_fresh ? part->endings : EVERY_ENDING);
      number++;
    }
}

/* Each table ends with an empty row, since C has no empty arrays. */
void print_objects(struct text *text, const struct pipeline_plan *plan) {
  const struct pipeline *pipeline = plan->pipeline;
  struct text tests = {.arena = text->arena, .depth = text->depth};
  text_line(text, "/* Name, traits, stages, holder, offset, size, bounds, address. */");
  text_line(text, "__extension__ struct weft_object weft_objects[] = {");
  EACH (object, pipeline->objects)
    if (is_listed(object))
      print_row(text, plan, object);
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(text, "/* Object, bytes, carrier, whether it holds pointers, endings. */");
  text_line(text, "struct weft_object_part weft_parts[] = {");
  print_parts(text, &tests, pipeline);
  text_line(text, "{0}");
  text_line(text, "};");
  EACH (object, pipeline->objects)
    if (object->resource->holder && is_listed(object))
      text_line(text, "weft_follow_holder(weft_objects, %d);", row_of(pipeline, object->resource));
  EACH (object, pipeline->objects)
    if (is_listed(object))
      print_extent(text, pipeline, object);
  const char *failure = failure_text(text->arena, pipeline, &pipeline->survey->requirements);
  text_print(text, "%s", text_string(&tests));
  if (failure)
    text_line(text, "if (!weft_fault && (%s))\n    weft_fault = \"a size is not as assumed\";",
              failure);
}
