/* A job's networks: those of pragmas, of pipelines and of agents. */
#ifndef TRANSFORMS_PROJECT_NETWORKS_H
#define TRANSFORMS_PROJECT_NETWORKS_H

#include "transforms/project/members.h"

/* For for_job(). */
void find_networks(void *subject);
void find_pipelines(void *subject);
void profile_networks(void *subject);
void place_networks(void *subject);

/* For for_members(), once the image regions are chosen. */
void find_agents(void *subject);

#endif
