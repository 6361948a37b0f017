#include "runtime/channels/stacks.h"

#include "runtime/base/sizes.h"
#include "runtime/channels/global_lock.h"
#include "runtime/threads/pool.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
  GRAIN = 64 << 10, /* the largest page, and the least that the C library is safe with */
  LEAST_GUARD = 1 << 20,
  SPARE_LIMIT = 256,
};

static struct weft_stack spares[SPARE_LIMIT];
static int spare_count;
static size_t usual_size;

static void read_limit(void) {
  struct rlimit limit;
  const bool is_limited = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  usual_size = is_limited ? limit.rlim_cur : WEFT_UNLIMITED_STACK;
}

static bool take_spare(struct weft_stack *stack) {
  weft_lock_globals();
  int index = spare_count - 1;
  while (index >= 0 &&
         (spares[index].size != stack->size || spares[index].guard_size < stack->guard_size))
    index--;
  if (index >= 0) {
    *stack = spares[index];
    spares[index] = spares[--spare_count];
  }
  weft_unlock_globals();
  return index >= 0;
}

static void unmap(struct weft_stack stack) {
  munmap(stack.bottom - stack.guard_size, stack.guard_size + stack.size);
}

static bool map(struct weft_stack *stack) {
  char *const start = mmap(NULL, stack->guard_size + stack->size, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (start == MAP_FAILED)
    return false;
  stack->bottom = start + stack->guard_size;
  if (mprotect(stack->bottom, stack->size, PROT_READ | PROT_WRITE) != 0) {
    unmap(*stack);
    stack->bottom = NULL;
    return false;
  }
  madvise(stack->bottom, stack->size, MADV_NOHUGEPAGE); /* or a first touch could cost 2 MiB */
  return true;
}

bool weft_take_stack(struct weft_stack *stack, size_t size, size_t frame_size) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_limit);
  if (size > SIZE_MAX / 4 || frame_size > SIZE_MAX / 4)
    return false;
  *stack = (struct weft_stack){.size = weft_round_up(size ? size : usual_size, GRAIN),
                               .guard_size = LEAST_GUARD + 2 * frame_size / GRAIN * GRAIN};
  return take_spare(stack) || map(stack);
}

void weft_put_stack_away(struct weft_stack stack) {
  weft_lock_globals();
  const bool is_kept = spare_count < SPARE_LIMIT;
  if (is_kept)
    spares[spare_count++] = stack;
  weft_unlock_globals();
  if (!is_kept)
    unmap(stack);
}

/* A destructor too, or each dlclose() of a library that holds libweft would lose them. */
__attribute__((destructor)) void weft_unmap_spare_stacks(void) {
  weft_lock_globals();
  while (spare_count > 0)
    unmap(spares[--spare_count]);
  weft_unlock_globals();
}
