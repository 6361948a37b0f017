/* How threads wait for each other: they spin for a while, and then sleep. */
#ifndef WEFT_RUNTIME_WAIT_H
#define WEFT_RUNTIME_WAIT_H

#include <stdatomic.h>
#include <stdbool.h>

long long weft_nanoseconds(void);
/* Only those in which the calling thread had a core. This clock is slow to read. */
long long weft_thread_nanoseconds(void);

/* When a wait that starts now should stop spinning. */
long long weft_spin_deadline(void);

/* Idles for a moment; false once the deadline has passed. */
bool weft_spin(long long deadline);

/* May return early. */
void weft_sleep_while(atomic_uint *word, unsigned value);
void weft_sleep_at_most(atomic_uint *word, unsigned value, long long nanoseconds);
void weft_wake(atomic_uint *word);

/* Tells any number of threads that there is something new. A thread notes the edition, looks for
 * what it wants, and only then awaits a later edition, so it misses nothing. It starts as zero. */
struct weft_news {
  atomic_uint word;
};

unsigned weft_edition(struct weft_news *news);
void weft_await_news(struct weft_news *news, unsigned edition);
void weft_announce(struct weft_news *news);

#endif
