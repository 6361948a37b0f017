/* Which functions of a job are searched for tasks. */
#ifndef TRANSFORMS_PROJECT_TASK_SCOPES_H
#define TRANSFORMS_PROJECT_TASK_SCOPES_H

#include "transforms/project/members.h"
#include "transforms/tasks/find.h"

/* Fills in the members' tasks, once their image regions are chosen. For for_job(): the subject is a
 * job. */
void find_tasks_of_job(void *subject);

#endif
