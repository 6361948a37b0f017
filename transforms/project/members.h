/* Which files take part in a translation, and their trees. */
#ifndef TRANSFORMS_PROJECT_MEMBERS_H
#define TRANSFORMS_PROJECT_MEMBERS_H

#include "analyzer/source/configuration.h"
#include "transforms/image/choose.h"
#include "transforms/network/ranks.h"
#include "transforms/pipeline/plan.h"
#include "transforms/translate.h"

/* A file that is being translated. While work goes on in parallel, a task changes only its own. */
struct member {
  const struct job *job;
  struct arena *arena;
  struct translation *translation;
  const struct unit *unit; /* NULL unless it parsed */
  struct strings imports;  /* what to look for in other files */

  struct {
    LIST(const struct function *);
  } task_functions; /* those that --tasks names */
  bool has_tasks;   /* it has such a function, or a task pragma */
  bool helps_tasks; /* though it is compiled apart, another file's tasks may hold its functions */

  bool has_networks; /* or processes */
  struct sites sites;
  struct loans loans;
  bool has_pipelines;
  struct pipeline_plans pipelines;

  struct program_candidates functions;
  struct {
    LIST(struct task_findings *);
  } tasks; /* in the order of the functions */
  struct {
    LIST(struct cut);
  } includes;
  struct configuration configuration;
  struct units relied_on; /* the other files that its regions hold parts of */
  bool is_relied_on;
};

struct members {
  LIST(struct member *);
};

struct job {
  struct arena *arena;
  const struct request *request;
  struct members members;
  struct program program; /* their units, and then the library's if it is used */
};

/* Parses the files that may matter, and makes the members and the program of them. There are none
 * if nothing calls FREIA or has tasks or networks, and no advice is wanted. */
void gather_members(struct job *job, struct translations *translations);

struct member *member_of(const struct job *job, const struct unit *unit);

/* Runs `work` on each member, in parallel. */
void for_members(const struct job *job, const char *activity, void (*work)(void *member));
/* Runs `work` once if there are members, under the same limits. */
void for_job(struct job *job, const char *activity, void (*work)(void *job));

#endif
