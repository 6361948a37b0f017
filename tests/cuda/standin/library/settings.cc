#include "settings.hh"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <vector>

namespace standin {

void stop(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("standin: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}

static const char *variable(const char *name) {
  const char *const text = getenv(name);
  return text && *text ? text : nullptr;
}

static size_t number(const char *name, size_t usual, size_t most) {
  const char *const text = variable(name);
  if (!text)
    return usual;
  char *end;
  const size_t value = strtoull(text, &end, 10);
  if (*end || value > most)
    stop("%s cannot be '%s'", name, text);
  return value;
}

template <class Choice>
static Choice choice(const char *name, Choice usual, std::initializer_list<const char *> words) {
  const char *const text = variable(name);
  if (!text)
    return usual;
  for (const char *const &word : words)
    if (strcmp(text, word) == 0)
      return (Choice)(&word - words.begin());
  stop("%s cannot be '%s'", name, text);
}

static Settings read_settings() {
  const char *const order = variable("STANDIN_ORDER");
  const bool is_seed = order && *order >= '0' && *order <= '9';
  return {
      (int)number("STANDIN_DEVICES", 1, device_limit),
      number("STANDIN_MEMORY", (size_t)4 << 30, (size_t)1 << 40),
      number("STANDIN_DRIVER", 1, 1) == 1,
      number("STANDIN_FLUSH_TO_ZERO", 0, 1) == 1,
      is_seed ? Order::random : choice("STANDIN_ORDER", Order::lazy, {"lazy", "eager"}),
      is_seed ? (unsigned)number("STANDIN_ORDER", 0, ~(size_t)0) : 0,
      choice("STANDIN_THREADS", Threads::alternate, {"alternate", "forward", "reverse"}),
      choice("STANDIN_RACES", Races::shared, {"none", "shared", "all"}),
  };
}

const Settings &settings() {
  static const Settings known = read_settings();
  return known;
}

namespace {
struct Failure {
  char function[40];
  long calls_left;
  int error;
};
} // namespace

static cudaError_t usual_error(const char *function) {
  if (strstr(function, "Malloc"))
    return cudaErrorMemoryAllocation;
  if (strcmp(function, "cudaLaunchKernel") == 0)
    return cudaErrorLaunchOutOfResources;
  return strcmp(function, "kernel") == 0 ? cudaErrorLaunchFailure : cudaErrorUnknown;
}

static std::vector<Failure> read_failures(const char *text) {
  std::vector<Failure> failures;
  while (text) {
    Failure failure = {};
    const int fields =
        sscanf(text, "%39[^:,]:%ld:%d", failure.function, &failure.calls_left, &failure.error);
    if (fields < 2 || failure.calls_left < 1)
      stop("STANDIN_FAIL cannot hold '%s'", text);
    if (fields == 2)
      failure.error = usual_error(failure.function);
    failures.push_back(failure);
    const char *const comma = strchr(text, ',');
    text = comma ? comma + 1 : nullptr;
  }
  return failures;
}

cudaError_t planned_error(const char *function) {
  static auto &failures = *new auto(read_failures(variable("STANDIN_FAIL")));
  int error = cudaSuccess;
  for (Failure &failure : failures)
    if (strcmp(failure.function, function) == 0 && --failure.calls_left == 0)
      error = failure.error;
  return (cudaError_t)error;
}

} // namespace standin
