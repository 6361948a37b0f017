/* In a checked file, sends the calls that g++ inserts for its sanitizers to library/accesses.cc.
 * The aliases are local, so the rest of the program may still use a real sanitizer. */
#ifndef STANDIN_HOOKS_CUH
#define STANDIN_HOOKS_CUH

#ifdef STANDIN_CHECKS
__asm__(R"(
  .irp size, 1, 2, 4, 8, 16
  .set __tsan_read\size, standin_read\size
  .set __tsan_write\size, standin_write\size
  .set __tsan_volatile_read\size, standin_volatile\size
  .set __tsan_volatile_write\size, standin_volatile\size
  .endr
  .set __tsan_read_range, standin_read
  .set __tsan_write_range, standin_write
  .set __tsan_init, standin_ignore
  .set __tsan_vptr_update, standin_ignore
  .set __tsan_atomic8_load, standin_load_guard
  .set __ubsan_handle_type_mismatch_v1, standin_misaligned
  .set __ubsan_handle_out_of_bounds, standin_out_of_bounds
)");
#endif

#endif
