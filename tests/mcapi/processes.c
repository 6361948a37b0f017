/* Nodes in several processes, some of which are killed. */
#include "support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs a PART, which is a test that only another starts. */
#define PART TEST
static pid_t spawn(const char *part) {
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    FAILS(NODE_NOTINIT, endpoint_create, 0);
    execl("/proc/self/exe", "mcapi", part, "1", NULL);
    _exit(1);
  }
  return child;
}

static void kill_child(pid_t child) {
  int how;
  CHECK(kill(child, SIGKILL) == 0 && waitpid(child, &how, 0) == child);
  CHECK(WIFSIGNALED(how) && WTERMSIG(how) == SIGKILL);
}

PART(send_and_hang) {
  const mcapi_pktchan_send_hndl_t output = open_output(0);
  for (int number = 0; number < 5000; number++)
    send_number(output, number);
  create(9);
  pause();
}

TEST(process_killed_after_sending) {
  const pid_t child = spawn("send_and_hang");
  const mcapi_pktchan_recv_hndl_t input = open_input(8);
  for (int number = 0; number < 4999; number++)
    CHECK(receive_number(input) == number);
  get(1, 9);
  kill_child(child);
  CHECK(receive_number(input) == 4999);
  FAILS(TRANSMISSION, pktchan_recv, input, &(void *){0}, &size);
  OK(pktchan_recv_close_i, input, &request);
}

PART(receive_nothing) {
  open_input(1);
  pause();
}

TEST(process_killed_while_its_sender_waits) {
  const pid_t child = spawn("receive_nothing");
  const mcapi_pktchan_send_hndl_t output = open_output(1);
  send_number(output, 1);
  GIVES(PENDING, pktchan_send_i, output, "", 0, &request);
  kill_child(child);
  FAILS(TRANSMISSION, wait, &request, &size, MCAPI_TIMEOUT_INFINITE);
}

/* Nearly all of its time is spent under the lock. */
PART(churn) {
  const mcapi_endpoint_t own = create(0);
  OK(msg_send, own, get(0, 0), "", 0, 0);
  for (;;) {
    struct loop loop = make_ends(2);
    OK(msg_send, own, loop.to, "abc", 4, 0);
    open_ends(&loop);
    START(pktchan_send_close_i, loop.output, &request);
    OK(cancel, &request);
    START(pktchan_recv_close_i, loop.input, &request);
    finish(request);
    OK(endpoint_delete, loop.from);
    OK(endpoint_delete, loop.to);
  }
}

TEST(process_killed_under_the_lock) {
  const mcapi_endpoint_t own = create(0);
  const struct loop loop = make_loop(1);
  for (int round = 0; round < 25; round++) {
    const pid_t child = spawn("churn"); /* always as node 1 */
    OK(msg_recv, own, &(char){0}, 1, &size);
    usleep(1000);
    kill_child(child);
    send_number(loop.output, round);
    CHECK(receive_number(loop.input) == round);
  }
}

TEST(process_that_founded_the_system_leaves) {
  const pid_t child = spawn("receive_nothing");
  const mcapi_endpoint_t before = get(1, 0);
  mcapi_finalize(NULL);
  FAILS(NODE_INITIALIZED, initialize, 0, 1, NULL, NULL, &info);
  become(2);
  CHECK(get(1, 0) == before);
  kill_child(child);
  mcapi_finalize(NULL);
  become(1);
}

PART(announce_and_hang) {
  make_loop(4);
  puts("ready");
  fflush(stdout);
  pause();
}

TEST(closed_standard_streams_stay_closed) {
  mcapi_finalize(&status);
  const int saved = dup(STDERR_FILENO);
  if (saved < 0)
    abort();
  for (int file = 0; file <= STDERR_FILENO; file++)
    close(file);
  become(0);
  int taken = 0;
  for (int file = 0; file <= STDERR_FILENO; file++)
    taken += fcntl(file, F_GETFD) >= 0;
  dup2(saved, STDERR_FILENO);
  CHECK(taken == 0);
}
