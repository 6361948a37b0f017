/* What the STANDIN_ variables ask for; README.md lists them. */
#ifndef STANDIN_SETTINGS_HH
#define STANDIN_SETTINGS_HH

#include <standin/api.cuh>

namespace standin {

enum class Order : char { lazy, eager, random };
enum class Threads : char { alternate, forward, reverse };
enum class Races : char { none, shared, all };

constexpr int device_limit = 32;

struct Settings {
  int devices;
  size_t memory;
  bool has_driver, flushes_to_zero;
  Order order;
  unsigned seed;
  Threads threads;
  Races races;
};

const Settings &settings();

/* Counts a call of `function`, and gives the error that STANDIN_FAIL plans for it, if any. */
cudaError_t planned_error(const char *function);

/* A fault of the program ends it: were it an error of CUDA's, Weft would fall back and hide it. */
[[noreturn]] __attribute__((format(printf, 1, 2))) void stop(const char *format, ...);

} // namespace standin

#endif
