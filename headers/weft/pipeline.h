/* What the code of a pipeline asks of libweft. NAME.weft.h includes this, so it includes nothing
 * and names only weft_... and WEFT_...
 *
 * Each iteration under way has a *slot*, with a version of every object that flows between stages.
 * The stages are processes of a network, whose channels pass the slots on as tokens. */
#ifndef WEFT_PIPELINE_H
#define WEFT_PIPELINE_H

/* ---- Objects ---- */

enum weft_object_trait {
  WEFT_IS_WRITTEN = 1,
  WEFT_HAS_VERSIONS = 2,
  WEFT_IS_REQUIRED = 4,    /* it was taken not to be null */
  WEFT_IS_WHOLE = 8,       /* a variable, or as long as one */
  WEFT_IS_ALLOCATED = 16,  /* it starts where a block from malloc() does */
  WEFT_IS_PIXELS = 32,     /* its holder is an image */
  WEFT_IS_LINE = 64,       /* getline() may move it */
  WEFT_IS_STREAM = 128,    /* a FILE */
  WEFT_IS_DESCRIPTOR = 256 /* its address is a file's number, plus 1 */
};

struct weft_object {
  const char *weft_name;
  unsigned weft_traits;
  unsigned long weft_users; /* a bit for each stage */
  int weft_holder;          /* the object with the pointer to it, or -1; */
  long weft_offset;         /* and where that pointer is */
  long weft_size;           /* that it is sure to have */
  long weft_low, weft_high; /* the bytes that may be touched */
  void *weft_address;       /* null if it is declared in the loop */
};

#define WEFT_UNBOUNDED (1L << 46)

/* These take null for memory that is full of zeros. */
void weft_follow_holder(struct weft_object *weft_objects, int weft_number);
unsigned long weft_load_integer(const struct weft_object *, long weft_offset, int weft_size);
/* Bytes of the object may be touched; it has at least this size. */
void weft_may_touch(struct weft_object *, long weft_low, long weft_high);
void weft_has_size(struct weft_object *, long weft_size);
/* The descriptor of stdin, stdout or stderr, as a FILE. */
void *weft_standard_stream(int weft_number);

/* Bytes of an object with versions that change in the loop. */
struct weft_object_part {
  int weft_object;
  long weft_low, weft_high;
  int weft_carrier;           /* the stage that starts from the previous iteration's, or -1 */
  int weft_holds_pointers;    /* which may lead to other versions */
  unsigned long weft_endings; /* a bit for each after which they are the program's */
};

/* ---- Stages ---- */

enum { WEFT_STAGE_LIMIT = 30, WEFT_PROCESS_LIMIT = 256 };

/* How an iteration has gone. Stage s adds 2 * s to the last two. */
enum weft_ending { WEFT_GOES_ON, WEFT_NEVER_BEGAN, WEFT_CONTINUES, WEFT_LEAVES };

struct weft_iteration {
  void **weft_at; /* each object's address */
  int weft_is_first;
  int weft_resumes; /* the previous iteration came through this stage */
  int weft_ending;
  int weft_exit; /* 0 for the end of the loop; otherwise which jump leaves it */
  union {
    long weft_integer;
    double weft_real;
    const void *weft_pointer;
  } weft_result;
};

struct weft_pipeline_stage {
  const char *weft_name;
  void (*weft_run)(struct weft_iteration *);
  int weft_line, weft_replicas;
  int weft_has_prologue; /* so it is called for the iterations that do not reach it too */
};

/* What a token from one stage to another says. */
enum weft_link_kind {
  WEFT_PASSES_SLOT,   /* this iteration is through */
  WEFT_FREES_SLOT,    /* a slot can be used again */
  WEFT_GRANTS_CREDIT, /* the previous iteration cannot leave the loop */
  WEFT_CLEARS_WAY     /* the previous iteration is over */
};

struct weft_link {
  const char *weft_name;
  enum weft_link_kind weft_kind;
  int weft_writer, weft_reader; /* processes: the replicas of all stages, in order */
};

struct weft_pipeline {
  const char *weft_name;
  struct weft_network *(*weft_begin)(const char *, int, const char *);
  int weft_slot_count, weft_object_count, weft_part_count, weft_stage_count, weft_link_count;
  const struct weft_object_part *weft_parts;
  const struct weft_pipeline_stage *weft_stages;
  const struct weft_link *weft_links;
  int weft_is_serial; /* an exit lets no stages overlap, so the first process runs them all */
};

/* False, with a fallback counted, if there is an obstacle or the objects are not as assumed.
 * Otherwise weft_integer(0) is the exit, and the next result is any value that it returns. */
int weft_run_pipeline(const struct weft_pipeline *, struct weft_object *, const char *weft_file,
                      int weft_line, const char *weft_obstacle_found);

/* ---- For a stage, and the helpers that it calls ---- */

/* The same for as long as the stage's function runs. */
__attribute__((__const__)) void *weft_version_of(int weft_object);
__attribute__((__const__)) long weft_size_of_object(int weft_object);
/* Waits until all earlier iterations are over, and gives errno its sequential value. */
void weft_await_earlier(void);
/* This iteration has passed its last exit. */
void weft_grant_credit(void);

#endif
