/* How the stages of a loop can overlap: what they share, and what they must wait for.
 *
 * An object that one stage alone changes stays in place. One that flows between stages has a
 * version for each iteration under way. Each part of it that changes is either *fresh*, since no
 * iteration needs what another has left there, or *carried* by its only writer, which starts from a
 * copy of the previous version. Anything else would be a dependence that runs backwards. */
#ifndef ANALYZER_PIPELINE_PIPELINE_H
#define ANALYZER_PIPELINE_PIPELINE_H

#include "analyzer/pipeline/afterwards.h"

enum { NO_STAGE = -1 };
#define EVERY_ENDING (~0UL)

struct object_part {
  struct hull bytes;
  int writer; /* the only one, if it could carry the part; or NO_STAGE */
  bool is_fresh;
  struct formulas conditions; /* invariants that are not negative, or it is not fresh after all */
  unsigned long endings;      /* if it is fresh: those after which the program is to have it */
  bool holds_pointers;
};

struct byte_ranges {
  LIST(struct byte_range);
};

struct pipeline_object {
  const struct resource *resource;
  struct {
    LIST(const struct contact *);
  } contacts;
  unsigned long users, writers; /* a bit for each stage */
  unsigned long guarded_users;  /* those that count where the guard looks for overlap */
  bool has_versions;
  bool is_status; /* the loop only adds bits to it with |=, which may happen in any order */
  bool is_sliced; /* no two iterations touch the same bytes */
  struct {
    LIST(struct object_part);
  } parts;
  unsigned traits;            /* enum weft_object_trait */
  int64_t size;               /* or 0 */
  struct formulas sizes;      /* invariants that its size is sure to reach */
  struct byte_ranges touched; /* in invariants */
};

struct spots {
  LIST(struct spot);
};

struct pipeline {
  struct arena *arena;
  struct staged_loop loop;
  const struct afterwards *afterwards;
  struct loop_survey *survey;
  struct {
    LIST(struct pipeline_object);
  } objects; /* holders first */
  /* Stage `waiter` takes an iteration only when the previous one has passed the last exit. */
  const struct incident *last_exit; /* or NULL */
  int waiter;                       /* or NO_STAGE */
  struct place risk;                /* what it could not take back */
  struct spots ordered;             /* calls that wait for all earlier iterations */
  struct objection objection;
  bool is_backward; /* the objection is a dependence, which moving statements may cure */
};

struct pipeline *analyse_pipeline(struct arena *arena, struct effects *effects,
                                  struct provenance *provenance, const struct function *function,
                                  const struct statement *loop);

/* -1 if it is none of the pipeline's. */
int object_number(const struct pipeline *pipeline, const struct resource *resource);
/* Whether these stages are more than one process. */
bool are_concurrent(const struct pipeline *pipeline, unsigned long stages);
int stage_of_contact(const struct contact *contact);
/* `write` is in one iteration, and `later` in a later one. */
void object_to_dependence(struct pipeline *pipeline, const struct contact *write,
                          const struct contact *later);

/* The steps of the analysis, in order. Each may leave an objection. */
void check_motion(struct pipeline *pipeline);   /* motion.c */
void divide_objects(struct pipeline *pipeline); /* parts.c */
void check_blocks(struct pipeline *pipeline);   /* order.c */
void place_credits(struct pipeline *pipeline);
void order_calls(struct pipeline *pipeline);
void spread_versions(struct pipeline *pipeline); /* versions.c */
void measure_objects(struct pipeline *pipeline);

/* motion.c. Whether the last `count` statements of the body can do without its variables. */
bool can_leave_body(struct arena *arena, const struct staged_loop *loop, size_t count);
/* freshness.c. The read that may meet another iteration's bytes, or the write that leaves the part
 * neither whole nor untouched; NULL if it is fresh. It fills in the conditions and the endings. */
const struct contact *refute_freshness(const struct pipeline *pipeline,
                                       const struct pipeline_object *object,
                                       struct object_part *part);
struct byte_range invariant_range(const struct pipeline *pipeline, const struct contact *contact);
/* versions.c. Negative unless it is known to be a whole variable or block of that size. */
int64_t constant_size(const struct resource *resource);

#endif
