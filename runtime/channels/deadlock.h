/* Puts a deadlock into words. Nothing runs, and the caller holds the scheduler's lock. */
#ifndef WEFT_RUNTIME_CHANNELS_DEADLOCK_H
#define WEFT_RUNTIME_CHANNELS_DEADLOCK_H

#include "runtime/channels/model.h"

/* "FILE:LINE: NAME waits to ...", for the caller to free. */
char *weft_describe_wait(const struct weft_process *process);

_Noreturn void weft_report_deadlock(struct weft_scheduler *scheduler);

#endif
