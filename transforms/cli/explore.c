/* weft explore: the best sizes, mappings and parameters for a program's networks. */
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/explore/explorer.h"
#include "transforms/cli/output.h"
#include "transforms/cli/usage/options.h"
#include "transforms/project/progress.h"
#include "transforms/rewrite/files.h"

#include <string.h>

/* It is an error if not one design could be modelled. */
static bool run_search(struct explorer *explorer) {
  struct invocation *invocation = explorer->invocation;
  struct search *search = &explorer->search;
  search_space(search);
  forget_giving_up();
  if (search->crew.shows_progress)
    erase_progress();
  EACH (message, explorer->messages)
    APPEND(invocation->arena, &invocation->diagnostics, *message);
  if (has_errors(&invocation->diagnostics))
    return false;
  EACH (design, search->designs)
    if (!(*design)->is_untried)
      return true;
  return reject(invocation, "%s", search->designs.items[0]->rejection);
}

/* That of a file of the user's, if the design adds nothing to it. */
static const char *path_of_mapping(const struct search *search, const struct design *design) {
  EACH (axis, search->space) {
    const enum level_kind kind = axis->items[design->positions[axis - search->space.items]].kind;
    if (kind == LEVEL_AUTOMATIC || (axis->kind == AXIS_FIFO && kind != LEVEL_GIVEN))
      return NULL;
  }
  return design->mapping->path;
}

/* `written` is where its mapping has gone, or NULL. */
static void describe_choice(struct explorer *explorer, const char *written) {
  struct arena *arena = explorer->invocation->arena;
  struct findings_of_search *findings = &explorer->findings;
  const struct search *search = &explorer->search;
  const struct design *choice = search->choice;
  if (!choice)
    return;
  const char *mapping = written || !choice->mapping ? written : path_of_mapping(search, choice);
  findings->lacks_mapping = choice->mapping && !mapping;
  const struct strings arguments =
      build_arguments(explorer, choice, findings->lacks_mapping ? "MAPPING.json" : mapping);
  ADD_WORDS(arena, &findings->command, "weft");
  add_words(arena, &findings->command, arguments.items, arguments.count);
  if (search->board->is_this_machine && choice->cores < available_cores())
    APPEND(arena, &findings->notes,
           format(arena, "run it on %s, as with WEFT_THREADS=%d",
                  counted(arena, choice->cores, "core"), choice->cores));
  if (explorer->has_agents && choice->mapping && choice->mapping->of[SUBJECT_FIFO].count)
    APPEND(arena, &findings->notes,
           "the agents' FIFOs no longer grow with the image, so a wider one may deadlock");
}

json_t *explore_for_json(struct invocation *invocation) {
  struct explorer explorer;
  if (!open_explorer(&explorer, invocation) || !run_search(&explorer))
    return NULL;
  describe_choice(&explorer, NULL);
  return exploration_as_json(invocation->arena, &explorer.findings);
}

static bool may_write_mapping(struct invocation *invocation, const char *path) {
  if (path && same_file(path, "/dev/stdout"))
    return reject(invocation,
                  "the report goes to standard output; --format json has the mapping in it");
  return !path || may_write(invocation, path);
}

static bool write_mapping(const struct explorer *explorer, const char *path) {
  struct arena *arena = explorer->invocation->arena;
  const struct search *search = &explorer->search;
  const char *json =
      json_as_text(arena, mapping_as_json(arena, search->board, search->choice->mapping));
  return save_output(explorer->invocation, make_file(arena, path, json, strlen(json)));
}

int run_explore(struct invocation *invocation) {
  struct arena *arena = invocation->arena;
  const char *path = invocation->options[OPTION_CHOICE].value;
  const bool measures = invocation->options[OPTION_MEASURE].given;
  const char *stray = measures ? NULL : first_given(invocation, WITH(ARGUMENTS) | WITH(TIME_LIMIT));
  if (stray) {
    reject(invocation, "%s needs --measure", stray);
    return STATUS_ERROR;
  }
  struct explorer explorer;
  if (!open_explorer(&explorer, invocation) || (measures && !can_measure(&explorer)) ||
      !may_write_mapping(invocation, path) || !run_search(&explorer) ||
      !may_write_mapping(invocation, path))
    return STATUS_ERROR;
  flush_diagnostics(invocation);
  if (measures && explorer.search.choice && !measure_best(&explorer))
    return STATUS_ERROR;
  const bool is_saved = !path || !explorer.search.choice || write_mapping(&explorer, path);
  describe_choice(&explorer, is_saved ? path : NULL);
  struct text text = {.arena = arena};
  if (invocation->options[OPTION_REPORT_FORMAT].choice == REPORT_JSON)
    text_print(&text, "%s", json_as_text(arena, exploration_as_json(arena, &explorer.findings)));
  else
    print_exploration(&text, &explorer.findings);
  if (!deliver(invocation, text.bytes, text.length) || !is_saved)
    return STATUS_ERROR;
  return explorer.search.choice ? STATUS_FINE : STATUS_FINDING;
}
