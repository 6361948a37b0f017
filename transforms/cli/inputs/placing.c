#include "transforms/cli/inputs/placing.h"

#include "transforms/cli/inputs/platforms.h"
#include "transforms/rewrite/files.h"

#include <string.h>

static bool is_xml(const struct file *file) {
  const char *start = file->bytes + text_start(file);
  return start[strspn(start, " \t\r\n")] == '<' || ends_with(file->path, ".xml");
}

/* A word with no dot or slash names an installed one. */
static const struct file *find_platform(struct invocation *invocation, const char *word) {
  struct arena *arena = invocation->arena;
  const struct strings names = installed_platforms(invocation);
  const char *path = strpbrk(word, "./") ? word : NULL;
  EACH (name, names)
    if (!strcasecmp(*name, word))
      path = format(arena, "%s/%s.json", platform_folder(invocation), *name);
  if (path)
    return read_input(invocation, path);
  reject(invocation, "--platform: %s", describe_unknown(arena, "platform", word, &names));
  return NULL;
}

const struct board *read_platform(struct invocation *invocation, int cores) {
  const char *platform = invocation->options[OPTION_PLATFORM].value;
  const struct file *file = find_platform(invocation, platform ? platform : "host");
  if (!file)
    return NULL;
  return is_xml(file) ? read_dol_board(&invocation->diagnostics, file)
                      : read_board(&invocation->diagnostics, file, cores);
}

const struct mapping *load_mapping(struct invocation *invocation, const char *path,
                                   const struct board *board) {
  const struct file *file = read_input(invocation, path);
  return file ? (is_xml(file) ? read_dol_mapping : read_mapping)(&invocation->diagnostics, file,
                                                                 board)
              : NULL;
}

bool read_placement_wishes(struct invocation *invocation, int cores,
                           struct placement_wishes *wishes) {
  const char *platform = invocation->options[OPTION_PLATFORM].value;
  const char *path = invocation->options[OPTION_MAPPING].value;
  *wishes = (struct placement_wishes){.has_nodes = chosen_target(invocation)->has_nodes,
                                      .is_put_off = invocation->places_networks_itself};
  if (!platform && !path && !wishes->has_nodes)
    return true;
  wishes->board = read_platform(invocation, cores);
  if (!wishes->board || !path)
    return wishes->board;
  wishes->mapping = load_mapping(invocation, path, wishes->board);
  return wishes->mapping;
}
