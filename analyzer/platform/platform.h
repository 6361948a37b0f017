/* The processors that work is spread over. They are numbered with the cores first. */
#ifndef ANALYZER_PLATFORM_PLATFORM_H
#define ANALYZER_PLATFORM_PLATFORM_H

#include "analyzer/base/text.h"

enum { PROCESSOR_LIMIT = 1024 }; /* of each kind */

struct platform {
  int cores, gpus;
};

static inline int processor_count(struct platform platform) {
  return platform.cores + platform.gpus;
}

static inline bool is_gpu(struct platform platform, int processor) {
  return processor >= platform.cores;
}

/* cpu0, gpu1. */
const char *processor_name(struct arena *arena, struct platform platform, int processor);
/* The cores that this process may use. */
int available_cores(void);

#endif
