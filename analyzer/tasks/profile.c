#include "analyzer/tasks/profile.h"

static const double TIME_LIMIT = 1e15;
static const char *const ON_CORES[] = {"microseconds", "estimate"},
                         *const ON_GPUS[] = {"gpu_microseconds", "gpu_estimate"},
                         *const COPIES[] = {"copy_microseconds", "copied_bytes"};

struct reading {
  struct sheet root;
  struct arena *arena;
  struct profile *profile;
};

static bool read_time(const struct reading *reading, const json_t *task, const char *owner,
                      const char *field, double *time) {
  const json_t *value = json_object_get(task, field);
  *time = json_number_value(value);
  if (!json_is_number(value))
    return fail_sheet(&reading->root, "%s needs a number in \"%s\"", owner, field);
  if (*time < 0)
    return fail_sheet(&reading->root, "%s: \"%s\" is negative (%g)", owner, field, *time);
  return *time <= TIME_LIMIT ||
         fail_sheet(&reading->root, "%s: \"%s\" is above %g", owner, field, TIME_LIMIT);
}

/* Two numbers that go together. Unless they are needed, both may be missing. */
static bool read_pair(const struct reading *reading, const json_t *object, const char *owner,
                      const char *const fields[2], bool is_needed, struct mean *mean) {
  mean->is_known =
      is_needed || json_object_get(object, fields[0]) || json_object_get(object, fields[1]);
  return !mean->is_known || (read_time(reading, object, owner, fields[0], &mean->measured) &&
                             read_time(reading, object, owner, fields[1], &mean->estimated));
}

static bool read_pieces(const struct reading *reading, const json_t *tasks,
                        struct profiled_region *region) {
  const char *name = c_literal(reading->arena, region->name);
  if (!json_is_array(tasks))
    return fail_sheet(&reading->root, "region %s needs a list of \"tasks\"", name);
  for (size_t index = 0; index < json_array_size(tasks); index++) {
    const json_t *task = json_array_get(tasks, index);
    const char *owner = format(reading->arena, "task %zu of region %s", index + 1, name);
    struct timing timing = {0};
    if (!read_pair(reading, task, owner, ON_GPUS, false, &timing.on_gpus) ||
        !read_pair(reading, task, owner, ON_CORES, !timing.on_gpus.is_known, &timing.on_cores))
      return false;
    APPEND(reading->arena, &region->pieces, timing);
  }
  return true;
}

static bool read_region(const struct reading *reading, const json_t *object, size_t index) {
  const char *name = json_string_value(json_object_get(object, "name"));
  const char *key = json_string_value(json_object_get(object, "key"));
  if (!name || !key)
    return fail_sheet(&reading->root, "region %zu needs a string in \"%s\"", index + 1,
                      name ? "key" : "name");
  struct profiled_region region = {.name = format(reading->arena, "%s", name),
                                   .key = format(reading->arena, "%s", key)};
  const char *owner = format(reading->arena, "region %s", c_literal(reading->arena, name));
  struct mean copies = {0};
  if (!read_pieces(reading, json_object_get(object, "tasks"), &region) ||
      !read_pair(reading, object, owner, COPIES, false, &copies))
    return false;
  region.copy_microseconds = copies.measured;
  region.copied_bytes = copies.estimated;
  APPEND(reading->arena, reading->profile, region);
  return true;
}

static void read_root(const struct reading *reading) {
  const json_t *regions = field_of(&reading->root, "regions");
  if (regions ? !json_is_array(regions) : !field_of(&reading->root, "networks"))
    fail_sheet(&reading->root,
               "a profile is an object with a list of \"regions\" or of \"networks\"; a program "
               "built with --instrument writes one");
  for (size_t index = 0; index < json_array_size(regions); index++)
    if (!read_region(reading, json_array_get(regions, index), index))
      return;
  reading->profile->networks = read_timings(&reading->root);
}

const struct profile *read_profile(struct diagnostics *diagnostics, const struct file *file) {
  const struct reading reading = {open_sheet(diagnostics, file, NULL), diagnostics->arena,
                                  NEW(diagnostics->arena, struct profile, .path = file->path)};
  read_root(&reading);
  json_decref(reading.root.object);
  return *reading.root.has_failed ? NULL : reading.profile;
}
