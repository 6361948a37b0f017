/* Defines the functions of dol.h and dol_tables.h, over the public functions of networks alone.
 * libweft compiles this, and so does the file with main() of an application on MCAPI. */
#ifndef WEFT_DOL_CALLS_H
#define WEFT_DOL_CALLS_H

#include <weft/dol_tables.h>
#include <weft/processes.h>

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  LOWEST_ADDRESS = 1 << 16,
  NUMBER_ROOM = 24,
  NAME_ROOM = 256,
  APART = 128 /* bytes, so that no two states share a cache line */
};

struct instance {
  DOLProcess process;
  const struct weft_dol_process *description;
  const struct weft_dol_connection *connections;
  const int *indices;
  long *numbers; /* for each connection, the integer that names its port, or -1 */
  bool has_numbers, is_detached;
  char missing[NAME_ROOM]; /* CREATEPORT may name a port that is never used */
};

/* Never freed: what an init has registered may use its state at exit. */
static struct {
  struct weft_process_kind *kinds;
  weft_channel **channels;
  int channel_count;
  struct instance *instances, *adding;
} running;

__attribute__((format(printf, 1, 2))) static _Noreturn void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  _Exit(1);
}

static void *allocate(size_t count, size_t size) {
  void *const memory = calloc(count ? count : 1, size);
  if (!memory)
    fail("weft: out of memory\n");
  return memory;
}

/* ---- Ports ---- */

static int compare_port(const void *name, const void *connection) {
  return strcmp(name, ((const struct weft_dol_connection *)connection)->weft_port);
}

static const struct weft_dol_connection *find_named(const struct instance *self, const char *name) {
  const size_t count = (size_t)self->description->weft_connection_count;
  return count ? bsearch(name, self->connections, count, sizeof *self->connections, compare_port)
               : NULL;
}

static const char *name_of(const void *port, char room[NUMBER_ROOM]) {
  if ((intptr_t)port >= LOWEST_ADDRESS)
    return port;
  snprintf(room, NUMBER_ROOM, "%ld", (long)(intptr_t)port);
  return room;
}

weft_channel *weft_dol_port(DOLProcess *process, const void *port, const char *file, int line) {
  const struct instance *const self = process->wptr;
  const int count = self->has_numbers ? self->description->weft_connection_count : 0;
  for (int index = 0; index < count; index++)
    if (self->numbers[index] == (intptr_t)port && self->numbers[index] >= 0)
      return running.channels[self->connections[index].weft_channel];
  char room[NUMBER_ROOM];
  const char *const name = name_of(port, room);
  const struct weft_dol_connection *const connection = find_named(self, name);
  if (!connection)
    fail("weft: %s:%d: '%s' has no port '%s'\n", file, line, self->description->weft_name, name);
  return running.channels[connection->weft_channel];
}

void *weft_dol_indexed_port(DOLProcess *process, const void *base, int dimensions, ...) {
  struct instance *const self = process->wptr;
  char room[NUMBER_ROOM], name[NAME_ROOM];
  size_t length = (size_t)snprintf(name, sizeof name, "%s", name_of(base, room));
  va_list arguments;
  va_start(arguments, dimensions);
  for (; dimensions > 0 && length < sizeof name; dimensions--) {
    length += (size_t)snprintf(name + length, sizeof name - length, "_%d", va_arg(arguments, int));
    (void)va_arg(arguments, int); /* the range */
  }
  va_end(arguments);
  const struct weft_dol_connection *const connection = find_named(self, name);
  return connection ? (void *)connection->weft_port : memcpy(self->missing, name, sizeof name);
}

/* ---- The calls of a process ---- */

int weft_dol_index(DOLProcess *process, int dimension) {
  const struct instance *const self = process->wptr;
  const bool exists = dimension >= 0 && dimension < self->description->weft_index_count;
  return exists ? self->indices[dimension] : -1;
}

void weft_dol_detach(DOLProcess *process) {
  ((struct instance *)process->wptr)->is_detached = true;
}

static size_t checked(int size, const char *file, int line) {
  if (size < 0)
    fail("weft: %s:%d: the length %d is negative\n", file, line, size);
  return (size_t)size;
}

int weft_dol_read(weft_channel *channel, void *data, int size, const char *file, int line) {
  /* A process that starves ends inside the call. */
  if (!weft_read_at(channel, data, checked(size, file, line), file, line))
    fail("weft: %s:%d: deadlock: an init reads more than the earlier ones wrote\n", file, line);
  return size;
}

int weft_dol_write(weft_channel *channel, const void *data, int size, const char *file, int line) {
  weft_write_at(channel, data, checked(size, file, line), file, line);
  return size;
}

int weft_dol_rtest(weft_channel *channel, int size, const char *file, int line) {
  return weft_can_read(channel, checked(size, file, line), file, line);
}

int weft_dol_wtest(weft_channel *channel, int size, const char *file, int line) {
  return weft_can_write(channel, checked(size, file, line), file, line);
}

