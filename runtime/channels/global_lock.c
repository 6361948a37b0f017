#include "runtime/channels/global_lock.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
  pthread_mutex_lock(&mutex);
}

void weft_unlock_globals(void) {
  pthread_mutex_unlock(&mutex);
}

static void watch_forks(void) {
  pthread_atfork(lock, weft_unlock_globals, weft_unlock_globals);
}

void weft_lock_globals(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  lock();
}
