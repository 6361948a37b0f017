/* The CUDA toolkit: nvcc for NAME.weft.cu, and the runtime that its objects need. */
#ifndef TRANSFORMS_CLI_COMPILER_NVCC_H
#define TRANSFORMS_CLI_COMPILER_NVCC_H

#include "transforms/cli/workspace.h"

struct nvcc {
  struct strings words;       /* that start it */
  const char *include_folder; /* Weft's */
  struct strings host_flags;  /* of the user's, those for its host compiler */
};

/* Sets the words, or says what to install. Call it before a workspace is opened: it gives up a
 * $TMPDIR that nvcc would misread or could not use. */
bool find_nvcc(struct diagnostics *diagnostics, struct nvcc *nvcc);

/* Returns nvcc's status. `code` is only in memory; its path serves the messages. */
int compile_kernels(struct workspace *workspace, const struct nvcc *nvcc, const struct file *code,
                    const char *object);

/* Whether this is an object or an archive with Weft's kernels in it. */
bool holds_kernels(const char *path);

/* Adds the static CUDA runtime to a link by the C compiler. */
void add_cuda_runtime(struct arena *arena, const struct nvcc *nvcc, struct strings *command);

#endif
