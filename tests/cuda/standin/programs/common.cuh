/* Each program is right, unless its argument names a fault to commit. */
#ifndef STANDIN_COMMON_CUH
#define STANDIN_COMMON_CUH

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition)
#define CHECK(call) check(call, #call)

static inline void expect(bool holds, const char *text) {
  if (holds)
    return;
  fprintf(stderr, "wrong: %s\n", text);
  exit(1);
}

static inline void check(cudaError_t error, const char *text) {
  if (!error)
    return;
  fprintf(stderr, "error %d (%s): %s\n", error, cudaGetErrorString(error), text);
  exit(2);
}

static const char *chosen = "";

static inline void choose(int count, char **words) {
  chosen = count > 1 ? words[1] : "";
}

static inline bool is(const char *name) {
  return strcmp(chosen, name) == 0;
}

template <class... Parameters, class... Arguments>
static cudaError_t launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream,
                          Arguments... arguments) {
  void *addresses[] = {&arguments..., nullptr};
  return cudaLaunchKernel(kernel, grid, block, addresses, 0, stream);
}

template <class Item> static Item *zeroed(size_t count) {
  Item *memory;
  CHECK(cudaMalloc(&memory, count * sizeof(Item)));
  CHECK(cudaMemset(memory, 0, count * sizeof(Item)));
  return memory;
}

template <class Item> static Item fetch(const Item *memory) {
  Item item;
  CHECK(cudaMemcpy(&item, memory, sizeof item, cudaMemcpyDeviceToHost));
  return item;
}

#endif
