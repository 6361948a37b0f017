#include "transforms/cli/verify/journal.h"

#include "transforms/rewrite/files.h"

#include <stdlib.h>
#include <string.h>
#include <weft/journal.h>

bool start_journal(struct diagnostics *diagnostics, const char *folder) {
  const char *events = path_from(diagnostics->arena, folder, WEFT_JOURNAL_EVENTS);
  return (write_file(make_file(diagnostics->arena, events, "", 0), "wx") &&
          setenv(WEFT_JOURNAL_VARIABLE, folder, true) == 0) ||
         file_error(diagnostics, "write", events);
}

struct reached_region *find_reached(struct reached_regions regions, const char *key) {
  EACH (region, regions)
    if (equal(region->key, key))
      return region;
  return NULL;
}

int count_regions_run(struct reached_regions regions) {
  int count = 0;
  EACH (region, regions)
    count += region->ran;
  return count;
}

bool is_stdout_shared(struct reached_regions regions) {
  EACH (region, regions)
    if (region->shares_stdout)
      return true;
  return false;
}

static void note_region(struct arena *arena, struct reached_regions *regions,
                        const char *const fields[WEFT_FIELD_COUNT]) {
  struct reached_region *region = find_reached(*regions, fields[WEFT_FIELD_KEY]);
  if (!region) {
    APPEND(arena, regions,
           (struct reached_region){.key = fields[WEFT_FIELD_KEY],
                                   .name = fields[WEFT_FIELD_NAME],
                                   .file = fields[WEFT_FIELD_FILE],
                                   .line = (int)strtol(fields[WEFT_FIELD_NUMBER], NULL, 10)});
    region = &regions->items[regions->count - 1];
  }
  if (equal(fields[WEFT_FIELD_KIND], WEFT_EVENT_RAN))
    region->ran = true;
  else if (equal(fields[WEFT_FIELD_KIND], WEFT_EVENT_SHARED_OUTPUT))
    region->shares_stdout = true;
  else if (!region->fallback)
    region->fallback = fields[WEFT_FIELD_REASON];
}

/* False at the end, and for an event that a signal cut short. */
static bool next_event(const struct file *events, size_t *offset,
                       const char *fields[WEFT_FIELD_COUNT]) {
  for (int index = 0; index < WEFT_FIELD_COUNT; index++) {
    if (*offset >= events->size)
      return false;
    fields[index] = events->bytes + *offset;
    *offset += strlen(fields[index]) + 1;
  }
  return true;
}

bool read_journal(struct diagnostics *diagnostics, const char *folder, struct journal *journal) {
  struct arena *arena = diagnostics->arena;
  const struct file *events = read_file(arena, path_from(arena, folder, WEFT_JOURNAL_EVENTS));
  if (!events) {
    diagnose(diagnostics, SEVERITY_ERROR, (struct place){0},
             "the program could not record its run in %s; if that disk is full, set TMPDIR",
             folder);
    return false;
  }
  const char *fields[WEFT_FIELD_COUNT];
  for (size_t offset = 0; next_event(events, &offset, fields);)
    if (equal(fields[WEFT_FIELD_KIND], WEFT_EVENT_CHANNEL))
      APPEND(arena, &journal->recordings,
             (struct recording){path_from(arena, folder, fields[WEFT_FIELD_KEY]),
                                fields[WEFT_FIELD_NAME], fields[WEFT_FIELD_FILE],
                                strtoll(fields[WEFT_FIELD_NUMBER], NULL, 10)});
    else
      note_region(arena, &journal->regions, fields);
  return true;
}
