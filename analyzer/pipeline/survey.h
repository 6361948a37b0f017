/* All that one iteration of a pipeline may do, found by running it on symbols with its helpers
 * inlined. Memory is told apart by the way that leads to it when the loop starts. */
#ifndef ANALYZER_PIPELINE_SURVEY_H
#define ANALYZER_PIPELINE_SURVEY_H

#include "analyzer/effects/effects.h"
#include "analyzer/pipeline/knowledge.h"
#include "analyzer/pipeline/origins.h"
#include "analyzer/pipeline/stages.h"

#include <weft/pipeline.h>

enum resource_kind {
  RESOURCE_VARIABLE,   /* it lasts from one iteration to the next */
  RESOURCE_POINTEE,    /* what `holder` points to when the loop starts */
  RESOURCE_MANY,       /* any memory from before the loop that has one of its origins */
  RESOURCE_DECLARED,   /* in the loop's body */
  RESOURCE_ALLOCATED,  /* by one call, in this iteration */
  RESOURCE_AGED,       /* by the call of its twin, perhaps in an earlier iteration */
  RESOURCE_STANDARD,   /* stdin, stdout or stderr, by `offset` */
  RESOURCE_DESCRIPTOR, /* the file that `descriptor` numbers */
  RESOURCE_STATE,      /* of the library's */
  /* The rest concern no other stage. */
  RESOURCE_TEMPORARY,
  RESOURCE_CONSTANT,
  RESOURCE_ROWS, /* the table of an image, whose pixels are its twin */
  RESOURCE_FUNCTION,
  RESOURCE_UNKNOWN,
};

struct resources {
  LIST(struct resource *);
};

/* Constant bounds on some bytes. */
struct hull {
  int64_t low, high;
};

#define ALL_BYTES ((struct hull){-WEFT_UNBOUNDED, WEFT_UNBOUNDED})

struct stored_pointer {
  struct hull place;
  struct resource *target;
  bool is_start;
  const struct resource *string; /* the maker of a string that it lies in; or NULL */
};

/* A resource keeps what earlier walks have found, until a walk finds no more. */
struct resource {
  enum resource_kind kind;
  const char *name;
  const struct type *type;         /* or NULL */
  const struct variable *variable; /* or NULL */
  const struct function *function;
  struct resource *holder, *twin;
  int64_t offset;
  const char *holder_key; /* for its origins */
  const struct formula *descriptor;
  struct origins origins;
  struct resource *merged; /* the MANY that stands for it, since they may be the same */
  struct {
    LIST(struct stored_pointer);
  } pointers;
  struct {
    LIST(struct hull);
  } written;
  bool is_nameable;  /* the guard can find it */
  bool is_addressed; /* of a temporary */
  bool is_plural;    /* an iteration may make several */
  bool is_pixels, is_stream, is_line, is_required;
  bool counts;   /* a statement of the loop adds a constant to this integer, whatever the data */
  bool may_fall; /* if it counts */
  struct objection fixed; /* why it cannot have versions */
  /* These come from the last walk. */
  struct formulas sizes;        /* invariants that its size is sure to reach */
  const struct symbol *counter; /* its value at the test, if it counts */
  const struct formula *limit;  /* an invariant that is its size; or NULL */
  struct formulas demands;      /* invariants that are not negative if operations fill this image */
};

/* An inlined call. The pipeline's own function has none. */
struct inlined_call {
  struct inlined_call *caller;
  const struct expression *call;
  const struct function *function;
  bool is_indirect, is_recursive;
};

struct spot {
  const struct passage *passage;
  const struct inlined_call *activation;
  struct place place;
  const struct function *callee; /* the library's, if it is a call of that */
  bool is_conditional;
};

enum contact_kind { CONTACT_NAMES, CONTACT_READS, CONTACT_WRITES };

struct contact {
  enum contact_kind kind;
  struct resource *resource;
  struct byte_range range; /* either end may be NULL */
  struct hull hull;
  struct spot spot;
  const struct knowledge *knowledge;
  int64_t step; /* that such a statement adds; otherwise 0 */
};

struct incident {
  enum {
    INCIDENT_EXITS,       /* the program */
    INCIDENT_READS_ERRNO, /* which this iteration may not have set */
    INCIDENT_RISKS,       /* it is not harmless in an iteration that should not have run */
    INCIDENT_JUMPS,       /* out of the loop, or to its next iteration */
    INCIDENT_MENTIONS,    /* a helper names a variable that lasts */
  } kind;
  struct spot spot;
  const struct statement *jump;
  const struct resource *resource;
};

struct iteration_end {
  const struct knowledge *knowledge; /* NULL if no iteration ends so */
  size_t contact_count;              /* of those that may have come before */
};

enum { ENDING_COUNT = WEFT_CONTINUES + 2 * WEFT_STAGE_LIMIT };

struct loop_survey {
  struct resources resources; /* holders before their pointees */
  struct {
    LIST(struct contact);
  } contacts;
  struct {
    LIST(struct incident);
  } incidents;
  struct iteration_end endings[ENDING_COUNT];
  struct formulas requirements; /* invariants that must not be negative */
  struct units relied_on;
  struct objection objection;
};

struct loop_survey *survey_loop(struct arena *arena, struct effects *effects,
                                struct provenance *provenance, const struct staged_loop *loop);

/* The line of the loop that leads to a spot. */
struct place place_in_loop(struct spot spot);

static inline bool hulls_meet(struct hull first, struct hull second) {
  return first.low < second.high && second.low < first.high;
}

/* Whether their order matters, if they are on the same bytes. */
static inline bool contacts_conflict(const struct contact *first, const struct contact *second) {
  return first->kind != CONTACT_NAMES && second->kind != CONTACT_NAMES &&
         (first->kind == CONTACT_WRITES || second->kind == CONTACT_WRITES);
}

static inline bool is_stderr(const struct resource *resource) {
  return resource->kind == RESOURCE_STANDARD && equal(resource->name, "stderr");
}

#endif
