/* What the files of this folder share while they run an iteration on symbols. */
#ifndef ANALYZER_PIPELINE_WALK_WALKER_H
#define ANALYZER_PIPELINE_WALK_WALKER_H

#include "analyzer/effects/contracts.h"
#include "analyzer/pipeline/survey.h"

enum sign { SIGN_NEGATIVE, SIGN_ZERO, SIGN_POSITIVE, SIGN_COUNT };
enum { NEVER_NULL = 1 << SIGN_NEGATIVE | 1 << SIGN_ZERO };

/* A value. That of a struct is a pointer to it. */
struct quantity {
  const struct formula *number; /* of a pointer, its offset */
  struct resources targets;     /* a number may carry some too */
  struct hull member;           /* the array that a pointer must stay in, unless this is empty */
  unsigned excluded_signs;
  const struct knowledge *by_sign[SIGN_COUNT]; /* what else holds if it has that sign; or NULL */
};

/* The value at a constant offset; or, without a type, a NUL at any offset. */
struct known_cell {
  const struct known_cell *next;
  struct resource *resource;
  const struct formula *offset;
  const struct type *type;
  const struct quantity *value;
};

struct moment {
  const struct known_cell *cells;
  const struct knowledge *knowledge; /* NULL if no path leads here */
};

struct moments {
  struct moment yes, no;
};

/* A jump whose target the walk has yet to reach. */
struct leap {
  enum jump kind;
  const struct statement *target;
  const struct inlined_call *activation;
  struct moment moment;
};

struct vouched_section {
  const struct quantity *address;
  const struct formula *size;
  const struct section *clause;
};

static inline bool is_array_section(const struct section *section) {
  return section->length || is_aggregate(section->first->type);
}

struct walker {
  struct arena *arena;
  struct effects *effects;
  struct provenance *provenance;
  const struct staged_loop *loop;
  struct loop_survey *survey;
  struct map resources, activations, invariants;
  struct {
    LIST(struct symbol *);
  } symbols; /* by age */
  int invariant_count;
  long steps;
  bool has_learnt; /* something of a resource, so that the walk must be repeated */

  struct moment now;
  struct spot spot;
  struct inlined_call *activation;
  int loop_depth;
  struct {
    LIST(struct leap);
  } leaps;
  struct {
    LIST(struct vouched_section);
  } sections; /* of the stage */
  unsigned long risky_stages;
};

/* Holders that say what is loaded from an image. */
extern const char PIXELS_HOLDER[], ROWS_HOLDER[];

/* resources.c */
PRINTF_LIKE(2) void object_here(struct walker *walker, const char *pattern, ...);
void note_incident(struct walker *walker, struct incident incident);
void note_risk(struct walker *walker);
/* Sets a flag of a resource's. */
void discover(struct walker *walker, bool *flag);
void fix_in_place(struct walker *walker, struct resource *resource, const char *reason);
/* The one that has this kind and these keys; `model` is for making it. */
struct resource *find_resource(struct walker *walker, const void *key, const void *subkey,
                               struct resource model);
struct resource *variable_resource(struct walker *walker, const struct variable *variable);
struct resource *temporary_resource(struct walker *walker, const void *key);
struct resource *function_resource(struct walker *walker, const struct function *function);
struct resource *constant_resource(struct walker *walker);
struct resource *unknown_resource(struct walker *walker);
struct resource *state_resource(struct walker *walker, const char *name);
/* stdin, stdout or stderr; NULL for any other name. */
struct resource *standard_resource(struct walker *walker, int64_t descriptor);
struct resource *standard_resource_named(struct walker *walker, const char *name);
/* Memory that the library keeps from one call to the next. */
struct resource *library_resource(struct walker *walker, const void *owner, const char *name,
                                  const char *why_fixed);
struct resource *allocated_resource(struct walker *walker, const void *key, const char *name);
/* Adds what a pointer in a resource may lead to before the loop changes it. */
void add_initial_targets(struct walker *walker, struct resources *targets, struct resource *holder,
                         const struct formula *offset, const struct type *type, const char *key);
bool is_in_recursion(const struct inlined_call *activation);
bool outlasts_iteration(const struct resource *resource);

/* numbers.c */
const struct formula *formula_of(struct walker *walker, int64_t value);
const struct quantity *keep_quantity(struct walker *walker, struct quantity quantity);
const struct quantity *number_quantity(struct walker *walker, const struct formula *number);
const struct quantity *pointer_at(struct walker *walker, struct resource *target);
const struct quantity *moved_by(struct walker *walker, const struct quantity *pointer,
                                const struct formula *bytes);
const struct quantity *unknown_pointer(struct walker *walker);
struct symbol *new_symbol(struct walker *walker, bool is_natural);
const struct formula *invariant_symbol(struct walker *walker, struct symbol model);
struct symbol *any_symbol(struct walker *walker, const struct type *type);
/* Some value of the type, with no targets. */
const struct quantity *any_quantity(struct walker *walker, const struct type *type);
void add_target(struct walker *walker, struct resources *targets, struct resource *target);
struct resource *only_target(const struct quantity *pointer);
struct proof prover_of(struct walker *walker);
void assume_at_most(struct walker *walker, const struct formula *small,
                    const struct formula *large);
