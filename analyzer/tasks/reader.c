#include "analyzer/tasks/reader.h"

#include "analyzer/base/json.h"
#include "analyzer/base/map.h"

#include <ctype.h>
#include <math.h>

enum { FORMAT_VERSION = 1 };
static const double COST_LIMIT = 1e15;

struct reading {
  struct diagnostics *diagnostics;
  struct arena *arena;
  const char *path;
  struct task_graph *graph;
  struct map tasks; /* by name */
};

PRINTF_LIKE(2) static bool fail(const struct reading *reading, const char *pattern, ...) {
  diagnose(reading->diagnostics, SEVERITY_ERROR, (struct place){0}, "%s: %s", reading->path,
           FORMATTED(reading->arena, pattern));
  return false;
}

static bool is_printable(const char *name) {
  while (*name && !iscntrl((unsigned char)*name))
    name++;
  return !*name;
}

static const char *quoted(const struct reading *reading, const char *name) {
  return is_printable(name) ? format(reading->arena, "\"%s\"", name)
                            : c_literal(reading->arena, name);
}

/* Other tools add fields of their own, but a misspelt one would change the answer. */
static void warn_of_other_fields(const struct reading *reading, json_t *object, const char *owner,
                                 const struct strings *known) {
  for (void *field = json_object_iter(object); field; field = json_object_iter_next(object, field))
    if (!has_string(known, json_object_iter_key(field)))
      diagnose(reading->diagnostics, SEVERITY_WARNING, (struct place){0}, "%s: %s: %s is ignored",
               reading->path, owner, quoted(reading, json_object_iter_key(field)));
}

/* Leaves the cost as it is if the field is absent or null. */
static bool read_cost(const struct reading *reading, const json_t *object, const char *owner,
                      const char *field, double *cost) {
  const json_t *value = json_object_get(object, field);
  if (!value || json_is_null(value))
    return true;
  if (!json_is_number(value))
    return fail(reading, "%s: \"%s\" is not a number", owner, field);
  *cost = json_number_value(value);
  if (*cost < 0)
    return fail(reading, "%s: \"%s\" is negative (%g)", owner, field, *cost);
  return *cost <= COST_LIMIT || fail(reading, "%s: \"%s\" is above %g", owner, field, COST_LIMIT);
}

static bool read_task(struct reading *reading, json_t *object, int number) {
  const char *name = json_string_value(json_object_get(object, "name"));
  if (!name || !*name || !is_printable(name))
    return fail(reading, "task %d needs a \"name\" of printable text", number + 1);
  const char *owner = format(reading->arena, "task '%s'", name);
  struct task *task = &reading->graph->tasks[number];
  void **slot = map_name_slot(reading->arena, &reading->tasks, name);
  if (*slot)
    return fail(reading, "%s is listed twice", owner);
  *slot = task;
  *task = (struct task){
      .name = format(reading->arena, "%s", name), .on_core = INFINITY, .on_gpu = INFINITY};
  warn_of_other_fields(reading, object, owner, WORDS("name", "cpu", "gpu"));
  return read_cost(reading, object, owner, "cpu", &task->on_core) &&
         read_cost(reading, object, owner, "gpu", &task->on_gpu) &&
         (isfinite(task->on_core) || fail(reading, "%s needs a \"cpu\" cost", owner));
}

static bool read_end(const struct reading *reading, const json_t *edge, size_t number,
                     const char *field, int *end) {
  const char *name = json_string_value(json_object_get(edge, field));
  if (!name)
    return fail(reading, "edge %zu needs a task's name in \"%s\"", number + 1, field);
  const struct task *task = map_find_name(&reading->tasks, name);
  if (!task)
    return fail(reading, "edge %zu: there is no task %s", number + 1, quoted(reading, name));
  *end = (int)(task - reading->graph->tasks);
  return true;
}

static bool read_edge(struct reading *reading, json_t *object, size_t number) {
  struct edge edge = {0};
  if (!read_end(reading, object, number, "from", &edge.from) ||
      !read_end(reading, object, number, "to", &edge.to))
    return false;
  const struct task *tasks = reading->graph->tasks;
  const char *owner =
      format(reading->arena, "edge '%s' -> '%s'", tasks[edge.from].name, tasks[edge.to].name);
  warn_of_other_fields(reading, object, owner, WORDS("from", "to", "cost", "copy"));
  if (!read_cost(reading, object, owner, "cost", &edge.handoff))
    return false;
  edge.copy = edge.handoff;
  if (!read_cost(reading, object, owner, "copy", &edge.copy))
    return false;
  add_edge(reading->arena, reading->graph, edge);
  return true;
}

static bool read_count(const struct reading *reading, const json_t *root, const char *field,
                       int least, int *count) {
  const json_t *value = json_object_get(root, field);
  if (!value)
    return true;
  const double number = json_is_number(value) ? json_number_value(value) : -1;
  if (number < least || number > PROCESSOR_LIMIT || number != floor(number))
    return fail(reading, "\"%s\" must be a whole number from %d to %d", field, least,
                PROCESSOR_LIMIT);
  *count = (int)number;
  return true;
}

static bool is_acyclic(const struct reading *reading) {
  const struct task_numbers cycle = order_tasks(reading->arena, reading->graph);
  if (!cycle.count)
    return true;
  struct text names = {.arena = reading->arena};
  for (size_t index = 0; index <= cycle.count; index++)
    text_join(&names, " -> ", "'%s'", reading->graph->tasks[cycle.items[index % cycle.count]].name);
  return fail(reading, "the tasks form a cycle: %s", text_string(&names));
}

static bool read_root(struct reading *reading, const json_t *root, struct platform *platform) {
  const json_t *version = json_object_get(root, "version");
  const json_t *tasks = json_object_get(root, "tasks"), *edges = json_object_get(root, "edges");
  if (version && json_number_value(version) != FORMAT_VERSION)
    return fail(reading, "this Weft reads only version %d", FORMAT_VERSION);
  if (!json_is_array(tasks) || (edges && !json_is_array(edges)))
    return fail(reading, "a graph is an object with a list of \"tasks\" and a list of \"edges\"");
  struct task_graph *graph = reading->graph;
  graph->task_count = (int)json_array_size(tasks);
  graph->tasks = NEW_ARRAY(reading->arena, struct task, graph->task_count);
  for (int number = 0; number < graph->task_count; number++)
    if (!read_task(reading, json_array_get(tasks, number), number))
      return false;
  for (size_t number = 0; number < json_array_size(edges); number++)
    if (!read_edge(reading, json_array_get(edges, number), number))
      return false;
  return read_count(reading, root, "cores", 1, &platform->cores) &&
         read_count(reading, root, "gpus", 0, &platform->gpus) && is_acyclic(reading);
}

const struct task_graph *read_task_graph(struct diagnostics *diagnostics, const struct file *file,
                                         struct platform *platform) {
  struct reading reading = {.diagnostics = diagnostics,
                            .arena = diagnostics->arena,
                            .path = file->path,
                            .graph = NEW(diagnostics->arena, struct task_graph, 0)};
  json_t *root = parse_json(diagnostics, file);
  const bool is_read = root && read_root(&reading, root, platform);
  json_decref(root);
  return is_read ? reading.graph : NULL;
}
