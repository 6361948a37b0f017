/* What `weft --to mcapi` writes into NAME.weft.c for each network. */
#ifndef WEFT_MCAPI_TABLES_H
#define WEFT_MCAPI_TABLES_H

#include <mcapi.h>
#include <stdbool.h>
#include <stddef.h>

enum { WEFT_NO_NODE = -1 };

struct weft_node_plan {
  const char *name, *kind;
  unsigned domain, node;
  int core;          /* within its domain */
  size_t stack_size; /* 0: the system's default */
};

struct weft_endpoint_plan {
  int process; /* its row among the nodes, or WEFT_NO_NODE */
  unsigned port, memory_type;
};

struct weft_fifo_plan {
  const char *name;
  struct weft_endpoint_plan sender, receiver;
  size_t packet_size;
  size_t capacity, buffer_count; /* 0: only the block knows the capacity */
  bool grows;
};

/* The rows are in the order in which the block adds processes and opens channels. */
struct weft_network_plan {
  const char *name;
  int node_count, fifo_count;
  const struct weft_node_plan *nodes;
  const struct weft_fifo_plan *fifos;
  bool pins_cores; /* the cores are this machine's, and the user chose them */
};

#endif