const struct quantity *convert_quantity(struct walker *walker, const struct quantity *value,
                                        const struct type *from, const struct type *to);
/* On integers of one type, or reals. */
const struct quantity *combine_numbers(struct walker *walker, enum operator_kind kind,
                                       const struct quantity *left, const struct quantity *right,
                                       const struct type *type);

/* branches.c */
struct moments compare_quantities(struct walker *walker, enum operator_kind kind,
                                  const struct quantity *left, const struct quantity *right,
                                  const struct type *type);
struct moments test_quantity(struct walker *walker, const struct quantity *value,
                             const struct type *type);
/* 1 or 0. The two ways meet again. */
const struct quantity *truth_value(struct walker *walker, struct moments fork);
/* One of several ways, between which iterations may choose differently. */
struct moment in_doubt(struct walker *walker, struct moment moment);
struct moment join_moments(struct walker *walker, struct moment first, struct moment second);

/* contacts.c. A NULL size is not known. */
const struct known_cell *find_cell(const struct known_cell *cells, const struct known_cell *like);
void touch_memory(struct walker *walker, enum contact_kind kind, const struct quantity *address,
                  const struct formula *size);
/* A write that surely happens. */
void fill_memory(struct walker *walker, const struct quantity *address, const struct formula *size);
const struct knowledge *with_filled(struct walker *walker, const struct quantity *address,
                                    const struct formula *size);
/* The latest contact, a write there, touches the same bytes whenever its path is taken. */
void note_pattern(struct walker *walker, const struct quantity *address,
                  const struct formula *size);
void forget_cells(struct walker *walker, const struct resource *resource);
/* The offset of a NUL that is known to be at or after the address, or NULL. */
const struct formula *find_terminator(struct walker *walker, const struct quantity *address);
void put_terminator(struct walker *walker, const struct quantity *address);

/* memory.c. The first two make no contact. */
const struct quantity *peek(struct walker *walker, const struct quantity *address,
                            const struct type *type, const char *holder);
void poke(struct walker *walker, const struct quantity *address, const struct type *type,
          const struct quantity *value);
const struct quantity *load_from(struct walker *walker, const struct quantity *address,
                                 const struct type *type, const char *holder);
void store_to(struct walker *walker, const struct quantity *address, const struct type *type,
              const struct quantity *value, const char *holder);
/* The values of a struct, without the contacts. */
void copy_values(struct walker *walker, const struct quantity *target,
                 const struct quantity *source, const struct type *type, const char *holder);
/* The pointer may be put anywhere in those bytes. */
void scatter_pointers(struct walker *walker, const struct quantity *address,
                      const struct formula *size, const struct quantity *value);

/* expressions.c */
const struct quantity *evaluate_quantity(struct walker *walker,
                                         const struct expression *expression);
const struct quantity *locate_lvalue(struct walker *walker, const struct expression *lvalue);
bool is_errno(const struct walker *walker, const struct expression *lvalue);
struct moments branch_on(struct walker *walker, const struct expression *condition);
void initialize_variable(struct walker *walker, const struct variable *variable);

/* statements.c, loops.c */
void walk_statement(struct walker *walker, const struct statement *statement);
/* Takes the leaps of the present activation to a target off the list, and joins them. */
struct moment land_leaps(struct walker *walker, enum jump kind, const struct statement *target);
void walk_inner_loop(struct walker *walker, const struct statement *loop);

/* limits.c. Sets those of the resources so far. */
void find_limits(struct walker *walker);

/* calls.c, library.c, streams.c, strings.c, images.c */
struct call_site {
  const struct expression *call;
  const struct contract *contract;
  const struct quantity **arguments;
  size_t count;
};

const struct quantity *walk_call(struct walker *walker, const struct expression *call);
const struct quantity *call_through(struct walker *walker, const struct quantity *pointer,
                                    const struct call_site *site);
/* When a stage begins, and again when it has run to its end. */
void apply_sections(struct walker *walker, const struct clauses *clauses, bool has_ended);
const struct quantity *call_library(struct walker *walker, const struct call_site *site);
/* What may become of an argument for a helper's `...`, which only vprintf() and its kin can follow.
 */
void pass_to_format(struct walker *walker, const struct call_site *site, size_t index);
void read_string(struct walker *walker, const struct quantity *address);
/* A descriptor that the loop opens on one path may have another value, such as 0, on the other. */
void add_other_file(struct walker *walker, struct resources *targets, const struct quantity *other);
void use_stream(struct walker *walker, const struct quantity *stream);
void touch_image(struct walker *walker, const struct quantity *image, const struct type *type,
                 enum contact_kind kind);
const struct formula *size_of_pixels(struct walker *walker, const struct quantity *image,
                                     const struct type *type, bool is_of_area);
const struct quantity *export_image(struct walker *walker, const struct call_site *site);
const struct quantity *draw_on_image(struct walker *walker, const struct call_site *site);
const struct quantity *make_image(struct walker *walker, const struct call_site *site);
const struct quantity *fill_image(struct walker *walker, const struct call_site *site);

#endif
