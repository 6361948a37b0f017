/* Messages and backtraces on stderr. */
#include "runtime/freia/failure.h"

#include <execinfo.h>
#include <freiaDebug.h>
#include <stdarg.h>
#include <unistd.h>

enum { BACKTRACE_DEPTH = 64 };

void weft_freia_complain(const char *subject, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  flockfile(stderr);
  fprintf(stderr, "freia: %s: ", subject);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  funlockfile(stderr);
  va_end(arguments);
}

void freia_debug_print_backtrace(void) {
  void *calls[BACKTRACE_DEPTH];
  fflush(stderr);
  backtrace_symbols_fd(calls, backtrace(calls, BACKTRACE_DEPTH), STDERR_FILENO);
}

void freia_common_print_backtrace(void) {
  freia_debug_print_backtrace();
}
