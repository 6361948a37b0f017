/* Filters one image in place three times, and prints a digest. Link with --wrap for each call
 * that can be made to fail.
 *
 *   PROGRAM CALL SPARED TIME    that time, counted from 0, the call fails after so many successes
 */
#include <errno.h>
#include <freia.h>
#include <mcapi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { WIDTH = 40, HEIGHT = 150 };

static const char *failing = "";
static atomic_long spared;

static bool fails(const char *name) {
  return strcmp(name, failing) == 0 && spared-- == 0;
}

#define REAL(name) __typeof__(name) real_##name __asm__("__real_" #name)
#define WRAPPED(name) __typeof__(name) wrapped_##name __asm__("__wrap_" #name)
REAL(mmap);
REAL(posix_memalign);
REAL(pthread_create);
REAL(mcapi_initialize);
WRAPPED(mmap);
WRAPPED(posix_memalign);
WRAPPED(pthread_create);
WRAPPED(mcapi_initialize);

void *wrapped_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  if ((flags & MAP_STACK) && fails("mmap"))
    return MAP_FAILED;
  return real_mmap(address, size, protection, flags, file, offset);
}

int wrapped_posix_memalign(void **memory, size_t alignment, size_t size) {
  return fails("posix_memalign") ? ENOMEM : real_posix_memalign(memory, alignment, size);
}

int wrapped_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*function)(void *), void *argument) {
  return fails("pthread_create") ? EAGAIN
                                 : real_pthread_create(thread, attributes, function, argument);
}

void wrapped_mcapi_initialize(mcapi_domain_t domain, mcapi_node_t node,
                              const mcapi_node_attributes_t *attributes,
                              const mcapi_param_t *parameters, mcapi_info_t *information,
                              mcapi_status_t *status) {
  if (fails("mcapi_initialize"))
    *status = MCAPI_ERR_NODE_INITFAILED;
  else
    real_mcapi_initialize(domain, node, attributes, parameters, information, status);
}

static void filter(freia_data2d *image) {
  freia_aipo_median_8c(image, image, freia_morpho_kernel_8c);
  freia_aipo_mul_const(image, image, 3);
  freia_aipo_median_8c(image, image, freia_morpho_kernel_4c);
  freia_aipo_median_8c(image, image, freia_morpho_kernel_8c);
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  freia_data2d *image = freia_common_create_data(8, WIDTH, HEIGHT);
  uint8_t *const pixels = image->raw;
  uint32_t digest = 1;
  for (int index = 0; index < WIDTH * HEIGHT; index++)
    pixels[index] = (digest = digest * 69069 + 1) >> 24;
  spared = strtol(argv[2], NULL, 10);
  for (int time = 0; time < 3; time++) {
    failing = time == strtol(argv[3], NULL, 10) ? argv[1] : "";
    filter(image);
    for (int index = 0; index < WIDTH * HEIGHT; index++)
      digest = digest * 31 + pixels[index];
  }
  printf("%u\n", digest);
  freia_common_destruct_data(image);
  return 0;
}
