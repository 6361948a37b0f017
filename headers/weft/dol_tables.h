/* How generated code describes a DOL application. Its sources come before this, so it
 * names only weft_... and what dol.h does. */
#ifndef WEFT_DOL_TABLES_H
#define WEFT_DOL_TABLES_H

#include <dol.h>

struct weft_network;
struct weft_process;

/* What is known only inside a kind's own translation unit. */
struct weft_dol_code {
  ProcessInit weft_init;
  ProcessFire weft_fire;
  unsigned long weft_state_size, weft_state_alignment;
  void (*weft_packer)(struct weft_process *); /* if it may run on another rank; otherwise NULL */
};

struct weft_dol_kind {
  const char *weft_name;
  const struct weft_dol_code *weft_code;
  unsigned long weft_frame_size;
  unsigned weft_traits;
};

struct weft_dol_channel {
  const char *weft_name;
  unsigned long weft_capacity;
};

struct weft_dol_connection {
  const char *weft_port;
  int weft_channel;
  unsigned weft_ends;
};

/* Its connections, sorted by port, and its indices follow those of the process before it. */
struct weft_dol_process {
  const char *weft_name;
  int weft_kind, weft_line, weft_connection_count, weft_index_count;
};

struct weft_dol_application {
  const char *weft_file;
  int weft_kind_count, weft_channel_count, weft_process_count;
  const struct weft_dol_kind *weft_kinds;
  const struct weft_dol_channel *weft_channels;
  const struct weft_dol_process *weft_processes;
  const struct weft_dol_connection *weft_connections;
  const int *weft_indices;
};

/* Is the block of a network that has just begun: opens the channels, runs each init in order, adds
 * the processes and ends the network. The states last as long as the program. */
void weft_dol_run(const struct weft_dol_application *, struct weft_network *);

#endif
