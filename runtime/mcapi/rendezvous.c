#include "runtime/mcapi/rendezvous.h"

#include "runtime/mcapi/layout.h"
#include "runtime/threads/wait.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <weft/switches.h>

enum { LONGEST_NAME = 64, PATIENCE_SECONDS = 10, RETRY_MILLISECONDS = 1, REST_MILLISECONDS = 10 };

enum outcome { MET, TRY_AGAIN, FAILED };

struct address {
  struct sockaddr_un name;
  socklen_t length;
};

/* One byte, with two files attached. */
struct parcel {
  struct msghdr message;
  struct iovec part;
  char byte;
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int[2]))];
};

static void prepare(struct parcel *parcel) {
  memset(parcel, 0, sizeof *parcel);
  parcel->part = (struct iovec){&parcel->byte, 1};
  parcel->message.msg_iov = &parcel->part;
  parcel->message.msg_iovlen = 1;
  parcel->message.msg_control = parcel->control;
  parcel->message.msg_controllen = sizeof parcel->control;
}

static bool find_address(struct address *address) {
  const char *const setting = weft_setting("WEFT_MCAPI_SYSTEM");
  const char *const name = setting ? setting : "default";
  if (strlen(name) > LONGEST_NAME)
    return false;
  address->name = (struct sockaddr_un){.sun_family = AF_UNIX};
  const int length = snprintf(address->name.sun_path + 1, sizeof address->name.sun_path - 1,
                              "weft-mcapi-%d/%u/%s", LAYOUT_VERSION, geteuid(), name);
  address->length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
  return true;
}

/* An abstract socket has no permissions, so each side checks the other. */
static bool is_same_user(int connection) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

static enum outcome receive_files(int connection, int *listener, int *memory) {
  struct parcel parcel;
  prepare(&parcel);
  if (recvmsg(connection, &parcel.message, MSG_CMSG_CLOEXEC) != 1)
    return TRY_AGAIN; /* the member that answered has just left */
  const struct cmsghdr *const header = CMSG_FIRSTHDR(&parcel.message);
  if (!header || header->cmsg_type != SCM_RIGHTS)
    return FAILED;
  int files[2] = {-1, -1};
  memcpy(files, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
  *listener = files[0];
  *memory = files[1];
  return *memory >= 0 ? MET : FAILED;
}

static enum outcome ask(int connection, const struct address *address, int *listener, int *memory) {
  if (connect(connection, (const struct sockaddr *)&address->name, address->length) != 0)
    return TRY_AGAIN;
  if (!is_same_user(connection))
    return FAILED;
  poll(&(struct pollfd){connection, POLLIN, 0}, 1, PATIENCE_SECONDS * 1000);
  return receive_files(connection, listener, memory);
}

static enum outcome found_or_ask(const struct address *address, int *listener, int *memory) {
  const int file = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (file < 0)
    return FAILED;
  if (bind(file, (const struct sockaddr *)&address->name, address->length) == 0) {
    *listener = file;
    return listen(file, SOMAXCONN) == 0 ? MET : FAILED;
  }
  const enum outcome outcome = errno == EADDRINUSE ? ask(file, address, listener, memory) : FAILED;
  close(file);
  return outcome;
}

bool weft_mcapi_meet(int *listener, int *memory) {
  struct address address;
  if (!find_address(&address))
    return false;
  const long long deadline = weft_nanoseconds() + PATIENCE_SECONDS * 1000000000LL;
  enum outcome outcome;
  while ((outcome = found_or_ask(&address, listener, memory)) == TRY_AGAIN &&
         weft_nanoseconds() < deadline)
    poll(NULL, 0, RETRY_MILLISECONDS);
  return outcome == MET;
}

static void send_files(int connection, int listener, int memory) {
  const int files[] = {listener, memory};
  struct parcel parcel;
  prepare(&parcel);
  const struct cmsghdr header = {
      .cmsg_len = CMSG_LEN(sizeof files), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(parcel.control, &header, sizeof header);
  memcpy(parcel.control + CMSG_LEN(0), files, sizeof files);
  sendmsg(connection, &parcel.message, MSG_NOSIGNAL);
}

void weft_mcapi_admit(int listener, int memory) {
  const int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
  if (connection < 0) {
    if (errno != EAGAIN) /* out of files: the listener stays ready, and the caller would spin */
      poll(NULL, 0, REST_MILLISECONDS);
    return;
  }
  if (is_same_user(connection))
    send_files(connection, listener, memory);
  close(connection);
}
