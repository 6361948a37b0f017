#include "devices.hh"

#include "settings.hh"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace standin {

Device &device(int number) {
  static Device *const devices = new Device[device_limit]();
  return devices[number];
}

static std::atomic<pid_t> owner;

bool is_forked() {
  pid_t known = 0;
  return !owner.compare_exchange_strong(known, getpid()) && known != getpid();
}

static void print_device(FILE *file, const Device &each) {
  fprintf(file,
          R"({"kernels": %zu, "bytes_in": %zu, "bytes_out": %zu, "allocations": %zu, )"
          R"("peak_bytes": %zu, "streams": %zu, "host_threads": %zu})",
          each.kernels, each.bytes_in, each.bytes_out, each.allocations, each.peak_bytes,
          each.streams.size(), each.launchers.size());
}

static void print_report(FILE *file) {
  fputs(R"({"devices": [)", file);
  for (int number = 0; number < settings().devices; number++) {
    fputs(number ? ", " : "", file);
    print_device(file, device(number));
  }
  fputs("]}\n", file);
}

__attribute__((destructor)) static void report() {
  const char *const path = getenv("STANDIN_REPORT");
  if (!path || !*path || is_forked())
    return;
  if (strcmp(path, "-") == 0) {
    print_report(stderr);
    return;
  }
  FILE *const file = fopen(path, "a");
  if (!file)
    stop("cannot write the report to %s", path);
  print_report(file);
  fclose(file);
}

} // namespace standin
