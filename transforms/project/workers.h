/* Work on several files at once, under limits. libclang cannot be interrupted, and may crash, so
 * when a chore passes a limit Weft starts its command afresh, remembering to leave that file alone.
 */
#ifndef TRANSFORMS_PROJECT_WORKERS_H
#define TRANSFORMS_PROJECT_WORKERS_H

#include "analyzer/base/diagnostic.h"

struct chore {
  void *subject;
  const char *path; /* of the file that it is about */
  double allowance; /* seconds of processor time; 0 if the work counts its own steps */
};

struct chores {
  LIST(struct chore);
};

struct crew {
  char **command; /* the argument vector to start afresh */
  bool shows_progress;
};

/* Runs the chores on all cores, each on a large stack. Nothing may have been printed or written. */
void run_chores(const struct crew *crew, const char *activity, struct chores chores,
                void (*work)(void *subject));

/* Why an earlier start gave up on this file, or NULL. */
const char *reason_for_giving_up(const char *path);
/* Keeps that from the programs that Weft goes on to run. */
void forget_giving_up(void);

#endif
