#include "faults.hh"

#include "grid.hh"
#include "memory.hh"
#include "settings.hh"

#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <dlfcn.h>

namespace standin {

const void *accessing_code;

void fault(const char *format, ...) {
  char deed[400];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(deed, sizeof deed, format, arguments);
  va_end(arguments);
  Dl_info place;
  if (accessing_code && dladdr(accessing_code, &place))
    fprintf(stderr, "standin: for the latest access, run: addr2line -Cfie %s %#tx\n",
            place.dli_fname, (const char *)accessing_code - 1 - (const char *)place.dli_fbase);
  stop("device %d, block (%u, %u, %u), thread (%u, %u, %u): %s", running.device, block_index.x,
       block_index.y, block_index.z, thread_index.x, thread_index.y, thread_index.z, deed);
}

void bad_access(const void *address) {
  const Allocation *const near = allocation_near(address);
  if (!near)
    fault("touches %p, which is not device memory", address);
  if (near->device != running.device && near->device != pinned)
    fault("touches memory of device %d", near->device);
  fault("goes out of bounds, at offset %td of %zu bytes", (const char *)address - near->bytes.start,
        near->bytes.size());
}

static struct sigaction programs_action;
static bool is_explaining;

/* Any other fault happens again, and then goes to the program's own handler. */
static void explain(int, siginfo_t *information, void *) {
  if (is_in_kernel)
    bad_access(information->si_addr);
  const Allocation *const near = allocation_near(information->si_addr);
  if (near && near->device != pinned)
    stop("the host touches memory of device %d", near->device);
  sigaction(SIGSEGV, &programs_action, nullptr);
}

void explain_faults() {
  if (is_explaining)
    return;
  struct sigaction action = {};
  action.sa_sigaction = explain;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  is_explaining = sigaction(SIGSEGV, &action, &programs_action) == 0;
}

/* The handler may be part of a plugin. */
__attribute__((destructor)) static void stop_explaining() {
  if (is_explaining)
    sigaction(SIGSEGV, &programs_action, nullptr);
}

} // namespace standin
