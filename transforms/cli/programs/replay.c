#include "transforms/cli/programs/replay.h"

#include "transforms/cli/programs/workspace.h"
#include "transforms/rewrite/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A stand-in that cannot be written to, and that programs do not inherit, holds each such number.
 */
static void reserve_closed_streams(void) {
  for (int stream = 0; stream < STANDARD_STREAMS; stream++)
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static enum input_kind kind_of_input(void) {
  struct stat status;
  if (fstat(STDIN_FILENO, &status) != 0)
    return INPUT_CLOSED;
  if (isatty(STDIN_FILENO))
    return INPUT_TERMINAL;
  const bool rewinds = S_ISREG(status.st_mode) && lseek(STDIN_FILENO, 0, SEEK_CUR) >= 0;
  return rewinds ? INPUT_FILE : INPUT_STREAM;
}

struct replay examine_input(void) {
  const enum input_kind kind = kind_of_input();
  reserve_closed_streams();
  return (struct replay){.kind = kind,
                         .start = kind == INPUT_FILE ? lseek(STDIN_FILENO, 0, SEEK_CUR) : 0,
                         .ended = kind != INPUT_STREAM,
                         .spool = -1,
                         .reader = -1,
                         .writer = -1};
}

bool open_replay(struct replay *replay, const char *spool_path) {
  replay->spool = open(spool_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  return replay->spool >= 0;
}

bool begin_replay(struct replay *replay, int *descriptor) {
  *descriptor = INHERITED;
  if (replay->kind == INPUT_CLOSED)
    return true;
  if (replay->kind == INPUT_FILE)
    return lseek(STDIN_FILENO, replay->start, SEEK_SET) >= 0;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  *descriptor = replay->reader = ends[0];
  replay->writer = ends[1];
  replay->sent = 0;
  return fcntl(replay->writer, F_SETFL, O_NONBLOCK) == 0;
}

struct pollfd replay_awaits(struct replay *replay) {
  if (replay->sent < replay->spooled)
    return (struct pollfd){.fd = replay->writer, .events = POLLOUT};
  if (replay->ended)
    close_descriptor(&replay->writer);
  return (struct pollfd){.fd = replay->ended ? -1 : STDIN_FILENO, .events = POLLIN};
}

static bool send_some(struct replay *replay) {
  char bytes[CHUNK_SIZE];
  const ssize_t count = pread(replay->spool, bytes, sizeof bytes, replay->sent);
  const ssize_t written = count < 0 ? count : write(replay->writer, bytes, (size_t)count);
  if (written < 0)
    return errno == EAGAIN;
  replay->sent += written;
  return true;
}

/* An input that cannot be read, as under nohup, has ended. */
static bool receive_some(struct replay *replay) {
  char bytes[CHUNK_SIZE];
  const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
  if (count <= 0) {
    replay->ended = count == 0 || errno != EAGAIN;
    return true;
  }
  replay->spooled += count;
  return write_all(replay->spool, bytes, (size_t)count);
}

bool advance_replay(struct replay *replay) {
  return replay->sent < replay->spooled ? send_some(replay) : receive_some(replay);
}

void end_replay(struct replay *replay) {
  close_descriptor(&replay->reader);
  close_descriptor(&replay->writer);
}

void close_replay(struct replay *replay) {
  close_descriptor(&replay->spool);
}
