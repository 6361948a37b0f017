#include "runtime/image/instruction_set.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <weft/switches.h>
#include <weft/tasks.h>

/* In the order of WEFT_VARIANTS. A processor that has one has all before it. */
static const struct {
  const char *name;
  size_t vector_bytes;
} sets[] = {
#ifdef __x86_64__
    {"sse2", 16},
    {"avx2", 32},
    {"avx512", 64},
#else
    {"neon", 16},
#endif
};

static size_t chosen;

static size_t best_supported(void) {
#ifdef __x86_64__
  __builtin_cpu_init(); /* a region may run in a constructor */
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  if (__builtin_cpu_supports("avx2"))
    return has_avx512 ? 2 : 1;
#endif
  return 0;
}

static void choose(void) {
  chosen = best_supported();
  const char *const cap = weft_setting("WEFT_ISA");
  if (!cap)
    return;
  for (size_t index = 0; index < sizeof sets / sizeof *sets; index++) {
    if (strcmp(cap, sets[index].name) == 0) {
      chosen = index < chosen ? index : chosen;
      return;
    }
  }
  fprintf(stderr, "weft: warning: WEFT_ISA=%s is no instruction set of this machine; using %s\n",
          cap, sets[chosen].name);
}

size_t weft_instruction_set(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, choose);
  return chosen;
}

size_t weft_vector_bytes(void) {
  return sets[weft_instruction_set()].vector_bytes;
}

size_t weft_variant_index(uint32_t depth) {
  return 2 * weft_instruction_set() + (depth == 16);
}

weft_kernel_function *weft_choose_variant(weft_kernel_function *const *variants, uint32_t depth) {
  return variants[weft_variant_index(depth)];
}
