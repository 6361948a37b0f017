/* Networks as minimal automata over FIFOs, ready to be printed in another tool's language. */
#ifndef TRANSFORMS_REPORT_EXPORT_NETWORK_EXPORT_H
#define TRANSFORMS_REPORT_EXPORT_NETWORK_EXPORT_H

#include "analyzer/network/automata.h"
#include "transforms/report/export/bisimulation.h"

enum { UNKNOWN_BYTE = 256 };

struct byte_values {
  LIST(int);
};

/* An arc's label is one of these, or the number of the message that a read has got. */
enum { ARC_PLAIN = -2, ARC_AT_END = -1, NO_MESSAGE = -1 };

struct exported_state {
  enum action_kind kind; /* never unknown */
  int channel;
  int64_t size;
  int message; /* of a write */
  struct arcs arcs;
  const char *note; /* what happens and where; safe in a comment */
};

struct exported_process {
  const char *identifier, *note;
  bool has_effects; /* so it is never stopped */
  struct {
    LIST(struct exported_state); /* it starts in the first */
  } states;
};

struct exported_channel {
  const char *identifier, *note;
  const struct channel *channel;
  int64_t capacity; /* at the start */
  bool carries_values;
  int primer; /* a message */
  int64_t largest_transfer;
};

struct exported_network {
  const char *identifier, *note;
  struct place place;
  struct {
    LIST(struct exported_process);
  } processes;
  struct {
    LIST(struct exported_channel);
  } channels;
  struct {
    LIST(struct byte_values);
  } messages;
};

struct exported_networks {
  LIST(struct exported_network);
};

/* Adds the network to the list; or adds an error and is false. */
bool export_network(struct diagnostics *diagnostics, struct network *network,
                    struct exported_networks *all);

void print_bip(struct text *text, struct diagnostics *diagnostics,
               const struct exported_networks *networks);
/* False after adding an error. */
bool print_promela(struct text *text, struct diagnostics *diagnostics,
                   const struct exported_networks *networks);

#endif
