/* Builds the graph of a stage. */
#include "runtime/image/graph.h"

#include "runtime/image/copy.h"
#include "runtime/image/instruction_set.h"
#include "runtime/image/measures.h"

#include <string.h>
#include <weft/vector/constant.h>

/* NULL if there is no memory; every function that takes a stage accepts that. */
struct weft_stage *weft_stage(struct weft_run *run, struct weft_size size) {
  if (size.width < 1 || size.height < 1)
    return weft_fail(run, "a stage has no pixels");
  struct weft_stage *const stage = weft_allocate(run, &run->passing, sizeof *stage);
  if (!stage)
    return NULL;
  stage->run = run;
  stage->leader = stage;
  stage->size = size;
  stage->keeps_end = &stage->keeps;
  *(run->last_stage ? &run->last_stage->next : &run->first_stage) = stage;
  run->last_stage = stage;
  return stage;
}

static bool has_failed(const struct weft_stage *stage) {
  return !stage || stage->run->failed;
}

void *weft_stage_allocate(struct weft_stage *stage, size_t count, size_t size) {
  if (has_failed(stage))
    return NULL;
  size_t bytes;
  const bool overflows = __builtin_mul_overflow(count, size, &bytes);
  return weft_allocate(stage->run, &stage->run->passing, overflows ? SIZE_MAX : bytes);
}

static void *duplicate(struct weft_stage *stage, const void *items, size_t count, size_t size) {
  void *const copy = count > 0 ? weft_stage_allocate(stage, count, size) : NULL;
  return copy ? memcpy(copy, items, count * size) : NULL;
}

/* ---- Lines ---- */

struct line *weft_make_line(struct weft_stage *stage, uint32_t depth) {
  struct line *const line = weft_stage_allocate(stage, 1, sizeof *line);
  if (line)
    line->depth = depth;
  return line;
}

weft_line weft_number_line(struct weft_stage *stage, struct line *line) {
  if (has_failed(stage))
    return 0;
  if (stage->line_count == stage->line_capacity) {
    stage->line_capacity = 2 * stage->line_capacity + 8;
    struct line **const lines = weft_stage_allocate(stage, stage->line_capacity, sizeof *lines);
    if (!lines)
      return 0;
    for (size_t index = 0; index < stage->line_count; index++)
      lines[index] = stage->lines[index];
    stage->lines = lines;
  }
  stage->lines[stage->line_count] = line;
  return (weft_line)stage->line_count++;
}

struct line *weft_numbered_line(const struct weft_stage *stage, weft_line number) {
  if (has_failed(stage))
    return NULL;
  if (number < 0 || (size_t)number >= stage->line_count)
    return weft_fail(stage->run, "a step reads a line that was never made");
  return stage->lines[number];
}

/* The line, or a copy of it, with the padding that the tap reads. A loaded line is never padded
 * itself, so that its other readers can go straight to the image. */
static struct line *pad_for(struct weft_stage *stage, struct line *line,
                            const struct weft_tap *tap) {
  struct line **const padded = &line->padded[tap->border];
  if (!*padded && line->origin)
    *padded = weft_add_copy(stage, line->origin, STEP_LOADS);
  else if (!*padded)
    *padded = weft_is_padded(line) ? weft_add_copy(stage, line, STEP_COMPUTES) : line;
  if (!*padded)
    return NULL;
  (*padded)->border = tap->border;
  if (tap->left > (*padded)->left)
    (*padded)->left = tap->left;
  if (tap->right > (*padded)->right)
    (*padded)->right = tap->right;
  return *padded;
}

/* ---- Steps ---- */

static bool reads_sideways(const struct weft_tap *tap) {
  return tap->left > 0 || tap->right > 0;
}

static void connect_taps(struct weft_stage *stage, struct step *step, const struct weft_tap *taps,
                         struct line *const *inputs) {
  const int32_t height = stage->size.height;
  for (int32_t index = 0; index < step->tap_count; index++) {
    const struct weft_tap *const tap = &taps[index];
    struct line *const input = inputs[tap->input];
    step->ports[index] = (struct port){
        .line = reads_sideways(tap) ? pad_for(stage, input, tap) : input,
        .down = (int32_t)weft_clamp(tap->down, -height, height),
        .border = tap->border,
    };
  }
}

