#include "accesses.hh"

#include "faults.hh"
#include "grid.hh"
#include "memory.hh"
#include "races.hh"
#include "settings.hh"

#include <vector>

namespace standin {

static Races races;
static History *shared_histories;
static std::vector<Allocation *> *touched; /* by this kernel: a few, so quick to search */

void prepare_checks() {
  static auto &histories = *new std::vector<History>;
  if (histories.size() < running.variables.shared.size())
    histories.resize(running.variables.shared.size());
  shared_histories = histories.data();
  if (!touched)
    touched = new std::vector<Allocation *>;
  touched->clear();
  races = settings().races;
  accessing_code = nullptr;
}

static Allocation &allocation_of(const char *address, size_t size) {
  for (Allocation *each : *touched)
    if (each->bytes.holds(address, size))
      return *each;
  Allocation *const found = allocation_near(address);
  if (!found || !found->is_open || !found->bytes.holds(address, size))
    bad_access(address);
  return *touched->emplace_back(found);
}

/* A volatile access says that its race is meant. */
static void check(char *address, size_t size, Deed deed, const void *code) {
  if (!is_in_kernel || running.stack.holds(address, size))
    return;
  settle_write();
  accessing_code = code;
  const Variables &variables = running.variables;
  const Span bytes = {address, address + size};
  if (variables.shared.holds(address, size)) {
    if (races != Races::none && deed != Deed::volatile_access)
      note_access(shared_histories + (address - variables.shared.start), bytes, deed);
  } else if (!variables.constant.holds(address, size)) {
    Allocation &allocation = allocation_of(address, size);
    if (races == Races::all && deed != Deed::volatile_access)
      note_access(histories_of(allocation) + (address - allocation.bytes.start), bytes, deed);
  }
}

void note_atomic(const void *address, size_t size) {
  if (running.stack.holds(address, size))
    fault("uses an atomic on its local memory");
  if ((uintptr_t)address % size)
    fault("uses an atomic on the misaligned address %p", address);
  check((char *)address, size, Deed::atomic, __builtin_return_address(0));
}

/* How the data of each UBSan check begins. */
struct SourcePlace {
  const char *file;
  unsigned line;
};

#define HOOK(name, deed, size, ...)                                                                \
  void standin_##name(__VA_ARGS__) {                                                               \
    check(address, size, Deed::deed, __builtin_return_address(0));                                 \
  }
#define HOOKS(size)                                                                                \
  HOOK(read##size, read, size, char *address)                                                      \
  HOOK(write##size, write, size, char *address)                                                    \
  HOOK(volatile##size, volatile_access, size, char *address)

extern "C" {
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
HOOK(read, read, size, char *address, size_t size)
HOOK(write, write, size, char *address, size_t size)

void standin_ignore() {}

/* Host code loads the guard of each static variable that has a constructor. */
char standin_load_guard(const char *guard) {
  return __atomic_load_n(guard, __ATOMIC_ACQUIRE);
}

void standin_misaligned(const SourcePlace *place, const void *address) {
  if (is_in_kernel)
    fault("uses the misaligned address %p, at %s:%u", address, place->file, place->line);
}

void standin_out_of_bounds(const SourcePlace *place) {
  if (is_in_kernel)
    fault("goes out of bounds of an array, at %s:%u", place->file, place->line);
}
}

} // namespace standin
