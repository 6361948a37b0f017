#include "transforms/cli/compiler/database.h"

#include "analyzer/base/json.h"
#include "analyzer/base/map.h"
#include "transforms/cli/compiler/arguments.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/rewrite/files.h"

#include <string.h>
#include <sys/stat.h>

struct reading {
  struct arena *arena;
  struct database *database;
  struct map seen;
};

/* None if the entry has no proper command. */
static struct strings command_of(struct arena *arena, const json_t *entry) {
  const json_t *list = json_object_get(entry, "arguments");
  const char *line = json_string_value(json_object_get(entry, "command"));
  if (!list && line)
    return split_words(arena, line);
  struct strings words = {0};
  for (size_t index = 0; index < json_array_size(list); index++) {
    const char *word = json_string_value(json_array_get(list, index));
    if (!word)
      return (struct strings){0};
    APPEND(arena, &words, format(arena, "%s", word));
  }
  return words;
}

/* g++ and its like take a .c file for C++. The compiler may follow a launcher, such as ccache. */
static bool compiles_cpp(const struct arguments *arguments) {
  for (size_t index = 0; index < 2 && index < arguments->words.count; index++)
    if (*arguments->words.items[index] != '-' &&
        strstr(base_name(arguments->words.items[index]), "++"))
      return true;
  return arguments->cpp_sources.count;
}

static bool add_entry(struct reading *reading, const json_t *entry) {
  struct arena *arena = reading->arena;
  const char *directory = json_string_value(json_object_get(entry, "directory"));
  const char *file = json_string_value(json_object_get(entry, "file"));
  const struct strings command = command_of(arena, entry);
  if (!directory || !file || !command.count)
    return false;
  const char *folder =
      format(arena, "%s/", path_from(arena, folder_of(arena, reading->database->path), directory));
  const struct arguments arguments = read_arguments(arena, folder, command);
  /* Quoted includes are sought beside a link, not beside what it leads to. */
  const char *path = short_path_of_link(arena, path_from(arena, folder, file));
  void **earlier = map_name_slot(arena, &reading->seen, real_path(arena, path));
  if (!*earlier && arguments.sources.count) {
    APPEND(
        arena, reading->database,
        (struct entry){path, in_language(arena, arguments.for_parser, compiles_cpp(&arguments))});
    *earlier = reading;
  }
  return true;
}

static void add_entries(struct diagnostics *diagnostics, const json_t *list,
                        struct database *database) {
  struct reading reading = {.arena = diagnostics->arena, .database = database};
  if (!json_is_array(list))
    diagnose(diagnostics, SEVERITY_ERROR, (struct place){0}, "%s is not a list of commands",
             database->path);
  for (size_t index = 0; index < json_array_size(list); index++)
    if (!add_entry(&reading, json_array_get(list, index))) {
      diagnose(diagnostics, SEVERITY_ERROR, (struct place){0},
               "%s: entry %zu needs \"directory\", \"file\", and \"arguments\" or \"command\"",
               database->path, index + 1);
      return;
    }
}

/* Of what does not exist, the name only serves the error. */
static const char *database_path(struct arena *arena, const char *where) {
  struct stat status;
  if (stat(where, &status) == 0 ? !S_ISDIR(status.st_mode) : ends_with(where, ".json"))
    return where;
  return format(arena, "%s%scompile_commands.json", where, ends_with(where, "/") ? "" : "/");
}

bool read_database(struct diagnostics *diagnostics, const char *where, struct database *database) {
  struct arena *arena = diagnostics->arena;
  const char *path = database_path(arena, where);
  *database = (struct database){.path = path};
  const struct file *file = read_file(arena, path);
  if (!file) {
    file_error(diagnostics, "read", path);
    diagnose(
        diagnostics, SEVERITY_NOTE, (struct place){0},
        "Meson writes it, as do `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` and `bear -- make`");
    return false;
  }
  json_t *list = parse_json(diagnostics, file);
  if (list)
    add_entries(diagnostics, list, database);
  json_decref(list);
  return !has_errors(diagnostics);
}
