/* weft report: what the other commands find, on one page. */
#include "analyzer/base/json.h"
#include "analyzer/network/dol/ports.h"
#include "transforms/cli/explore/explorer.h"
#include "transforms/cli/inputs/bare_graph.h"
#include "transforms/cli/inputs/models.h"
#include "transforms/cli/output.h"
#include "transforms/network/placement.h"
#include "transforms/report/graph/network_graphs.h"
#include "transforms/report/page/page.h"
#include "transforms/rewrite/files.h"

#include <string.h>

static bool names_bare_graph(const struct invocation *invocation) {
  EACH (path, invocation->files)
    if (ends_with(*path, ".json"))
      return true;
  return false;
}

static enum exit_status report_bare_graph(struct invocation *invocation, struct page *page) {
  struct bare_graph bare;
  if (!load_bare_graph(invocation, &bare))
    return STATUS_ERROR;
  const struct solution solution = schedule_tasks(invocation->arena, bare.graph, bare.platform);
  add_bare_graph(page, bare.file, &solution);
  return STATUS_FINE;
}

/* The page has all that --explain would say. */
static bool translate_fully(struct invocation *invocation, struct inputs *inputs) {
  struct setting *options = invocation->options;
  const bool explains = options[OPTION_EXPLAIN].given;
  options[OPTION_EXPLAIN].given = true;
  const bool is_translated = translate_for_models(invocation, inputs);
  options[OPTION_EXPLAIN].given = explains;
  return is_translated;
}

/* What would stop `weft diff`, such as a file in the way, does not stop the rest of the page. */
static void report_changes(struct invocation *invocation, const struct inputs *inputs,
                           struct page *page) {
  struct changes changes;
  if (plan_inputs(invocation, inputs, NULL, &changes)) {
    add_changes(page, &changes);
    return;
  }
  json_object_set_new(page->findings, "changes", json_null());
  EACH (diagnostic, invocation->diagnostics)
    if (diagnostic->severity == SEVERITY_ERROR)
      diagnostic->severity = SEVERITY_WARNING;
}

/* False if it deadlocks, or does not fit. Without a platform, `weft simulate` leaves a network
 * unplaced and `weft check` places it on the host. In this order the page agrees with both. */
static bool report_network(struct invocation *invocation, struct network *network,
                           const struct prediction_wishes *wishes, struct page *page) {
  const struct prediction prediction = predict(invocation->arena, network, wishes);
  if (!network->placement)
    place_network(&invocation->diagnostics, network,
                  (struct placement_wishes){.board = wishes->host});
  const struct network_check check = check_network(invocation->arena, network);
  add_network(page, &prediction, &check);
  return check.verdict != NETWORK_DEADLOCKS && !prediction.forecast.deadlock.count &&
         !(network->placement && network->placement->misfits.count);
}

/* It translates the files again, and the page has their messages already. */
static bool report_front(struct invocation *invocation, struct page *page) {
  const size_t said = invocation->diagnostics.count;
  if (!invocation->options[OPTION_VARY].given && !invocation->options[OPTION_BUDGET].given)
    return true;
  json_t *exploration = explore_for_json(invocation);
  if (!exploration)
    return false;
  invocation->diagnostics.count = said;
  json_object_set_new(page->findings, "exploration", exploration);
  return true;
}

static enum exit_status report_sources(struct invocation *invocation, struct page *page) {
  struct inputs inputs = {0};
  struct prediction_wishes wishes;
  if (!read_prediction_wishes(invocation, &wishes) || !translate_fully(invocation, &inputs))
    return STATUS_ERROR;
  const struct networks networks = all_networks(invocation->arena, &inputs.translations);
  EACH (network, networks)
    check_dol_ports(&invocation->diagnostics, *network);
  if (has_errors(&invocation->diagnostics) || !report_front(invocation, page))
    return STATUS_ERROR;
  warn_unless_networks(invocation, &inputs, PLACING_OPTIONS | (TRIAL_OPTIONS & ~WITH(HEIGHT)));
  add_translations(page, &inputs.translations);
  report_changes(invocation, &inputs, page);
  bool are_sound = true;
  EACH (network, networks)
    are_sound &= report_network(invocation, *network, &wishes, page);
  return are_sound ? STATUS_FINE : STATUS_FINDING;
}

/* Takes the findings. NULL after an error. */
static const char *page_as_html(struct invocation *invocation, struct page *page) {
  const char *path =
      format(invocation->arena, "%s/../share/weft/report.html", invocation->include_folder);
  const struct file *blank = read_file(invocation->arena, path);
  if (!blank) {
    file_error(&invocation->diagnostics, "read", path);
    json_decref(page->findings);
    return NULL;
  }
  const char *html = close_page(page, blank);
  if (!html)
    reject(invocation, "%s is damaged; install Weft again", path);
  return html;
}

static const char *page_as_json(struct page *page) {
  json_object_set_new(page->findings, "version", json_integer(1));
  return json_as_text(page->arena, page->findings);
}

int run_report(struct invocation *invocation) {
  struct page page = open_page(invocation->arena, invocation->command);
  const enum exit_status status =
      (names_bare_graph(invocation) ? report_bare_graph : report_sources)(invocation, &page);
  add_messages(&page, &invocation->diagnostics);
  EACH (path, page.sources) /* a message may have brought in a system header */
    APPEND(invocation->arena, &invocation->read_paths, *path);
  const char *text = invocation->options[OPTION_PAGE_FORMAT].choice == REPORT_JSON
                         ? page_as_json(&page)
                         : page_as_html(invocation, &page);
  if (!text || status == STATUS_ERROR)
    return STATUS_ERROR;
  return deliver(invocation, text, strlen(text)) ? (int)status : STATUS_ERROR;
}
