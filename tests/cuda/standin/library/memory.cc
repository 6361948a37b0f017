#include "memory.hh"

#include "devices.hh"
#include "settings.hh"

#include <algorithm>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace standin {

constexpr size_t alignment = 256;

/* By the end of their upper guard. */
static std::map<const void *, Allocation> &allocations() {
  static auto &all = *new std::map<const void *, Allocation>;
  return all;
}

size_t page_size() {
  return getpagesize();
}

static size_t round_up(size_t size, size_t unit) {
  return (size + unit - 1) / unit * unit;
}

static char *map(size_t size, int protection) {
  void *const pages =
      mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : (char *)pages;
}

char *map_pages(size_t size) {
  char *const pages = map(size, PROT_READ | PROT_WRITE);
  if (!pages)
    stop("cannot map %zu bytes", size);
  return pages;
}

static void set_open(Allocation &allocation, bool is_open) {
  const int protection = is_open ? PROT_READ | PROT_WRITE : PROT_NONE;
  if (allocation.is_open != is_open &&
      mprotect(allocation.pages.start, allocation.pages.size(), protection) != 0)
    stop("cannot protect device memory");
  allocation.is_open = is_open;
}

void open(Allocation &allocation) {
  set_open(allocation, true);
}

void open_device(int device) {
  for (auto &[end, each] : allocations())
    set_open(each, each.device == device || each.device == pinned);
}

void close_devices() {
  open_device(pinned);
}

static void count_allocation(Device &owner, size_t size) {
  owner.bytes_held += size;
  owner.peak_bytes = std::max(owner.peak_bytes, owner.bytes_held);
}

void *allocate(int owner, size_t size) {
  const size_t room =
      owner == pinned ? ~(size_t)0 / 2 : settings().memory - device(owner).bytes_held;
  const size_t guard = page_size(), length = round_up(size, guard);
  char *const mapping = size <= room ? map(length + 2 * guard, PROT_NONE) : nullptr;
  if (!mapping)
    return nullptr;
  const Span pages = {mapping + guard, mapping + guard + length};
  char *const start = pages.end - round_up(size, alignment);
  Allocation &made = allocations()[pages.end + guard];
  made = {{start, start + size}, pages, owner, false, nullptr};
  open(made);
  memset(pages.start, 0xff, length);
  if (owner != pinned)
    count_allocation(device(owner), size);
  return start;
}

/* The addresses stay reserved, so that a stale pointer keeps faulting. */
void release(Allocation &allocation) {
  if (allocation.device != pinned)
    device(allocation.device).bytes_held -= allocation.bytes.size();
  if (allocation.histories)
    munmap(allocation.histories, allocation.bytes.size() * sizeof(History));
  set_open(allocation, false);
  madvise(allocation.pages.start, allocation.pages.size(), MADV_DONTNEED);
  allocations().erase(allocation.pages.end + page_size());
}

Allocation *allocation_near(const void *address) {
  const auto found = allocations().upper_bound(address);
  if (found == allocations().end() || address < found->second.pages.start - page_size())
    return nullptr;
  return &found->second;
}

History *histories_of(Allocation &allocation) {
  if (!allocation.histories)
    allocation.histories = (History *)map_pages(allocation.bytes.size() * sizeof(History));
  return allocation.histories;
}

} // namespace standin
