#include "runtime/regions/statistics.h"

#include <stdatomic.h>

static atomic_ullong library_operations;

void weft_count_library_operation(void) {
  atomic_fetch_add_explicit(&library_operations, 1, memory_order_relaxed);
}
