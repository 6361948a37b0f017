/* A stage as a *subgraph*: agents that each run some of its steps, and pass rows to each other in
 * *streams*. Every agent is a stage of its own, and a process of a network.
 *
 * As in stage.h, describing never fails. Agents are described in an order in which they can run. */
#ifndef WEFT_AGENTS_H
#define WEFT_AGENTS_H

#include <weft/processes.h>
#include <weft/stage.h>

struct weft_subgraph;

/* Begins the network, as it is deployed; see processes.h. */
typedef struct weft_network *weft_network_entry(const char *file, int line, const char *obstacle);

/* `deployer` is the caller's weft_deploy_network() under --to mcapi, and else NULL. The run fails
 * unless libweft's calls to channels go the same way. */
struct weft_subgraph *weft_subgraph(struct weft_run *run, struct weft_size size,
                                    weft_network_entry *entry, weft_deployer *deployer,
                                    int32_t agent_count, int32_t stream_count);

/* So many processes, a power of two, take blocks of its rows in turn. The name lasts. */
struct weft_stage *weft_agent(struct weft_subgraph *subgraph, const char *name, int32_t parts);

/* Streams are numbered from 0 as they are sent, and each is received once. An agent's receives come
 * before its other steps, and its sends after them. `packed_reach` is that of weft_pack(), or -1.
 */
void weft_send(struct weft_stage *agent, weft_line line, const char *name, int32_t packed_reach);
weft_line weft_receive(struct weft_stage *agent, int32_t stream);

/* As weft_execute(). */
bool weft_execute_agents(struct weft_run *run);

#endif
