#include "runtime/channels/overflow.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/global_lock.h"
#include "runtime/channels/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HANDLER_STACK_SIZE = 96 << 10, MESSAGE_SIZE = 1024 };

static struct sigaction programs_action;
static int handling_count;

static bool is_in_guard(const struct weft_stack *stack, const void *address) {
  return (uintptr_t)stack->bottom - (uintptr_t)address - 1 < stack->guard_size;
}

/* The process may have been anywhere in the C library, so no stream is touched. */
static _Noreturn void report_overflow(const struct weft_process *process) {
  char message[MESSAGE_SIZE];
  snprintf(message, sizeof message,
           "weft: %s:%d: stack overflow in %s, which has %zu KiB; raise %s\n", process->place.file,
           process->place.line, weft_process_label(process).text, process->fiber.stack.size >> 10,
           process->placement.weft_stack_size ? "its stack size in the mapping" : "`ulimit -s`");
  (void)!write(STDERR_FILENO, message, strlen(message));
  _exit(1);
}

static void pass_on(int number, siginfo_t *fault, void *context) {
  const bool was_sent = fault->si_code <= 0;
  if (programs_action.sa_handler == SIG_IGN && was_sent)
    return;
  const bool is_handled =
      programs_action.sa_handler != SIG_DFL && programs_action.sa_handler != SIG_IGN;
  if (!is_handled || (programs_action.sa_flags & SA_RESETHAND))
    signal(number, SIG_DFL);
  if (is_handled && (programs_action.sa_flags & SA_SIGINFO))
    programs_action.sa_sigaction(number, fault, context);
  else if (is_handled)
    programs_action.sa_handler(number);
  else if (was_sent) /* a real fault comes again by itself */
    raise(number);
}

static void handle(int number, siginfo_t *fault, void *context) {
  for (const struct weft_process *process = weft_current; process; process = process->beneath)
    if (fault->si_code > 0 && is_in_guard(&process->fiber.stack, fault->si_addr))
      report_overflow(process);
  pass_on(number, fault, context);
}

static bool is_ours(const struct sigaction *action) {
  return (action->sa_flags & SA_SIGINFO) && action->sa_sigaction == handle;
}

static void install_handler(void) {
  struct sigaction action;
  if (sigaction(SIGSEGV, NULL, &action) != 0 || is_ours(&action))
    return;
  programs_action = action;
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | (action.sa_flags & (SA_NODEFER | SA_RESTART));
  sigaction(SIGSEGV, &action, NULL);
}

void weft_handle_overflows(void) {
  weft_lock_globals();
  if (handling_count++ == 0)
    install_handler();
  weft_unlock_globals();
}

/* A handler that the program has set meanwhile stays. */
void weft_stop_handling_overflows(void) {
  weft_lock_globals();
  struct sigaction action;
  if (--handling_count == 0 && sigaction(SIGSEGV, NULL, &action) == 0 && is_ours(&action))
    sigaction(SIGSEGV, &programs_action, NULL);
  weft_unlock_globals();
}

/* A fault whose signal is blocked kills the program, whatever handler it has. */
void weft_begin_catching(struct weft_fault_catcher *catcher) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  sigset_t set;
  sigemptyset(&set);
  for (size_t index = 0; index < sizeof faults / sizeof *faults; index++)
    sigaddset(&set, faults[index]);
  pthread_sigmask(SIG_UNBLOCK, &set, &catcher->previous_mask);
  stack_t present;
  catcher->stack = NULL;
  if (sigaltstack(NULL, &present) != 0 || !(present.ss_flags & SS_DISABLE))
    return;
  catcher->stack = weft_or_die(malloc(HANDLER_STACK_SIZE));
  sigaltstack(&(stack_t){.ss_sp = catcher->stack, .ss_size = HANDLER_STACK_SIZE}, NULL);
}

void weft_end_catching(const struct weft_fault_catcher *catcher) {
  if (catcher->stack)
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  free(catcher->stack);
  pthread_sigmask(SIG_SETMASK, &catcher->previous_mask, NULL);
}
