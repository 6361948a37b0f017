#include "runtime/mpi/modules.h"

#include "runtime/channels/failure.h"
#include "runtime/mpi/post.h"

#include <link.h>
#include <weft/switches.h>

struct module {
  uintptr_t start, size;
  uint64_t signature; /* of its layout and its build id */
};

static struct module *modules;
static int module_count;

/* NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers */

/* Segments come in the order of their addresses. */
static int add_module(struct dl_phdr_info *loaded, size_t size, void *unused) {
  (void)size, (void)unused;
  struct module module = {0};
  for (int index = 0; index < loaded->dlpi_phnum; index++) {
    const ElfW(Phdr) *const segment = &loaded->dlpi_phdr[index];
    const uintptr_t start = loaded->dlpi_addr + segment->p_vaddr;
    module.signature = weft_mix_bytes(module.signature, segment, sizeof *segment);
    if (segment->p_type == PT_NOTE)
      module.signature = weft_mix_bytes(module.signature, (const void *)start, segment->p_memsz);
    if (segment->p_type != PT_LOAD)
      continue;
    module.start = module.size > 0 ? module.start : start;
    module.size = start + segment->p_memsz - module.start;
  }
  modules = weft_make_room(modules, module_count, sizeof *modules);
  modules[module_count++] = module;
  return 0;
}

void *weft_take_address(struct weft_message *message) {
  const int64_t number = weft_take_number(message);
  if (number >= module_count || modules[number].signature != (uint64_t)weft_take_number(message))
    weft_die(WEFT_NOWHERE, "rank %d does not run the same program as rank 0", weft_own_rank());
  return (void *)(modules[number].start + (uintptr_t)weft_take_number(message));
}

/* NOLINTEND(performance-no-int-to-ptr) */

void weft_list_modules(void) {
  dl_iterate_phdr(add_module, NULL);
}

static int module_of(uintptr_t address) {
  int number = 0;
  while (number < module_count && address - modules[number].start >= modules[number].size)
    number++;
  return number;
}

bool weft_is_in_module(uintptr_t address) {
  return module_of(address) < module_count;
}

void weft_put_address(struct weft_message *message, uintptr_t address) {
  const int number = module_of(address);
  weft_put_number(message, number);
  weft_put_number(message, (int64_t)modules[number].signature);
  weft_put_number(message, (int64_t)(address - modules[number].start));
}
