/* A process network, whether pragmas or DOL describe it. */
#ifndef ANALYZER_NETWORK_NETWORK_H
#define ANALYZER_NETWORK_NETWORK_H

#include "analyzer/network/conduct.h"

#include <weft/processes.h>

#include <weft/processes.h>

enum { NOBODY = -1, THE_BLOCK = -2 }; /* in place of a process's number */
enum { CAPACITY_GROWS = 0, CAPACITY_UNKNOWN = -1 };

/* Something that only a run can tell. There is none unless it has a subject. */
struct obscurity {
  struct place place; /* of the code that depends on it */
  const char *subject;
  struct place source; /* where it comes from */
  bool is_unseen;      /* it is code in another file, which could be put in sight */
};

/* Channels that an argument hands over: itself, or those in the bytes that it points to or is. */
struct port_set {
  int parameter;
  bool is_direct;
  struct interval bytes;
  unsigned ends;                 /* enum weft_channel_end */
  const struct variable *global; /* in place of the parameter, if it only bounds strays */
};

struct port_sets {
  LIST(struct port_set);
};

struct process_kind {
  const char *name;
  const struct function *declaration;
  const struct function *function; /* its definition, or NULL; for DOL, NAME_fire */
  const struct function *init;     /* for DOL */
  const struct conduct *conduct;
  unsigned traits; /* enum weft_process_trait */
  struct port_sets port_sets;
  unsigned stray_ends;             /* that it may use of other channels */
  struct port_sets reach;          /* holds those channels, */
  unsigned unbounded_ends;         /* except for these ends */
  const struct mobility *mobility; /* under --to mpi */
};

struct named_port {
  const char *name;
  int channel;
};

struct process {
  const char *name;
  const struct process_kind *kind;
  struct place place;
  const struct script *script; /* if Weft has made it; its kind then has no function or conduct */
  double load;                 /* of such a process, relative to the others; 0 if it is not known */
  const struct mobility *mobility; /* under --to mpi */
  /* For DOL: */
  struct {
    LIST(struct named_port);
  } ports;
  struct {
    LIST(int);
  } indices;
};

struct channel {
  const char *name;
  struct place place;
  int64_t capacity;
  int writer, reader;
  int64_t primed;       /* the bytes that the block writes, */
  int64_t primed_early; /* and those of them that it writes before there is any process */
};

struct process_numbers {
  LIST(int);
};

/* Memory from outside the processes that some of them use. */
struct shared_object {
  const char *name;
  struct place place;
  int64_t size; /* negative if it is not known */
  struct process_numbers users;
  const struct variable *variable; /* NULL if it is allocated, or has no name */
};

/* Where the instances of a kind use memory from outside. Memory is foreign if the block does not
 * know what it is, so that it may be any other. A place without a file is none. */
struct exposure {
  struct place clash; /* with another process */
  struct place read, foreign_read, write, foreign_write;
};

struct network {
  const char *name;
  struct place place;
  const struct function *function; /* these two are NULL for DOL, and for scripts */
  const struct statement *block;
  /* In the order in which the block makes them: */
  struct {
    LIST(struct process);
  } processes;
  struct {
    LIST(struct channel);
  } channels;
  struct {
    LIST(struct shared_object);
  } objects;
  struct obscurity shape;     /* if there is one, the lists are only those of some run */
  struct obscurity unchecked; /* what keeps a proof from starting, though the shape is known */
  int line_width;     /* in pixels, if it is a model of agents, whose FIFOs a run sizes; else 0 */
  bool guesses_sizes; /* of some of the agents' steps */
  bool lends_locals;  /* a process uses a variable that the block declares */
  bool has_ranks;
  bool is_retraced; /* it is made from a profile, whose steps its processes take */
  struct world *world;
  const struct network_placement *placement; /* on a platform, if one was asked for */
  /* What it models, if Weft has made it: */
  const struct subgraph *subgraph;
  const struct pipeline_plan *pipeline;
  const char *key;                   /* of its source, if there is a profile to write or to use */
  const struct estimates *estimates; /* under --instrument */
  const struct workload *workload;   /* under the profile, if its placement has needed that */
};

struct networks {
  LIST(struct network *);
};

static inline bool is_of_agents(const struct network *network) {
  return network->subgraph;
}

/* `function` may be any declaration. For DOL it is NAME_fire, and NULL if that was not parsed. */
struct process_kind *describe_process(struct conducts *conducts, const char *name,
                                      const struct function *function, bool is_dol);
/* Whether a call of it in a network's block makes an instance. */
bool is_process(const struct program *program, const struct function *function);

/* Both of these add the network's errors and warnings. The result lives in the conducts' arena. */
struct network *read_network(struct conducts *conducts, struct diagnostics *diagnostics,
                             const struct function *function, const struct statement *block);
/* For one whose processes and channels are filled in, the former in the order of their inits. */
void complete_dol_network(struct conducts *conducts, struct diagnostics *diagnostics,
                          struct network *network);

/* ---- network.c ---- */

/* The channels of one process, in order. */
struct process_channels {
  struct process_numbers inputs, outputs;
  bool has_effects; /* so it is never stopped; one that writes no channel counts too */
};

struct process_channels *channels_by_process(struct arena *arena, const struct network *network);
/* Nothing reads while the block writes, until it has added a process. So at this capacity no
 * process would ever start. */
bool is_overfilled(const struct channel *channel, int64_t capacity);
/* What keeps its processes from being followed: its shape, or else what is unchecked. */
struct obscurity first_obscurity(const struct network *network);
/* "this depends on ...", with the place of its source where that differs, or what would help. */
const char *describe_obscurity(struct arena *arena, struct obscurity obscurity);

/* Whether `#pragma weft off` keeps Weft out of this place in the function. */
bool is_under_off(const struct function *function, struct place place);

#endif
