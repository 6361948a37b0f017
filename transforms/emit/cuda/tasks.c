/* What libweft asks the host about a region's pieces, and the tables that it places them by. */
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/cuda/cuda.h"
#include "transforms/emit/cuda/loops.h"
#include "transforms/emit/cuda/module.h"

/* ---- Touches ---- */

static const char *traits_text(struct arena *arena, const struct touch *touch) {
  const bool has[] = {touch->is_read, touch->is_written, touch->exists, touch->is_own};
  static const char *const names[] = {"WEFT_READS", "WEFT_WRITES", "WEFT_EXISTS", "WEFT_OWN"};
  struct text traits = {.arena = arena};
  for (size_t index = 0; index < COUNT(names); index++)
    if (has[index])
      text_join(&traits, " | ", "%s", names[index]);
  return traits.length ? text_string(&traits) : "0";
}

static void print_touch(struct checks *checks, const struct touch *touch, size_t index) {
  struct outline *outline = &checks->outline;
  struct arena *arena = outline->text.arena;
  const char *bytes = range_text(checks, touch->bytes);
  text_line(&outline->text, "touches[%zu] = (struct weft_touch){%s, %s, %s, %s, %ld, %s};", index,
            term_text(outline, touch->base), bytes,
            touch->window < 0 ? "WEFT_NO_WINDOW" : format(arena, "%d", touch->window),
            traits_text(arena, touch), touch->alignment,
            touch->stored ? term_text(outline, touch->stored) : "0");
}

static void print_touches(struct task_printer *printer, const struct piece *piece) {
  const struct offload *offload = printer->plan->offload;
  struct checks checks = {.outline = start_outline(printer->arena, printer->plan->code)};
  struct outline *outline = &checks.outline;
  for (size_t index = 0; index < piece->gpu->touches.count; index++)
    print_touch(&checks, &piece->gpu->touches.items[index], index);
  if (piece->cluster->tests.count)
    text_line(&outline->text, "return !context->is_whole%d;", piece->cluster->number);
  else
    text_line(&outline->text, "return true;");
  text_line(&printer->functions,
            "static bool %s_touch(void *shared, long %s, long %s, struct weft_touch *touches) {",
            piece_name(printer, piece), given_name(outline, offload->first),
            given_name(outline, offload->end));
  outline->has_given[offload->first->number] = outline->has_given[offload->end->number] = false;
  text_line(&printer->functions, "const struct %s_context *const context = shared;", printer->name);
  finish_function(printer, outline, false);
}

/* ---- Gathering ---- */

static void print_gather(struct task_printer *printer, const struct piece *piece) {
  struct outline outline = start_outline(printer->arena, printer->plan->code);
  struct text *text = &outline.text;
  const char *name = piece_name(printer, piece);
  print_inputs(&outline, piece);
  if (has_worker_state(piece)) {
    text_line(text, "for (size_t index = 0; index < harvest->state_count; index++) {");
    text_line(text, "const struct %s_state *const state = (struct %s_state *)states + index;", name,
              name);
    print_merge_of_state(&outline, &piece->parts);
    text_line(text, "}");
  }
  EACH (memory, piece->splitting.privates) {
    text_line(text, "for (size_t index = 0; index < count; index++) {");
    print_private_merge(printer, &outline, piece, memory);
    text_line(text, "}");
  }
  finish_merge(&outline, piece);
  text = &printer->functions;
  text_line(text, "static void %s_gather(void *shared, const struct weft_harvest *harvest) {",
            name);
  text_line(text, "struct %s_context *const context = shared;", printer->name);
  text_line(text, "void *const states = harvest->states;");
  text_line(text, "char *const parts = harvest->parts;");
  text_line(text, "const size_t count = harvest->part_count, stride = harvest->stride;");
  finish_function(printer, &outline, false);
}

/* ---- Tables ---- */

static const char *kernel_members(const struct task_printer *printer, const struct piece *piece,
                                  size_t kernel) {
  struct arena *arena = printer->arena;
  const struct gpu_piece *gpu = piece->gpu;
  const char *name = piece_name(printer, piece);
  return format(arena,
                ",\n    .pack = %s_pack, .gather = %s, .needs = %s,\n"
                "    .kernel = %zu, .window_count = %zu, .threads = %d, .state_size = %s,\n"
                "    .has_teams = %s, .has_parts = %s, .has_scratch = %s, .sets_errno = %s",
                name, needs_merge(piece) ? format(arena, "%s_gather", name) : "NULL",
                numbers_text(arena, &gpu->needs), kernel, gpu->windows.count, gpu->threads,
                has_worker_state(piece) ? format(arena, "sizeof(struct %s_state)", name) : "0",
                bool_text(gpu->team_loops.count), bool_text(piece->splitting.privates.count),
                bool_text(gpu->has_scratch), bool_text(gpu->sets_errno));
}

static void print_tables(struct task_printer *printer) {
  const struct task_plan *plan = printer->plan;
  struct text *text = &printer->functions;
  const char *name = printer->name;
  size_t kernel = 0;
  text_line(text, "static const struct weft_placed_piece %s_placed_pieces[] = {", name);
  EACH (piece, plan->pieces)
    text_line(text, "{.touch = %s_touch, .touch_count = %zu, .has_effects = %s%s},",
              piece_name(printer, *piece), (*piece)->gpu->touches.count,
              bool_text((*piece)->gpu->has_effects),
              is_kernel(*piece) ? kernel_members(printer, *piece, ++kernel) : "");
  text_line(text, "};");
  text_line(text, "static const struct weft_placed_task %s_placed_tasks[] = {", name);
  EACH (cluster, plan->clusters)
    text_line(text, "{%d, %d},", (*cluster)->gpus.first, (*cluster)->gpus.count);
  text_line(text, "};");
  print_lanes(text, format(printer->arena, "%s_mixed_lanes", name), &plan->offload->lanes);
  text_line(text,
            "static const struct weft_placement %s_placement = {\n    &%s_graph, %s_mixed_lanes, "
            "%d, %s_placed_pieces, %s_placed_tasks, %ld};\n",
            name, name, name, plan->offload->lanes.count, name, name, plan->offload->least_work);
}

/* Returns the call that runs the tasks. */
static const char *print_offload(struct task_printer *printer, struct text *device) {
  struct strings kernels = {0};
  APPEND(printer->arena, &kernels, "weft_pack_marks");
  text_line(&printer->functions, "#include <weft/cuda/tasks.h>\n");
  text_line(device, "#include <weft/cuda/loops.cuh>\n");
  EACH (piece, printer->plan->pieces) {
    print_touches(printer, *piece);
    if (!is_kernel(*piece))
      continue;
    APPEND(printer->arena, &kernels, piece_name(printer, *piece));
    print_loop_kernel(printer, device, *piece);
    if (needs_merge(*piece))
      print_gather(printer, *piece);
  }
  print_tables(printer);
  return format(printer->arena, "weft_offload_tasks(run, &%s_placement,\n      %s, loads, context)",
                printer->name, print_module(device, &printer->functions, printer->name, &kernels));
}

const char *print_call_of_gpus(struct region_code *code, struct task_printer *printer) {
  if (!printer->plan->offload)
    return print_call_of_pool(code, printer);
  struct text device = {.arena = printer->arena};
  const char *call = print_offload(printer, &device);
  code->device_code = text_string(&device);
  return call;
}
