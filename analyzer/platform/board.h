/* What networks are deployed on, and a user's mapping onto it. Both are read from our JSON or from
 * DOL's XML; the readers return NULL after an error. */
#ifndef ANALYZER_PLATFORM_BOARD_H
#define ANALYZER_PLATFORM_BOARD_H

#include "analyzer/base/fields.h"

enum { UNASSIGNED = -1, REMOTE_LEVEL = 3, DOMAIN_LIMIT = 256 };

/* A link, or the port of a memory. It carries one transfer at a time. */
struct carrier {
  double latency;   /* in microseconds */
  double bandwidth; /* in MB/s; 0: no limit */
};

struct domain {
  int cores;
  int64_t stack_size;       /* the least that a process gets; 0: the system's default */
  bool does_io;             /* it is kept for the processes that do */
  double speed;             /* of a core, against one that was profiled; 0: the same */
  struct carrier link;      /* to the other domains */
  double watts, core_watts; /* while it is on: its own, and those of each core */
};

static inline double speed_of(const struct domain *domain) {
  return domain->speed ? domain->speed : 1;
}

struct memory_bank {
  int level;
  int64_t size; /* 0: no limit */
  int domain;   /* UNASSIGNED: all share it */
  struct carrier port;
};

struct board {
  const char *name;
  bool is_this_machine;
  bool has_atomic_packets; /* a write cannot pass in pieces */
  double call;  /* the microseconds of a channel call, or a switch; 0: as on the profiled machine */
  double watts; /* beside those of the domains */
  struct strings domain_names, memory_names, path_names;
  struct {
    LIST(struct domain);
  } domains;
  struct {
    LIST(struct memory_bank);
  } memories;
  struct map *paths; /* DOL's write paths, each to the name of its memory */
};

enum subject_kind { SUBJECT_PROCESS, SUBJECT_FIFO, SUBJECT_OBJECT, SUBJECT_KIND_COUNT };

/* What the mapping leaves open is UNASSIGNED, or a size of 0. */
struct assignment {
  const char *name;
  int domain, core, memory;
  int64_t size;       /* of a stack, or a FIFO */
  struct place place; /* only in XML */
};

static inline struct assignment open_assignment(const char *name) {
  return (struct assignment){name, UNASSIGNED, UNASSIGNED, UNASSIGNED, .size = 0};
}

struct mapping {
  const char *path;
  struct assignments {
    LIST(struct assignment);
  } of[SUBJECT_KIND_COUNT];
};

/* A domain that states no cores has `usual_cores`. */
struct board *read_board(struct diagnostics *diagnostics, const struct file *file, int usual_cores);
struct mapping *read_mapping(struct diagnostics *diagnostics, const struct file *file,
                             const struct board *board);
struct board *read_dol_board(struct diagnostics *diagnostics, const struct file *file);
struct mapping *read_dol_mapping(struct diagnostics *diagnostics, const struct file *file,
                                 const struct board *board);

/* The first position, or UNASSIGNED. */
int index_of_name(const struct strings *names, const char *name);

#endif
