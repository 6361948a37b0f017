/* Writes the journal that <weft/journal.h> describes. Each function keeps errno, and does nothing
 * unless a journal is wanted. */
#ifndef WEFT_RUNTIME_JOURNAL_H
#define WEFT_RUNTIME_JOURNAL_H

#include <stdbool.h>
#include <sys/uio.h>
#include <weft/journal.h>

struct weft_tally;

bool weft_wants_journal(void);

/* The region ran or, if there is a reason, fell back. */
void weft_journal_region(const struct weft_tally *tally, const char *reason);

/* Several processes of this network print on stdout. */
void weft_journal_shared_output(const struct weft_tally *tally);

/* Adds a record to those that this process has sent on the channel. */
void weft_journal_record(uint32_t channel, const char *destination, struct iovec header,
                         struct iovec body);

#endif
