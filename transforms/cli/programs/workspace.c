#include "transforms/cli/programs/workspace.h"

#include "transforms/rewrite/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_RUN = 127, STATUS_SIGNALLED = 128, OPEN_FOLDER_LIMIT = 16 };

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
static volatile sig_atomic_t caught_signal, running_child;

static void pass_on_signal(int number) {
  const int error = errno;
  caught_signal = number;
  if (running_child)
    kill(running_child, number);
  errno = error;
}

/* Without SA_RESTART, so that a signal also ends the wait for messages. */
static void catch_signals(void) {
  const struct sigaction catching = {.sa_handler = pass_on_signal};
  for (size_t index = 0; index < COUNT(fatal_signals); index++) {
    struct sigaction previous;
    if (sigaction(fatal_signals[index], NULL, &previous) == 0 && previous.sa_handler != SIG_IGN)
      sigaction(fatal_signals[index], &catching, NULL);
  }
}

bool open_workspace(struct workspace *workspace, struct diagnostics *diagnostics,
                    const char *purpose) {
  const char *parent = getenv("TMPDIR");
  if (!parent || access(parent, W_OK | X_OK) != 0)
    parent = "/tmp";
  const char *usual =
      format(diagnostics->arena, "%s/weft-%016" PRIx64, real_path(diagnostics->arena, parent),
             fingerprint(purpose, strlen(purpose)));
  *workspace = (struct workspace){.diagnostics = diagnostics, .root = usual};
  catch_signals();
  if (mkdir(usual, 0700) != 0)
    workspace->root = mkdtemp(format(diagnostics->arena, "%s-XXXXXX", usual));
  return workspace->root || file_error(diagnostics, "make a folder in", parent);
}

const char *workspace_path(const struct workspace *workspace, const char *name) {
  return format(workspace->diagnostics->arena, "%s/%s", workspace->root, name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

void remove_tree(const char *path) {
  /* FTW_PHYS matters: a workspace may be full of links to the user's files. */
  nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
}

bool was_interrupted(void) {
  return caught_signal;
}

void close_workspace(const struct workspace *workspace) {
  remove_tree(workspace->root);
  if (caught_signal) {
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
  }
}

static char **argument_vector(struct arena *arena, struct strings command) {
  char **vector = NEW_ARRAY(arena, char *, command.count + 1);
  return memcpy(vector, command.items, command.count * sizeof *vector);
}

int become_program(struct diagnostics *diagnostics, struct strings command) {
  execvp(command.items[0], argument_vector(diagnostics->arena, command));
  file_error(diagnostics, "run", command.items[0]);
  return STATUS_NOT_RUN;
}

static const struct alias *alias_at(const struct workspace *workspace, const char *text) {
  EACH (alias, workspace->aliases)
    if (starts_with(text, alias->temporary))
      return alias;
  return NULL;
}

static void relay_line(const struct workspace *workspace, const char *line) {
  struct arena arena = {0};
  struct text renamed = {.arena = &arena};
  while (*line) {
    const struct alias *alias = alias_at(workspace, line);
    if (alias)
      text_print(&renamed, "%s", alias->original);
    else
      text_append(&renamed, line, 1);
    line += alias ? strlen(alias->temporary) : 1;
  }
  fputs(text_string(&renamed), stderr); /* in one piece, for parallel builds */
  arena_free(&arena);
}

/* Closes the descriptor. */
static void relay_messages(const struct workspace *workspace, int descriptor) {
  FILE *messages = fdopen(descriptor, "r");
  if (!messages) {
    close(descriptor);
    return;
  }
  char *line = NULL;
  size_t capacity = 0;
  while (!caught_signal && getline(&line, &capacity, messages) > 0)
    relay_line(workspace, line);
  free(line);
  fclose(messages);
}

pid_t start_program(struct arena *arena, struct strings command,
                    const int streams[STANDARD_STREAMS]) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < STANDARD_STREAMS; stream++)
    if (streams[stream] != INHERITED)
      posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  pid_t child;
  const int error = posix_spawnp(&child, command.items[0], &actions, NULL,
                                 argument_vector(arena, command), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error)
    return 0;
  running_child = child;
  if (caught_signal) /* it came while the child was starting */
    kill(child, caught_signal);
  return child;
}

bool wait_for_program(pid_t child, int *status, int options) {
  pid_t ended;
  do
    ended = waitpid(child, status, options);
  while (ended < 0 && errno == EINTR);
  if (ended < 0)
    *status = W_EXITCODE(STATUS_NOT_RUN, 0);
  if (ended)
    running_child = 0;
  return ended;
}

/* Returns the child, with a descriptor that reads one of its streams, or 0 with errno set. */
static pid_t start_piped(struct arena *arena, struct strings command, int stream, int *messages) {
  int ends[2], streams[] = {INHERITED, INHERITED, INHERITED};
  if (pipe2(ends, O_CLOEXEC) != 0)
    return 0;
  streams[stream] = ends[1];
  const pid_t child = start_program(arena, command, streams);
  const int error = errno;
  close(ends[1]);
  if (!child)
    close(ends[0]);
  *messages = ends[0];
  errno = error;
  return child;
}

static int wait_for(pid_t child) {
  int status;
  wait_for_program(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNALLED + WTERMSIG(status);
}

int run_program(const struct workspace *workspace, struct strings command) {
  if (caught_signal)
    return STATUS_SIGNALLED + caught_signal;
  signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
  int messages;
  const pid_t child = start_piped(workspace->diagnostics->arena, command, STDERR_FILENO, &messages);
  if (!child) {
    file_error(workspace->diagnostics, "run", command.items[0]);
    return STATUS_NOT_RUN;
  }
  relay_messages(workspace, messages);
  return wait_for(child);
}

static const char *text_of_program(struct arena *arena, struct strings command, int stream) {
  struct text output = {.arena = arena};
  int descriptor;
  const pid_t child = start_piped(arena, command, stream, &descriptor);
  if (!child)
    return "";
  char bytes[BUFSIZ];
  for (ssize_t count; (count = read(descriptor, bytes, sizeof bytes)) > 0;)
    text_append(&output, bytes, (size_t)count);
  close(descriptor);
  wait_for(child);
  return text_string(&output);
}

const char *output_of_program(struct arena *arena, struct strings command) {
  return text_of_program(arena, command, STDOUT_FILENO);
}

const char *messages_of_program(struct arena *arena, struct strings command) {
  return text_of_program(arena, command, STDERR_FILENO);
}
