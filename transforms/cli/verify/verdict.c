#include "transforms/cli/verify/verdict.h"

#include "transforms/rewrite/files.h"

#include <jansson.h>
#include <string.h>

/* A folder of frames may differ in every file. */
enum { DIFFERENCES_SHOWN = 10 };

/* ---- Text ---- */

/* The program knows the line of a region, and no column; its source may be far away. */
static void print_at(const struct reached_region *region, const char *severity, const char *text) {
  printf("%s:%d: %s: %s %s\n", region->file, region->line, severity, region->name, text);
}

static void print_fallbacks(struct arena *arena, const struct verdict *verdict) {
  EACH (region, verdict->regions)
    if (region->fallback)
      print_at(
          region, region->ran ? "note" : "warning",
          format(arena, "%s fell back: %s", region->ran ? "sometimes" : "only", region->fallback));
}

static void print_differences(const struct differences *differences, bool unsteady) {
  size_t count = 0;
  EACH (difference, *differences)
    if (difference->is_unsteady == unsteady && count++ < DIFFERENCES_SHOWN)
      printf("weft: %s: %s%s\n", unsteady ? "warning" : "error", difference->message,
             unsteady ? "; it also varies without the regions" : "");
  if (count > DIFFERENCES_SHOWN)
    printf("weft: note: and %zu more, which --format json lists\n", count - DIFFERENCES_SHOWN);
}

/* Only a rewrite that stands in its source can be stale. A source that is not at hand may hold one.
 */
static bool may_be_stale(struct arena *arena, const struct verdict *verdict) {
  EACH (culprit, verdict->culprits) {
    const struct file *source = read_file(arena, culprit->region->file);
    if (!source || strstr(source->bytes, culprit->region->name))
      return true;
  }
  return false;
}

static void print_mismatch(struct arena *arena, const struct verdict *verdict) {
  EACH (culprit, verdict->culprits)
    print_at(culprit->region, "error",
             culprit->needs_others ? "changes the results, together with other regions"
                                   : "changes the results");
  if (may_be_stale(arena, verdict))
    puts("weft: note: to help, run `weft rewrite --check`: an edit in a region makes its code "
         "stale");
  if (verdict->culprits.count)
    puts("weft: note: floating-point results are equal only under -ffp-contract=off, without "
         "-ffast-math or -Ofast, and without the clause 'reassociate'");
  else
    puts(
        "weft: note: no region was found to be the cause, since the difference did not come again");
}

static void print_conclusion(struct arena *arena, const struct verdict *verdict) {
  switch (verdict->result) {
  case RESULT_SAME:
    printf("weft: verified: %s ran, with the same %s\n",
           counted(arena, count_regions_run(verdict->regions), "region"), verdict->compared);
    break;
  case RESULT_MISMATCH:
    print_mismatch(arena, verdict);
    break;
  case RESULT_UNSTEADY:
    puts("weft: error: the program differs from itself, so nothing is verified\n"
         "weft: note: to help, keep times and random numbers out of its results, and name each "
         "file that it changes with --output");
    break;
  case RESULT_NO_REGION_RAN:
    puts("weft: error: no region ran, so nothing is verified");
    if (!verdict->regions.count)
      puts("weft: note: none was reached; `weft cc --explain` says what it rewrites");
    break;
  }
}

void print_verdict_text(struct arena *arena, const struct verdict *verdict) {
  const double original = verdict->original.seconds, rewritten = verdict->rewritten.seconds;
  printf("original:  %.3f s\nrewritten: %.3f s (%.1f times as fast)\n", original, rewritten,
         original / rewritten);
  EACH (warning, verdict->warnings)
    printf("weft: warning: %s\n", *warning);
  print_fallbacks(arena, verdict);
  print_differences(&verdict->differences, true);
  print_differences(&verdict->differences, false);
  print_conclusion(arena, verdict);
}

/* ---- JSON ---- */

/* JSON holds only UTF-8. Other bytes are given as a C literal. */
static json_t *any_string(struct arena *arena, const char *bytes) {
  if (!bytes)
    return json_null();
  json_t *string = json_string(bytes);
  return string ? string : json_string(c_literal(arena, bytes));
}

static json_t *ending_json(struct arena *arena, struct ending ending) {
  return json_pack("{sf so}", "seconds", ending.seconds, "status",
                   any_string(arena, describe_status(arena, ending.status)));
}

static json_t *region_json(struct arena *arena, const struct reached_region *region) {
  return json_pack("{so so si sb so}", "name", any_string(arena, region->name), "file",
                   any_string(arena, region->file), "line", region->line, "ran", region->ran,
                   "fallback", any_string(arena, region->fallback));
}

static json_t *difference_json(struct arena *arena, const struct difference *difference) {
  json_t *object =
      json_pack("{ss so sb}", "kind", difference->kind, "message",
                any_string(arena, difference->message), "unsteady", difference->is_unsteady);
  EACH (detail, difference->details)
    json_object_set_new(object, detail->name,
                        detail->text ? any_string(arena, detail->text)
                                     : json_integer(detail->number));
  return object;
}

void print_verdict_json(struct arena *arena, const struct verdict *verdict) {
  static const char *const results[] = {[RESULT_SAME] = "same",
                                        [RESULT_MISMATCH] = "mismatch",
                                        [RESULT_UNSTEADY] = "unsteady",
                                        [RESULT_NO_REGION_RAN] = "no region ran"};
  json_t *regions = json_array(), *differences = json_array();
  json_t *culprits = json_array(), *warnings = json_array();
  EACH (region, verdict->regions)
    json_array_append_new(regions, region_json(arena, region));
  EACH (difference, verdict->differences)
    json_array_append_new(differences, difference_json(arena, difference));
  EACH (culprit, verdict->culprits) {
    json_t *object = region_json(arena, culprit->region);
    json_object_set_new(object, "needs_others", json_boolean(culprit->needs_others));
    json_array_append_new(culprits, object);
  }
  EACH (warning, verdict->warnings)
    json_array_append_new(warnings, any_string(arena, *warning));
  json_t *all = json_pack(
      "{si ss so so so so so so}", "version", 1, "result", results[verdict->result], "original",
      ending_json(arena, verdict->original), "rewritten", ending_json(arena, verdict->rewritten),
      "regions", regions, "differences", differences, "culprits", culprits, "warnings", warnings);
  json_dumpf(all, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
  putchar('\n');
  json_decref(all);
}
