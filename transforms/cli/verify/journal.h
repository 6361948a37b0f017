/* Reads what the processes of a run wrote to the journal that <weft/journal.h> describes. */
#ifndef TRANSFORMS_CLI_VERIFY_JOURNAL_H
#define TRANSFORMS_CLI_VERIFY_JOURNAL_H

#include "analyzer/base/diagnostic.h"

/* A region that some process reached. */
struct reached_region {
  const char *key; /* for WEFT_OFF */
  const char *name, *file;
  int line;
  bool ran;
  bool shares_stdout;   /* it is a network in which several processes print */
  const char *fallback; /* the reason for the first; NULL if there was none */
};

struct reached_regions {
  LIST(struct reached_region);
};

/* What one process sent on one of its channels. */
struct recording {
  const char *path; /* of the records */
  const char *program, *destination;
  int64_t channel;
};

struct recordings {
  LIST(struct recording);
};

/* Both lists are in the order of first arrival. */
struct journal {
  struct reached_regions regions;
  struct recordings recordings;
};

/* Makes an empty journal in the folder, for the programs that Weft starts from now on. */
bool start_journal(struct diagnostics *diagnostics, const char *folder);
bool read_journal(struct diagnostics *diagnostics, const char *folder, struct journal *journal);

/* NULL if it is not among them. */
struct reached_region *find_reached(struct reached_regions regions, const char *key);
int count_regions_run(struct reached_regions regions);
bool is_stdout_shared(struct reached_regions regions);

#endif
