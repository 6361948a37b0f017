#include "analyzer/platform/platform.h"

#include <sched.h>

const char *processor_name(struct arena *arena, struct platform platform, int processor) {
  return is_gpu(platform, processor) ? format(arena, "gpu%d", processor - platform.cores)
                                     : format(arena, "cpu%d", processor);
}

int available_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
