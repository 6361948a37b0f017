/* Streams, descriptors and the library's states. Each counts as one byte, which a use changes. */
#include "analyzer/pipeline/walk/library.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void use_stream(struct walker *walker, const struct quantity *stream) {
  const struct quantity all = {formula_of(walker, 0), .targets = stream->targets};
  EACH (target, stream->targets)
    discover(walker, &(*target)->is_stream);
  touch_memory(walker, CONTACT_READS, &all, formula_of(walker, 1));
  touch_memory(walker, CONTACT_WRITES, &all, formula_of(walker, 1));
}

static struct resource *unknown_file(struct walker *walker) {
  return state_resource(walker, "a file that only the run knows");
}

static bool has_file(const struct resources *targets) {
  EACH (target, *targets)
    if ((*target)->is_stream)
      return true;
  return false;
}

void add_other_file(struct walker *walker, struct resources *targets,
                    const struct quantity *other) {
  int64_t constant = INT64_MAX;
  as_number(other->number, &constant);
  if (constant >= 0 && !other->targets.count && has_file(targets))
    add_target(walker, targets,
               constant <= STDERR_FILENO ? standard_resource(walker, constant)
                                         : unknown_file(walker));
}

/* Clauses vouch that a stage's files are no other stage's. */
static void use_standard_streams(struct walker *walker, bool reads) {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO && !walker->sections.count; number++)
    if (reads == (number == STDIN_FILENO))
      use_stream(walker, pointer_at(walker, standard_resource(walker, number)));
}

void use_any_stream(struct walker *walker, bool reads) {
  if (walker->sections.count)
    return;
  use_standard_streams(walker, reads);
  const struct resources all = walker->survey->resources;
  EACH (resource, all)
    if ((*resource)->is_stream && (*resource)->kind != RESOURCE_STANDARD &&
        (*resource)->kind != RESOURCE_ALLOCATED && (*resource)->kind != RESOURCE_AGED)
      use_stream(walker, pointer_at(walker, *resource));
}

void use_descriptor(struct walker *walker, const struct quantity *descriptor, bool reads) {
  int64_t constant;
  if (as_number(descriptor->number, &constant) && constant >= 0 && constant <= STDERR_FILENO) {
    descriptor = pointer_at(walker, standard_resource(walker, constant));
  } else if (is_invariant_formula(descriptor->number)) {
    const struct symbol *symbol = latest_symbol(
        invariant_symbol(walker, (struct symbol){.type = int_type, .left = descriptor->number}));
    const struct symbol *named = latest_symbol(descriptor->number);
    descriptor = pointer_at(
        walker,
        find_resource(walker, symbol, NULL,
                      (struct resource){RESOURCE_DESCRIPTOR,
                                        named && named->resource ? named->resource->name : "a file",
                                        .descriptor = descriptor->number, .is_nameable = true}));
  } else if (!descriptor->targets.count) {
    descriptor = pointer_at(walker, unknown_file(walker));
  }
  EACH (target, descriptor->targets)
    if ((*target)->kind == RESOURCE_STATE)
      use_any_stream(walker, reads);
    else if ((*target)->kind == RESOURCE_AGED) /* or it still has its number from before the loop */
      use_standard_streams(walker, reads);
  use_stream(walker, descriptor);
}

static bool changes_state(const struct call_site *site) {
  if (site->contract->behaviour != OPENS || site->contract->changes_state)
    return site->contract->changes_state;
  const struct expression *mode = unconverted(operand(site->call, 2));
  int64_t flags;
  if (literal_text(mode))
    return !literal_text(mode)->text || strpbrk(literal_text(mode)->text, "wa+");
  return mode->type->kind != TYPE_INTEGER || !as_number(site->arguments[1]->number, &flags) ||
         flags & (O_ACCMODE | O_CREAT | O_TRUNC);
}

/* Clauses vouch that a stage's files are no other stage's. */
void use_state(struct walker *walker, const struct call_site *site) {
  const char *name = site->contract->state;
  struct resource *stream = standard_resource_named(walker, name);
  if (stream) {
    use_stream(walker, pointer_at(walker, stream));
  } else if (site->contract->behaviour != TOKENISES &&
             !(name == FILE_SYSTEM && walker->sections.count)) {
    const struct quantity *state = pointer_at(walker, state_resource(walker, name));
    touch_memory(walker, CONTACT_READS, state, formula_of(walker, 1));
    if (changes_state(site))
      touch_memory(walker, CONTACT_WRITES, state, formula_of(walker, 1));
  }
}

const struct quantity *read_errno(struct walker *walker, const struct call_site *site) {
  const struct resource *state = state_resource(walker, "errno");
  const struct proof prover = prover_of(walker);
  if (!proves_written(prover, prover.knowledge, state,
                      (struct byte_range){formula_of(walker, 0), formula_of(walker, 1)})) {
    note_incident(walker, (struct incident){.kind = INCIDENT_READS_ERRNO});
    note_risk(walker);
  }
  forget_cells(walker, temporary_resource(walker, site->call));
  return pointer_at(walker, temporary_resource(walker, site->call));
}
