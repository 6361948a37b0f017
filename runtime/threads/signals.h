/* Keeps the program's signals from the threads that libweft starts for itself. */
#ifndef WEFT_RUNTIME_THREADS_SIGNALS_H
#define WEFT_RUNTIME_THREADS_SIGNALS_H

#include <pthread.h>
#include <signal.h>

/* Threads inherit the mask, and the program's handlers must run on its own. Returns the old one. */
static inline sigset_t weft_block_signals(void) {
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  return previous;
}

/* pthread_create(), for a thread that takes no signals. */
static inline int weft_create_quiet_thread(pthread_t *thread, const pthread_attr_t *attributes,
                                           void *(*function)(void *), void *argument) {
  const sigset_t previous = weft_block_signals();
  const int error = pthread_create(thread, attributes, function, argument);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  return error;
}

#endif
