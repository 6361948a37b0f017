/* What the sanitizers must be told. Each is null unless the program has that sanitizer, which it
 * may have although libweft was built without. */
#ifndef WEFT_RUNTIME_CHANNELS_SANITIZERS_H
#define WEFT_RUNTIME_CHANNELS_SANITIZERS_H

#include <stddef.h>

#define WEFT_IF_LINKED(symbol) __asm__(#symbol) __attribute__((weak))

void weft_asan_start_switch(void **fake_stack, const void *bottom, size_t size)
    WEFT_IF_LINKED(__sanitizer_start_switch_fiber);
void weft_asan_finish_switch(void *fake_stack, const void **old_bottom, size_t *old_size)
    WEFT_IF_LINKED(__sanitizer_finish_switch_fiber);
void weft_asan_unpoison(const volatile void *start, size_t size)
    WEFT_IF_LINKED(__asan_unpoison_memory_region);
void weft_lsan_add_roots(const void *start, size_t size)
    WEFT_IF_LINKED(__lsan_register_root_region);
void *weft_tsan_current_fiber(void) WEFT_IF_LINKED(__tsan_get_current_fiber);
void *weft_tsan_create_fiber(unsigned flags) WEFT_IF_LINKED(__tsan_create_fiber);
void weft_tsan_destroy_fiber(void *fiber) WEFT_IF_LINKED(__tsan_destroy_fiber);
void weft_tsan_switch(void *fiber, unsigned flags) WEFT_IF_LINKED(__tsan_switch_to_fiber);
void weft_tsan_acquire(void *address) WEFT_IF_LINKED(__tsan_acquire);
void weft_tsan_release(void *address) WEFT_IF_LINKED(__tsan_release);
void weft_tsan_begin_ignoring(const char *file, int line) WEFT_IF_LINKED(AnnotateIgnoreWritesBegin);
void weft_tsan_end_ignoring(const char *file, int line) WEFT_IF_LINKED(AnnotateIgnoreWritesEnd);

#endif
