#include "transforms/emit/mpi/toolkit.h"

#include "transforms/cli/compiler/words.h"

#include <stdlib.h>

static struct strings ask(struct arena *arena, struct strings wrapper, const char *question) {
  struct strings command = {0};
  add_words(arena, &command, wrapper.items, wrapper.count);
  ADD_WORDS(arena, &command, question);
  return split_words(arena, output_of_program(arena, command));
}

static bool find_open_mpi(struct diagnostics *diagnostics, bool links, struct tools *mpi) {
  (void)links; /* those flags also show which MPI it is */
  struct arena *arena = diagnostics->arena;
  const char *chosen = getenv("WEFT_MPICC");
  struct strings wrapper = split_words(arena, chosen ? chosen : "");
  if (!wrapper.count)
    ADD_WORDS(arena, &wrapper, "mpicc");
  mpi->link_flags = ask(arena, wrapper, "--showme:link");
  if (has_string(&mpi->link_flags, "-lmpi")) {
    mpi->compile_flags = ask(arena, wrapper, "--showme:compile");
    return true;
  }
  diagnose(diagnostics, SEVERITY_ERROR, (struct place){0},
           "--to mpi needs Open MPI, but `%s --showme:link` does not name its library",
           wrapper.items[0]);
  diagnose(
      diagnostics, SEVERITY_NOTE, (struct place){0},
      "install Debian's libopenmpi-dev and openmpi-bin, or set WEFT_MPICC to Open MPI's mpicc; "
      "--to cpu needs neither");
  return false;
}

const struct toolkit open_mpi_toolkit = {
    .symbol = "weft_mpi_join", /* from weft/open_mpi.h */
    .find = find_open_mpi,
};
