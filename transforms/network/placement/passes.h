/* The passes of place_network(); passes.c has their order. */
#ifndef TRANSFORMS_NETWORK_PLACEMENT_PASSES_H
#define TRANSFORMS_NETWORK_PLACEMENT_PASSES_H

#include "transforms/network/placement.h"

/* mapping.c */
/* One with only the mapping's wishes. It also gives the network the mapping's capacities. */
struct network_placement *apply_mapping(struct arena *arena, struct network *network,
                                        struct placement_wishes wishes);
/* By object: the memory that the mapping names, or UNASSIGNED. */
int *wished_object_memories(struct arena *arena, const struct network *network,
                            const struct mapping *mapping);

/* packets.c */
void size_packets(struct arena *arena, struct network *network,
                  struct network_placement *placement);

/* lineup.c. False if the cores are too few. */
bool line_up_agents(struct arena *arena, const struct network *network,
                    struct network_placement *placement);

/* partition.c */
/* `is_closed` may be NULL. It tells, by domain, those that get only what the mapping puts there. */
void partition_network(struct arena *arena, const struct network *network,
                       struct network_placement *placement, const bool *is_closed);

/* memories.c */
void fill_memories(struct diagnostics *diagnostics, const struct network *network,
                   struct network_placement *placement);
/* What a process that needs so many bytes is given there; 0 for the system's default. */
int64_t stack_size_in(const struct board *board, int domain, const struct assignment *wish,
                      int64_t needed);

/* endpoints.c */
void number_endpoints(struct arena *arena, const struct network *network,
                      struct network_placement *placement);
void check_for_mcapi(struct diagnostics *diagnostics, const struct network *network);

#endif