static struct step *make_step(struct weft_stage *stage, const struct weft_kernel *kernel,
                              uint32_t depth, struct line *const *inputs) {
  const size_t port_count = (size_t)kernel->tap_count + (size_t)kernel->output_count;
  struct step *const step =
      weft_stage_allocate(stage, 1, sizeof *step + port_count * sizeof(struct port));
  if (!step)
    return NULL;
  step->function = weft_choose_variant(kernel->variants, depth);
  step->depth = depth;
  step->tap_count = kernel->tap_count;
  step->output_count = kernel->output_count;
  step->measure_count = kernel->measure_count;
  step->measures = kernel->measures;
  step->gather = weft_gather_measures;
  connect_taps(stage, step, kernel->taps, inputs);
  for (size_t index = (size_t)kernel->tap_count; index < port_count; index++) {
    struct line *const output = step->ports[index].line = weft_make_line(stage, depth);
    if (output)
      output->producer = step;
  }
  return has_failed(stage) ? NULL : step;
}

/* Puts the step after `previous`, or first. */
static void insert_step(struct weft_stage *stage, struct step *step, struct step *previous) {
  struct step **const link = previous ? &previous->next : &stage->first_step;
  step->previous = previous;
  step->next = *link;
  *(step->next ? &step->next->previous : &stage->last_step) = step;
  *link = step;
}

void weft_remove_step(struct weft_stage *stage, const struct step *step) {
  *(step->previous ? &step->previous->next : &stage->first_step) = step->next;
  *(step->next ? &step->next->previous : &stage->last_step) = step->previous;
}

struct step *weft_add_step(struct weft_stage *stage, const struct weft_kernel *kernel,
                           uint32_t depth, struct line *const *inputs, const int32_t *scalars) {
  struct step *const step = make_step(stage, kernel, depth, inputs);
  if (!step)
    return NULL;
  step->scalars = duplicate(stage, scalars, (size_t)kernel->scalar_count, sizeof *scalars);
  insert_step(stage, step, stage->last_step);
  return step;
}

/* Loads go first, so that a row of an image in place is read before any step can write it. */
struct line *weft_add_copy(struct weft_stage *stage, struct line *source, enum step_role role) {
  struct step *const step =
      source ? make_step(stage, &weft_copy_kernel, source->depth, &source) : NULL;
  if (!step)
    return NULL;
  step->role = role;
  insert_step(stage, step, role == STEP_LOADS ? NULL : stage->last_step);
  return weft_first_output(step);
}

static struct line **find_inputs(struct weft_stage *stage, const weft_line *numbers, int32_t count,
                                 uint32_t depth) {
  struct line **const inputs = weft_stage_allocate(stage, (size_t)count, sizeof *inputs);
  for (int32_t index = 0; inputs && index < count; index++) {
    inputs[index] = weft_numbered_line(stage, numbers[index]);
    if (inputs[index] && inputs[index]->depth != depth)
      return weft_fail(stage->run, "a step reads a line of another depth");
  }
  return inputs;
}

weft_line weft_step(struct weft_stage *stage, const struct weft_kernel *kernel, uint32_t depth,
                    const weft_line *inputs, const int32_t *scalars, int32_t *const *results) {
  struct line *const *const lines = find_inputs(stage, inputs, kernel->input_count, depth);
  struct step *const step = lines ? weft_add_step(stage, kernel, depth, lines, scalars) : NULL;
  if (!step)
    return 0;
  step->results = duplicate(stage, results, (size_t)kernel->measure_count, sizeof *results);
  const weft_line first = (weft_line)stage->line_count;
  for (int32_t index = 0; index < step->output_count; index++)
    weft_number_line(stage, step->ports[step->tap_count + index].line);
  return first;
}
