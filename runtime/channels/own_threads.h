/* The threads of processes that may block outside Weft, or that depend on their thread. */
#ifndef WEFT_RUNTIME_CHANNELS_OWN_THREADS_H
#define WEFT_RUNTIME_CHANNELS_OWN_THREADS_H

#include "runtime/channels/model.h"

/* Gives the process its next turn; the first starts its thread. The caller holds the run. */
void weft_run_on_own_thread(struct weft_process *process);

#endif
