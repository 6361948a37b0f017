/* The program prints into pipes. Were they files, `echo >/dev/stderr` in a script would empty them.
 */
#include "transforms/cli/programs/capture.h"

#include "transforms/cli/programs/workspace.h"
#include "transforms/rewrite/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TICK_NANOSECONDS = 100000000 };

const char *const printed_names[PRINTED_COUNT] = {"stdout", "stderr"};

/* A pipe that drains into a file. */
struct drain {
  int reader, writer, file;
};

struct capture {
  struct replay *input;
  struct drain drains[PRINTED_COUNT];
  pid_t child; /* 0 once it has ended */
  int status;
  double latest; /* when it must end, or 0 */
  bool is_late;
};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool open_drain(struct drain *drain, const char *path) {
  int ends[2];
  drain->file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (drain->file < 0 || pipe2(ends, O_CLOEXEC) != 0)
    return false;
  drain->reader = ends[0];
  drain->writer = ends[1];
  return true;
}

static bool drain_some(struct drain *drain) {
  char bytes[CHUNK_SIZE];
  const ssize_t count = read(drain->reader, bytes, sizeof bytes);
  if (count == 0)
    close_descriptor(&drain->reader);
  return count >= 0 && write_all(drain->file, bytes, (size_t)count);
}

static bool is_over(struct capture *capture) {
  if (capture->child && wait_for_program(capture->child, &capture->status, WNOHANG))
    capture->child = 0;
  const bool drained =
      capture->drains[PRINTED_OUTPUT].reader < 0 && capture->drains[PRINTED_ERRORS].reader < 0;
  if (!capture->child && (drained || was_interrupted()))
    return true;
  return capture->is_late = capture->latest && now() > capture->latest;
}

/* Waits until some bytes can move, and moves them; or until a signal comes. */
static bool move_bytes(struct capture *capture, const sigset_t *mask) {
  struct pollfd waits[PRINTED_COUNT + 1] = {[PRINTED_COUNT] = replay_awaits(capture->input)};
  for (int stream = 0; stream < PRINTED_COUNT; stream++)
    waits[stream] = (struct pollfd){.fd = capture->drains[stream].reader, .events = POLLIN};
  const struct timespec tick = {.tv_nsec = TICK_NANOSECONDS};
  if (ppoll(waits, COUNT(waits), capture->latest ? &tick : NULL, mask) < 0)
    return errno == EINTR;
  /* ppoll() takes no signal while a descriptor is ready, which with a flood is always. */
  ppoll(NULL, 0, &(struct timespec){0}, mask);
  for (int stream = 0; stream < PRINTED_COUNT; stream++)
    if (waits[stream].revents && !drain_some(&capture->drains[stream]))
      return false;
  return !waits[PRINTED_COUNT].revents || advance_replay(capture->input);
}

/* Signals are taken only while waiting, so that none can come between is_over() and the wait. */
static bool attend(struct capture *capture) {
  sigset_t all, usual;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &usual);
  sigset_t waiting = usual;
  sigdelset(&waiting, SIGCHLD);
  bool moving = true;
  while (moving && !is_over(capture))
    moving = move_bytes(capture, &waiting);
  sigprocmask(SIG_SETMASK, &usual, NULL);
  return moving;
}

static void wake_up(int number) {
  (void)number;
}

/* A name without a slash is looked for only on the PATH, though such a file may be here. */
static bool report_unstarted(struct diagnostics *diagnostics, const char *name) {
  const int error = errno;
  if (error == ENOENT && !strchr(name, '/') && access(name, F_OK) == 0) {
    diagnose(diagnostics, SEVERITY_ERROR, (struct place){0},
             "cannot run %s: it is not on the PATH; did you mean './%s'?", name, name);
    return false;
  }
  errno = error;
  return file_error(diagnostics, "run", name);
}

static bool run_captured(struct diagnostics *diagnostics, struct strings command,
                         struct capture *capture, const char *folder) {
  int streams[STANDARD_STREAMS];
  if (!begin_replay(capture->input, &streams[STDIN_FILENO]))
    return file_error(diagnostics, "repeat", "standard input");
  for (int stream = 0; stream < PRINTED_COUNT; stream++) {
    if (!open_drain(&capture->drains[stream],
                    path_from(diagnostics->arena, folder, printed_names[stream])))
      return file_error(diagnostics, "write in", folder);
    streams[STDOUT_FILENO + stream] = capture->drains[stream].writer;
  }
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake_up, .sa_flags = SA_RESTART}, NULL);
  capture->child = start_program(diagnostics->arena, command, streams);
  if (!capture->child)
    return report_unstarted(diagnostics, command.items[0]);
  for (int stream = 0; stream < PRINTED_COUNT; stream++)
    close_descriptor(&capture->drains[stream].writer);
  return attend(capture) || file_error(diagnostics, "write in", folder);
}

bool capture_run(struct diagnostics *diagnostics, struct strings command, struct replay *input,
                 const char *folder, double limit, struct ending *ending) {
  const double start = now();
  struct capture capture = {
      .input = input, .drains = {{-1, -1, -1}, {-1, -1, -1}}, .latest = limit ? start + limit : 0};
  const bool captured = run_captured(diagnostics, command, &capture, folder);
  *ending = (struct ending){capture.status, now() - start, capture.is_late};
  end_replay(input);
  for (int stream = 0; stream < PRINTED_COUNT; stream++) {
    close_descriptor(&capture.drains[stream].reader);
    close_descriptor(&capture.drains[stream].writer);
    close_descriptor(&capture.drains[stream].file);
  }
  if (capture.child) { /* late, or after an error; it must not go on writing the user's files */
    kill(capture.child, SIGKILL);
    wait_for_program(capture.child, &capture.status, 0);
  }
  return captured && !was_interrupted();
}

const char *describe_status(struct arena *arena, int status) {
  if (WIFEXITED(status))
    return format(arena, "exit status %d", WEXITSTATUS(status));
  return format(arena, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
}
