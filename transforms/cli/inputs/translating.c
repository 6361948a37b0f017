/* From the options to a request, and from a translation's messages to the command's. */
#include "transforms/cli/compiler/identity.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/cli/inputs/placing.h"
#include "transforms/report/explain/leftovers.h"

#include <unistd.h>

bool make_request(struct invocation *invocation, int usual_cores, struct request *request) {
  *request = (struct request){.include_folder = invocation->include_folder,
                              .disguise = pass_for_compiler,
                              .crew.command = invocation->command};
  if (!read_wishes(invocation, usual_cores, &request->tasks))
    return false;
  request->target = target_for(invocation, request->tasks.platform);
  struct placement_wishes *wishes = NEW(invocation->arena, struct placement_wishes, 0);
  if (!read_placement_wishes(invocation, request->tasks.platform.cores, wishes))
    return false;
  request->placement = wishes->board ? wishes : NULL;
  request->images = image_wishes_of(invocation, request);
  const char *idle = first_given(invocation, WITH(WIDTH) | WITH(HEIGHT));
  if (idle && !chosen_target(invocation)->forms_agents)
    warn_of_idle(invocation, idle, "without --to agents");
  return true;
}

void report_leniently(struct invocation *invocation, const struct translation *translation,
                      const char *fate) {
  EACH (diagnostic, translation->diagnostics) {
    struct diagnostic softened = *diagnostic;
    if (softened.severity == SEVERITY_ERROR && !translation->has_faulty_network)
      softened.severity = SEVERITY_UNMET;
    report(invocation, softened);
  }
  if (has_errors(&translation->diagnostics) && !translation->has_faulty_network)
    report(invocation, (struct diagnostic){
                           .severity = SEVERITY_UNMET,
                           .message = format(invocation->arena, "%s %s", translation->file->path,
                                             invocation->options[OPTION_REQUIRE_REGIONS].given
                                                 ? "cannot be rewritten"
                                                 : fate)});
}

static void keep(struct arena *arena, struct map *kept, struct translation *translation) {
  void **slot = map_address_slot(arena, kept, translation);
  if (*slot)
    return;
  *slot = translation;
  EACH (other, translation->relied_on)
    keep(arena, kept, *other);
}

static void drop_unwanted(struct arena *arena, struct inputs *inputs) {
  struct map kept = {0};
  EACH (translation, inputs->translations)
    if (translation->is_named || inputs->is_whole_project)
      keep(arena, &kept, translation);
  struct inputs wanted = {.is_whole_project = inputs->is_whole_project};
  for (size_t index = 0; index < inputs->translations.count; index++)
    if (map_find_address(&kept, &inputs->translations.items[index])) {
      APPEND(arena, &wanted.translations, inputs->translations.items[index]);
      APPEND(arena, &wanted.stored, inputs->stored.items[index]);
    }
  *inputs = wanted;
}

static void note_files_read(struct invocation *invocation, const struct inputs *inputs) {
  EACH (translation, inputs->translations) {
    APPEND(invocation->arena, &invocation->read_paths, translation->file->path);
    add_words(invocation->arena, &invocation->read_paths, translation->dependencies.items,
              translation->dependencies.count);
  }
}

bool translate_inputs(struct invocation *invocation, struct inputs *inputs, int usual_cores) {
  struct request request;
  if (!make_request(invocation, usual_cores, &request))
    return false;
  request.only_models = inputs->only_models;
  request.crew.shows_progress =
      invocation->options[OPTION_BUILD_FOLDER].given && is_terminal(STDERR_FILENO);
  translate(invocation->arena, &inputs->translations, &request);
  note_files_read(invocation, inputs);
  find_wished_functions(invocation, &inputs->translations);
  drop_unwanted(invocation->arena, inputs);
  /* One odd file must not hold up a whole project, unless it would lose its rewrite. */
  EACH (translation, inputs->translations)
    if (!translation->is_named && !translation->file->hidden_lines.count)
      report_leniently(invocation, translation, "is left as it is");
    else
      EACH (diagnostic, translation->diagnostics)
        report(invocation, *diagnostic);
  if (has_errors(&invocation->diagnostics))
    return false;
  explain_share(&invocation->diagnostics, &inputs->translations);
  return true;
}

void warn_unless_networks(struct invocation *invocation, const struct inputs *inputs,
                          option_set options) {
  EACH (translation, inputs->translations)
    if (translation->networks.count)
      return;
  for (enum option option = 0; option < OPTION_COUNT; option++)
    if (has_option(options, option) && invocation->options[option].given)
      warn_of_idle(invocation, option_forms[option].name, "without a network");
}
