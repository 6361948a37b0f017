/* Translates the program for a design, as a command with that design's options would. */
#include "analyzer/network/dol/ports.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/explore/explorer.h"
#include "transforms/cli/inputs/models.h"

/* Its networks are placed later, on all cores, and with their mappings. */
static struct invocation invocation_for(const struct explorer *explorer, struct arena *arena,
                                        const struct design *design) {
  struct invocation own = *explorer->invocation;
  own.arena = arena;
  own.read_paths = (struct strings){0};
  own.places_networks_itself = true;
  own.diagnostics = (struct diagnostics){.arena = arena};
  own.options[OPTION_MAPPING] = (struct setting){0};
  own.options[OPTION_TO].given = true; /* no design changes the target */
  imply_host(&own);
  const int cores = planned_cores(explorer, design);
  own.options[OPTION_CORES] = (struct setting){cores > 0, .choice = cores};
  own.compiler_arguments = (struct strings){0};
  add_macro_flags(arena, &explorer->search.space, design->positions, &own.compiler_arguments);
  add_words(arena, &own.compiler_arguments, explorer->invocation->compiler_arguments.items,
            explorer->invocation->compiler_arguments.count);
  return own;
}

static struct place kept_place(struct arena *arena, struct place place) {
  if (!place.file)
    return place;
  struct file *file =
      NEW(arena, struct file, format(arena, "%s", place.file->path),
          arena_string(arena, place.file->bytes, place.file->size), .size = place.file->size);
  EACH (offset, place.file->hidden_lines)
    APPEND(arena, &file->hidden_lines, *offset);
  return (struct place){file, place.offset};
}

static void keep_messages(struct diagnostics *kept, const struct diagnostics *messages) {
  EACH (message, *messages)
    diagnose(kept, message->severity, kept_place(kept->arena, message->place), "%s",
             message->message);
}

static const char *first_error(struct arena *arena, const struct diagnostics *messages) {
  const struct diagnostic *error = messages->items;
  while (error->severity != SEVERITY_ERROR)
    error++;
  return error->place.file ? format(arena, "does not compile: %s: %s",
                                    file_and_line(arena, error->place), error->message)
                           : format(arena, "%s", error->message);
}

static struct strings sources_of(struct arena *arena, const struct inputs *inputs) {
  struct strings sources = {0};
  EACH (translation, inputs->translations) {
    add_string(arena, &sources, translation->file->path);
    EACH (path, translation->dependencies)
      add_string(arena, &sources, *path);
  }
  return sources;
}

/* The messages of one variant stand for all: those of the first that works, or else of the first.
 */
const char *load_variant(struct search *search, struct arena *arena, const struct design *design,
                         struct variant *variant) {
  struct explorer *explorer = search->loader;
  struct invocation own = invocation_for(explorer, arena, design);
  struct inputs inputs = {0};
  variant->has_nodes = chosen_target(&own)->has_nodes;
  if (read_prediction_wishes(&own, &variant->wishes) &&
      translate_networks(&own, &inputs, &variant->networks))
    EACH (network, variant->networks) {
      check_dol_ports(&own.diagnostics, *network);
      explorer->has_agents |= (*network)->line_width > 0;
    }
  const bool has_failed = has_errors(&own.diagnostics);
  const struct strings sources = sources_of(arena, &inputs);
  EACH (path, own.read_paths)
    add_string(search->arena, &explorer->invocation->read_paths,
               format(search->arena, "%s", *path));
  if (!explorer->has_loaded && !(has_failed && explorer->messages.count)) {
    explorer->messages.count = 0;
    keep_messages(&explorer->messages, &own.diagnostics);
  }
  if (has_failed)
    return first_error(search->arena, &own.diagnostics);
  search->is_abandoned =
      !explorer->has_loaded && !check_varied_names(explorer, sources, &variant->networks);
  explorer->has_loaded = true;
  return search->is_abandoned ? "" : NULL;
}
