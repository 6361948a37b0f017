#include "transforms/report/graph/task_graphs.h"

#include "transforms/report/json.h"

struct task_models all_task_models(struct arena *arena, const struct translations *translations) {
  struct task_models models = {0};
  EACH (translation, *translations)
    EACH (model, translation->task_models)
      APPEND(arena, &models, *model);
  return models;
}

const char *model_title(struct arena *arena, const struct task_model *model) {
  return format(arena, "%s:%zu: %s%s", as_unicode(arena, model->place.file->path),
                line_number(model->place), as_unicode(arena, model->name),
                model->guesses ? format(arena, " (assuming %s)", model->guesses) : "");
}

const char *model_heading(struct arena *arena, const struct task_model *model) {
  return format(arena, "%s: %s and %s%s%s", model_title(arena, model),
                counted(arena, (int)model->tasks.count, "task"),
                counted(arena, (int)model->edges.count, "edge"),
                model->why_serial ? "; it stays serial: " : "",
                model->why_serial ? as_unicode(arena, model->why_serial) : "");
}

const char *task_notes(struct arena *arena, const struct shown_task *task) {
  const char *place = task->gpus       ? format(arena, ", on %s", counted(arena, task->gpus, "GPU"))
                      : task->is_split ? ", split"
                                       : "";
  return format(arena, task->cost < 100 ? "%.3g us%s" : "%.0f us%s", task->cost, place);
}

const char *edge_variables(struct arena *arena, const struct shown_edge *edge) {
  struct text names = {.arena = arena};
  EACH (name, edge->variables)
    text_join(&names, ", ", "%s", as_unicode(arena, *name));
  return text_string(&names);
}

static const char *name_of(struct arena *arena, const struct task_model *model, int task) {
  return as_unicode(arena, model->tasks.items[task].name);
}

void print_task_graph(FILE *stream, struct arena *arena, const struct task_model *model) {
  fprintf(stream, "%s\n", model_heading(arena, model));
  for (int index = 0; index < (int)model->tasks.count; index++) {
    const struct shown_task *task = &model->tasks.items[index];
    fprintf(stream, "  %-48s %s", name_of(arena, model, index), task_notes(arena, task));
    if (task->place.file == model->place.file)
      fprintf(stream, ", line %zu", line_number(task->place));
    else if (task->place.file)
      fprintf(stream, ", %s:%zu", as_unicode(arena, task->place.file->path),
              line_number(task->place));
    fputc('\n', stream);
    EACH (edge, model->edges)
      if (edge->to == index)
        fprintf(stream, "    after %s%s%s\n", name_of(arena, model, edge->from),
                edge->variables.count ? ": " : "", edge_variables(arena, edge));
  }
}

static json_t *edge_as_json(struct arena *arena, const struct task_model *model,
                            const struct shown_edge *edge) {

  return json_pack("{ss ss so}", "from", name_of(arena, model, edge->from), "to",
                   name_of(arena, model, edge->to), "variables",
                   texts_as_json(arena, edge->variables));
}

json_t *task_graph_as_json(struct arena *arena, const struct task_model *model) {
  json_t *tasks = json_array(), *edges = json_array();
  EACH (task, model->tasks) {
    json_t *object = json_pack("{ss sf sb}", "name", as_unicode(arena, task->name), "cpu",
                               task->cost, "split", task->is_split);
    if (task->gpus)
      json_object_set_new(object, "gpus", json_integer(task->gpus));
    json_array_append_new(tasks, with_place(arena, object, task->place));
  }
  EACH (edge, model->edges)
    json_array_append_new(edges, edge_as_json(arena, model, edge));
  json_t *region = named_at(arena, model->name, model->place);
  if (model->why_serial)
    json_object_set_new(region, "why_serial", text_as_json(arena, model->why_serial));
  json_object_set_new(region, "tasks", tasks);
  json_object_set_new(region, "edges", edges);
  return region;
}