/* The caller's pointer may be of any type, so it is stored as bytes. */
unsigned weft_dol_reserve(weft_channel *channel, void *pointer, int size, const char *file,
                          int line) {
  void *window;
  const size_t granted =
      weft_reserve_window(channel, &window, checked(size, file, line), file, line);
  memcpy(pointer, &window, sizeof window);
  return (unsigned)granted;
}

unsigned weft_dol_capture(weft_channel *channel, void *pointer, int size, const char *file,
                          int line) {
  void *window;
  const size_t granted =
      weft_capture_window(channel, &window, checked(size, file, line), file, line);
  memcpy(pointer, &window, sizeof window);
  return (unsigned)granted;
}

void weft_dol_release(weft_channel *channel, const char *file, int line) {
  weft_release_window(channel, file, line);
}

void weft_dol_consume(weft_channel *channel, const char *file, int line) {
  weft_consume_window(channel, file, line);
}

/* ---- The application ---- */

static void fire_until_detached(void *arguments) {
  struct instance *const self = *(struct instance **)arguments;
  self->process.wptr = self; /* it may have moved to another rank */
  while (!self->is_detached)
    self->process.fire(&self->process);
}

static void *make_state(const struct weft_dol_code *code) {
  const size_t alignment = code->weft_state_alignment > APART ? code->weft_state_alignment : APART;
  char *const memory = allocate(1, code->weft_state_size + alignment + APART);
  return memory + -(uintptr_t)memory % alignment;
}

static void read_numbers(struct instance *self) {
  self->numbers = allocate((size_t)self->description->weft_connection_count, sizeof(long));
  for (int index = 0; index < self->description->weft_connection_count; index++) {
    const char *const name = self->connections[index].weft_port;
    const bool is_number = !name[strspn(name, "0123456789")] && (*name != '0' || !name[1]);
    self->numbers[index] = is_number ? strtol(name, NULL, 10) : -1;
    self->has_numbers |= is_number;
  }
}

static void make_instances(const struct weft_dol_application *application) {
  const struct weft_dol_connection *connections = application->weft_connections;
  const int *indices = application->weft_indices;
  running.instances = allocate((size_t)application->weft_process_count, sizeof(struct instance));
  for (int index = 0; index < application->weft_process_count; index++) {
    const struct weft_dol_process *const description = &application->weft_processes[index];
    const struct weft_dol_code *code = application->weft_kinds[description->weft_kind].weft_code;
    struct instance *const self = &running.instances[index];
    *self = (struct instance){.process = {make_state(code), code->weft_init, code->weft_fire, self},
                              .description = description,
                              .connections = connections,
                              .indices = indices};
    read_numbers(self);
    connections += description->weft_connection_count;
    indices += description->weft_index_count;
  }
}

static void make_kinds(const struct weft_dol_application *application) {
  running.kinds = allocate((size_t)application->weft_kind_count, sizeof *running.kinds);
  for (int index = 0; index < application->weft_kind_count; index++) {
    const struct weft_dol_kind *const kind = &application->weft_kinds[index];
    running.kinds[index] =
        (struct weft_process_kind){.weft_name = kind->weft_name,
                                   .weft_run = fire_until_detached,
                                   .weft_argument_size = sizeof(struct instance *),
                                   .weft_frame_size = kind->weft_frame_size,
                                   .weft_traits = kind->weft_traits};
  }
}

static void add_instance(struct instance *self, const struct weft_dol_application *application) {
  const struct weft_dol_process *const description = self->description;
  const struct weft_dol_code *const code =
      application->weft_kinds[description->weft_kind].weft_code;
  struct weft_process *const process =
      weft_add_process(&running.kinds[description->weft_kind], &self, application->weft_file,
                       description->weft_line);
  weft_name_process(process, description->weft_name);
  for (int index = 0; index < description->weft_connection_count; index++)
    weft_give_ports(process, &running.channels[self->connections[index].weft_channel], 1,
                    self->connections[index].weft_ends);
  running.adding = self;
  if (code->weft_packer)
    code->weft_packer(process);
}

void weft_dol_run(const struct weft_dol_application *application, struct weft_network *network) {
  weft_name_process(NULL, "an init");
  make_kinds(application);
  make_instances(application);
  running.channel_count = application->weft_channel_count;
  running.channels = allocate((size_t)application->weft_channel_count, sizeof(weft_channel *));
  for (int index = 0; index < application->weft_channel_count; index++)
    running.channels[index] = weft_open(application->weft_channels[index].weft_name,
                                        application->weft_channels[index].weft_capacity);
  for (int index = 0; index < application->weft_process_count; index++)
    running.instances[index].process.init(&running.instances[index].process);
  for (int index = 0; index < application->weft_process_count; index++)
    add_instance(&running.instances[index], application);
  weft_end_network(&network);
}

#endif
