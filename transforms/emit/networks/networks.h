/* What a file gains for its networks: lines, macros in NAME.weft.h, and code. */
#ifndef TRANSFORMS_EMIT_NETWORKS_NETWORKS_H
#define TRANSFORMS_EMIT_NETWORKS_NETWORKS_H

#include "transforms/emit/emitter.h"
#include "transforms/network/ranks.h"

/* A site, with what its file calls it. */
struct named_site {
  const struct site *site;
  const char *name;
  const char *symbol; /* of the function that begins its network */
};

struct named_sites {
  LIST(struct named_site);
};

/* entry.c. Sets the site's symbol. */
struct region_code emit_network_entry(struct arena *arena, const struct emitter *emitter,
                                      struct named_site *site, const struct strings *fingerprints);

/* tables.c */
/* Prints the network's mapping, and returns the call that begins it on the pool. If its shape is
 * known, the table `holders` can be asked for. */
const char *print_beginning(struct text *body, const struct network *network, bool wants_holders);
/* The #include lines for that, with others among them. */
const char *includes_of_beginning(struct arena *arena, const char *others);
/* A table of ints, which ends with -1. */
void print_numbers(struct text *text, const char *name, const int *numbers, size_t count);

/* macros.c */
/* `include` is the offset at which the header is first included. Adds the sites' lines to the
 * insertions, and returns the header's part. */
const char *emit_sites(struct arena *arena, const struct emitter *emitter,
                       const struct named_sites *sites, size_t include,
                       struct insertions *insertions);
/* The bits of enum weft_process_trait, and those for the ends of a channel, as C. */
const char *traits_text(struct arena *arena, unsigned traits);
const char *ends_text(struct arena *arena, unsigned ends);

#endif
