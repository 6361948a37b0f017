/* What a file gains for its networks: lines, macros in NAME.weft.h, and code. */
#ifndef TRANSFORMS_EMIT_NETWORKS_NETWORKS_H
#define TRANSFORMS_EMIT_NETWORKS_NETWORKS_H

#include "transforms/emit/code_file.h"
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
struct region_code emit_network_entry(struct arena *arena, struct named_site *site,
                                      const struct strings *fingerprints);

/* tables.c. Ends the body of a function that has `file`, `line` and `obstacle`, and begins the
 * network as it is placed. Returns the #include lines that this needs. */
const char *print_network_start(struct text *body, const struct network *network);

/* macros.c. `include` is the offset at which the header is first included. Adds the sites' lines to
 * the insertions, and returns the header's part. */
const char *emit_sites(struct arena *arena, const struct named_sites *sites, size_t include,
                       struct insertions *insertions);
/* The bits of enum weft_process_trait, as C. */
const char *traits_text(struct arena *arena, unsigned traits);
/* One that is early goes before any other line at its offset. */
void insert_line(struct arena *arena, struct insertions *insertions, struct insertion line,
                 bool is_early);

/* ranks.c */
bool can_move(const struct process_kind *kind);
/* If it can, these print what its starter needs before it, and the statement that packs
 * `weft_instance`. */
void declare_lenders(struct text *text, const struct process_kind *kind);
void print_packing(struct text *text, const struct process_kind *kind);
/* The table `holders`, of a network whose shape is known. */
void print_holders(struct text *body, const struct network *network);
/* Returns the argument for weft_spread_network(). It needs `holders`. */
const char *print_rank_plan(struct text *body, const struct network *network);
/* Adds their lines to the insertions, and returns the header's part. */
const char *emit_loans(struct arena *arena, const struct loans *loans, struct cut include,
                       struct insertions *insertions);

/* It ends NAME.weft.c. */
#define MPI_BINDING "\n#include <weft/open_mpi.h>\n"

#endif
