/* A program with a region of its own. It loads the plugin that its argument names, again and again,
 * or without one uses the plugin that it was linked with. It fails on a wrong pixel, and if threads
 * or memory pile up. */
#include <dlfcn.h>
#include <freia.h>
#include <glob.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64, ROUNDS = 200, SETTLED = 10 };

typedef void operation(freia_data2d *out, freia_data2d *in);
__attribute__((weak)) operation brighten;
void twice(freia_data2d *out, freia_data2d *in);

void twice(freia_data2d *out, freia_data2d *in) {
  freia_aipo_add(out, in, in);
}

static void require(bool condition, const char *what) {
  if (!condition) {
    fprintf(stderr, "host: %s\n", what);
    exit(1);
  }
}

static void check(operation *apply, uint8_t expected) {
  freia_data2d *in = freia_common_create_data(8, SIDE, SIDE);
  freia_data2d *out = freia_common_create_data(8, SIDE, SIDE);
  memset(in->raw, 1, (size_t)SIDE * SIDE);
  apply(out, in);
  for (int pixel = 0; pixel < SIDE * SIDE; pixel++)
    require(((uint8_t *)out->raw)[pixel] == expected, "a pixel is wrong");
  freia_common_destruct_data(in);
  freia_common_destruct_data(out);
}

/* It is closed at once, while the workers still spin in wait for another job. */
static void use_plugin(const char *path) {
  void *plugin = path ? dlopen(path, RTLD_LAZY) : NULL;
  require(!path || plugin, "the plugin does not load");
  check(plugin ? (operation *)dlsym(plugin, "brighten") : brighten, (1 + 3) ^ 1);
  if (plugin)
    dlclose(plugin);
}

static size_t thread_count(void) {
  glob_t threads;
  require(glob("/proc/self/task/*", 0, NULL, &threads) == 0, "the threads cannot be listed");
  const size_t count = threads.gl_pathc;
  globfree(&threads);
  return count;
}

int main(int count, char **arguments) {
  size_t settled_bytes = 0;
  for (int round = 0; round < ROUNDS; round++) {
    check(twice, 2);
    use_plugin(count > 1 ? arguments[1] : NULL);
    if (round == SETTLED)
      settled_bytes = mallinfo2().uordblks;
  }
  require(thread_count() < ROUNDS / 10, "threads pile up");
  require(mallinfo2().uordblks < settled_bytes + (size_t)ROUNDS * 1024, "memory piles up");
  return 0;
}
