/* Picks the command, and answers those who ask for help, the version or completions. */
#include "transforms/cli/inputs/wishes.h"
#include "transforms/cli/usage/commands.h"
#include "transforms/rewrite/files.h"

/* PREFIX/bin/weft has its headers and library under PREFIX, in a build tree as when installed. */
static void locate_installation(struct invocation *invocation) {
  struct arena *arena = invocation->arena;
  const char *programs = folder_of(arena, real_path(arena, "/proc/self/exe"));
  invocation->include_folder = real_path(arena, format(arena, "%s../include", programs));
  invocation->library = real_path(arena, format(arena, "%s../lib/libweft.a", programs));
}

static int print_version(void) {
  puts("weft " WEFT_VERSION);
  return STATUS_FINE;
}

static int run_command(struct invocation *invocation, const struct command *command,
                       struct strings words) {
  if (!parse_arguments(invocation, command, words))
    return STATUS_ERROR;
  if (invocation->options[OPTION_VERSION].given)
    return print_version();
  if (invocation->options[OPTION_HELP].given) {
    describe_command(invocation->arena, command);
    return STATUS_FINE;
  }
  if (!check_wishes(invocation) || !check_gpus(invocation, !command->makes_code))
    return STATUS_ERROR;
  return command->run(invocation);
}

static int run_help(struct invocation *invocation, struct strings words) {
  const char *name = take_first_operand(&words);
  if (!name || equal(name, "help"))
    describe_weft(stdout);
  else if (find_command(name))
    describe_command(invocation->arena, find_command(name));
  else
    reject_command(invocation, name);
  return has_errors(&invocation->diagnostics) ? STATUS_ERROR : STATUS_FINE;
}

/* `name` is the word that stands in a command's place, or NULL. If the first word is a mistyped
 * option, that may only be its value. */
static int run_without_command(struct invocation *invocation, const char *name,
                               struct strings words) {
  if (!name && has_string(&words, "--version"))
    return print_version();
  if (!name && (has_string(&words, "--help") || has_string(&words, "-h")))
    return run_help(invocation, words);
  const char *first = invocation->command[1], *attached;
  if (first && *first == '-' && !find_option(first, EVERY_OPTION, &attached))
    reject_option(invocation, NULL, first);
  else if (name)
    reject_command(invocation, name);
  else
    describe_weft(stderr);
  return STATUS_ERROR;
}

static int dispatch(struct invocation *invocation, struct strings words) {
  locate_installation(invocation);
  if (words.count == 3 && equal(words.items[0], "--complete")) {
    print_completions(invocation, words.items[1], words.items[2]);
    return STATUS_FINE;
  }
  const char *name = take_first_operand(&words);
  if (name && equal(name, "help"))
    return run_help(invocation, words);
  const struct command *command = name ? find_command(name) : NULL;
  return command ? run_command(invocation, command, words)
                 : run_without_command(invocation, name, words);
}

int main(int count, char **arguments) {
  struct arena arena = {0};
  struct invocation invocation = {
      .arena = &arena, .command = arguments, .diagnostics.arena = &arena};
  struct strings words = {0};
  if (count > 0 && equal(base_name(arguments[0]), "weft-cc"))
    APPEND(&arena, &words, "cc");
  for (int index = 1; index < count; index++)
    APPEND(&arena, &words, arguments[index]);

  int status = dispatch(&invocation, words);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    file_error(&invocation.diagnostics, "write", "standard output");
    status = STATUS_ERROR;
  }
  flush_diagnostics(&invocation);
  arena_free(&arena);
  return status;
}
