/* Gives each run the same standard input. A file is rewound. A pipe is read only as far as some run
 * takes it, since it may never end, and what was read is kept on disk for the next. */
#ifndef TRANSFORMS_CLI_PROGRAMS_REPLAY_H
#define TRANSFORMS_CLI_PROGRAMS_REPLAY_H

#include <poll.h>
#include <stdbool.h>
#include <sys/types.h>

enum input_kind {
  INPUT_CLOSED,
  INPUT_FILE,
  INPUT_STREAM,
  INPUT_TERMINAL, /* replayed as a stream that is empty */
};

struct replay {
  enum input_kind kind;
  off_t start; /* in a file */
  int spool;   /* holds what was read of a stream */
  off_t spooled, sent;
  bool ended;
  /* The pipe to the current run. Weft holds both ends, so that writing raises no SIGPIPE. */
  int reader, writer;
};

/* Call this before opening any file, which could take the number of a closed standard stream. */
struct replay examine_input(void);

/* Those that return false have set errno. */
bool open_replay(struct replay *replay, const char *spool_path);
void close_replay(struct replay *replay);

/* `*descriptor` becomes the run's standard input, or INHERITED. */
bool begin_replay(struct replay *replay, int *descriptor);
/* What to wait for before advance_replay(), which then does not block. */
struct pollfd replay_awaits(struct replay *replay);
bool advance_replay(struct replay *replay);
void end_replay(struct replay *replay);

#endif
