/* The image DAGs of regions, for `weft graph`. */
#include "transforms/report/graph/models.h"
#include "transforms/report/json.h"

void add_image_views(struct arena *arena, struct image_views *views, const struct region_plan *plan,
                     enum graph_moment moments) {
  if (moments & GRAPH_BEFORE)
    APPEND(arena, views, (struct image_view){plan, &plan->before, "before"});
  if (moments & GRAPH_AFTER)
    APPEND(arena, views, (struct image_view){plan, with_final_stages(arena, plan), "after"});
}

static struct place place_of(const struct region_plan *plan) {
  return plan->region->run.statements[0]->place;
}

const char *image_heading(struct arena *arena, const struct image_view *view) {
  const struct sketch *sketch = view->sketch;
  const struct place place = place_of(view->plan);
  return format(arena, "%s:%zu: %s, %s the passes: %s%s", as_unicode(arena, place.file->path),
                line_number(place), view->plan->name, view->moment,
                counted(arena, sketch->operation_count, "operation"),
                sketch->stage_count
                    ? format(arena, " in %s", counted(arena, sketch->stage_count, "stage"))
                    : "");
}

/* ---- Text ---- */

void print_image_graph(FILE *stream, struct arena *arena, const struct image_view *view) {
  const struct sketch *sketch = view->sketch;
  fprintf(stream, "%s\n", image_heading(arena, view));
  for (size_t index = 0; index < sketch->count; index++) {
    const struct vertex *vertex = &sketch->items[index];
    struct text arguments = {.arena = arena}, notes = {.arena = arena};
    EACH (each, vertex->inputs)
      text_join(&arguments, ", ", "%%%d", *each);
    if (*vertex->parameters)
      text_join(&arguments, ", ", "%s", vertex->parameters);
    text_print(&notes, "%s", vertex->image);
    if (vertex->stage)
      text_join(&notes, ", ", "stage %d", vertex->stage);
    if (vertex->repeats)
      text_join(&notes, ", ", "in a loop");
    EACH (each, vertex->measures)
      text_join(&notes, ", ", "after %%%d", *each);
    fprintf(stream, "  %-48s %s\n",
            format(arena, "%%%zu = %s(%s)", index, vertex->kind, text_string(&arguments)),
            text_string(&notes));
  }
}

/* ---- JSON ---- */

static json_t *indices_as_json(struct indices indices) {
  json_t *array = json_array();
  EACH (index, indices)
    json_array_append_new(array, json_integer(*index));
  return array;
}

static json_t *sketch_as_json(struct arena *arena, const struct sketch *sketch) {
  json_t *nodes = json_array();
  EACH (vertex, *sketch)
    json_array_append_new(
        nodes,
        json_pack("{sI ss ss ss so so si sb ss sI}", "id", (json_int_t)(vertex - sketch->items),
                  "operator", vertex->kind, "image", as_unicode(arena, vertex->image), "parameters",
                  vertex->parameters, "inputs", indices_as_json(vertex->inputs), "measures",
                  indices_as_json(vertex->measures), "stage", vertex->stage, "in_loop",
                  vertex->repeats, "file", as_unicode(arena, vertex->place.file->path), "line",
                  (json_int_t)line_number(vertex->place)));
  return json_pack("{si si so}", "operations", sketch->operation_count, "stages",
                   sketch->stage_count, "nodes", nodes);
}

json_t *image_graphs_as_json(struct arena *arena, const struct region_plan *plan,
                             enum graph_moment moments) {
  json_t *region = with_place(
      arena, json_pack("{ss ss}", "name", plan->name, "function", plan->region->run.function->name),
      place_of(plan));
  struct image_views views = {0};
  add_image_views(arena, &views, plan, moments);
  EACH (view, views)
    json_object_set_new(region, view->moment, sketch_as_json(arena, view->sketch));
  return region;
}
