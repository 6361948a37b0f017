#include "transforms/emit/cuda/loops.h"

struct kernel_printer {
  struct outline outline; /* first, so that it leads here */
  const struct piece *piece;
  const char *name;
  bool is_in_unison; /* all threads of a team run these steps alike */
};

bool has_worker_state(const struct piece *piece) {
  return needs_merge(piece) && has_part_state(piece);
}

/* ---- Terms ---- */

/* Where a GPU's own operator would round otherwise than the host's, or make another NaN. */
static const char *gpu_function(const struct term *term) {
  static const char *const arithmetic[] = {[OPERATOR_ADD] = "add",
                                           [OPERATOR_SUBTRACT] = "subtract",
                                           [OPERATOR_MULTIPLY] = "multiply",
                                           [OPERATOR_DIVIDE] = "divide"};
  if (!term->operands[0] || term->operands[0]->type->kind != TYPE_REAL || term->type->is_bool)
    return NULL;
  if (term->kind == TERM_BINARY)
    return compares(term) ? NULL : arithmetic[term->operator_kind];
  return term->kind == TERM_NEGATE ? "negate" : term->kind == TERM_CONVERT ? "convert" : NULL;
}

static const char *gpu_text(struct outline *outline, const struct term *term) {
  if (!gpu_function(term))
    return NULL;
  struct text operands = {.arena = outline->text.arena};
  for (size_t index = 0; index < 2 && term->operands[index]; index++)
    text_join(&operands, ", ", "%s", term_text(outline, term->operands[index]));
  return format(operands.arena, "weft_c::%s<%s>(%s)", gpu_function(term), type_name(term->type),
                text_string(&operands));
}

/* ---- Steps ---- */

static const char *access_type(struct arena *arena, const struct type *type,
                               const struct gpu_access *access) {
  return format(arena, "<%s, %s>", type_name(type), bool_text(access->is_aligned));
}

static const char *place_text(struct kernel_printer *printer, const struct step *step,
                              const struct gpu_access *access) {
  struct outline *outline = &printer->outline;
  struct arena *arena = outline->text.arena;
  const char *address = term_text(outline, step->address);
  if (access->window < 0)
    return address;
  const char *function =
      step->kind == STEP_LOAD
          ? "through"
          : format(arena, "marked%s", access_type(arena, step->value->type, access));
  return format(arena, "weft_c::%s(context->windows[%d], %s, %s)", function, access->window,
                address,
                term_text(outline, printer->piece->gpu->windows.items[access->window].base));
}

static void print_load(struct kernel_printer *printer, const struct step *step,
                       const struct gpu_access *access) {
  struct text *text = &printer->outline.text;
  const char *local = local_name(&printer->outline, step->local);
  if (access->is_count)
    text_line(text, "%s = 0;", local);
  else
    text_line(text, "%s = weft_c::load%s(%s);", local,
              access_type(text->arena, step->local->term->type, access),
              place_text(printer, step, access));
}

/* A team stores once, after all have read the old value and before any reads the new. */
static void print_store(struct kernel_printer *printer, const struct step *step,
                        const struct gpu_access *access) {
  struct text *text = &printer->outline.text;
  const struct type *type = step->value->type;
  const char *function =
      access->is_count ? format(text->arena, "count<%s>", type_name(type))
                       : format(text->arena, "store%s", access_type(text->arena, type, access));
  const char *place = place_text(printer, step, access);
  if (printer->is_in_unison)
    text_line(text, "__syncthreads();");
  text_line(text, "%sweft_c::%s(%s, %s);", printer->is_in_unison ? "if (threadIdx.x == 0) " : "",
            function, place, term_text(&printer->outline, step->value));
  if (printer->is_in_unison)
    text_line(text, "__syncthreads();");
}

static void print_call(struct outline *outline, const struct step *call) {
  const struct math_function *math = call->call.math;
  struct text arguments = {.arena = outline->text.arena};
  EACH (argument, call->call.arguments)
    text_join(&arguments, ", ", "(%s)(%s)", type_name((*argument)->type),
              term_text(outline, *argument));
  if (equal(math->name, "sqrt"))
    text_join(&arguments, ", ", "slice.error");
  text_line(&outline->text, "%s%s%s::%s(%s);",
            call->local ? local_name(outline, call->local) : "(void)", call->local ? " = " : "",
            math->is_inexact ? "" : "weft_c", math->is_inexact ? call->call.name : math->name,
            text_string(&arguments));
}

/* ---- Loops ---- */

static void print_trips(struct kernel_printer *printer, const struct dealt_loop *dealt,
                        const char *share) {
  struct outline *outline = &printer->outline;
  const char *first = local_name(outline, dealt->parts.first);
  print_steps(outline, &dealt->save);
  print_steps(outline, &dealt->parts.start);
  text_line(&outline->text,
            "for (auto trips = weft_c::%s(%s); trips.next < trips.end; trips.next += trips.step) {",
            dealt->is_interleaved ? "in_turns" : "in_runs", share);
  text_line(&outline->text, "%s = trips.next;", first);
  print_steps(outline, &dealt->rewind);
  print_wrapping(outline, &dealt->parts.resume);
  print_steps(outline, &dealt->loop.step->other);
  print_steps(outline, &dealt->loop.step->body);
  text_line(&outline->text, "}");
}

static void print_state_members(struct text *text, const struct parts *parts) {
  EACH (kept, parts->kept)
    text_line(text, "%s kept%d;", type_name(kept->local->term->type), kept->partial->number);
}

static void print_keeping(struct outline *outline, const struct parts *parts, const char *state) {
  EACH (kept, parts->kept)
    text_line(&outline->text, "%s.kept%d = %s;", state, kept->partial->number,
              local_name(outline, kept->local));
}

/* Afterwards every thread merges what all have left, so they are alike again. */
static void print_team_loop(struct kernel_printer *printer, const struct dealt_loop *dealt) {
  struct outline *outline = &printer->outline;
  struct text *text = &outline->text;
  text_line(text, "__syncthreads();");
  printer->is_in_unison = false;
  print_trips(
      printer, dealt,
      format(text->arena, "0, %s, threadIdx.x, blockDim.x", term_text(outline, dealt->loop.trips)));
  printer->is_in_unison = true;
  const char *states = format(text->arena, "left.of%d", dealt->parts.first->number);
  print_keeping(outline, &dealt->parts, format(text->arena, "%s[threadIdx.x]", states));
  text_line(text, "__syncthreads();");
  print_steps(outline, &dealt->restore);
  if (dealt->parts.kept.count) {
    text_line(text, "for (unsigned thread = 0; thread < blockDim.x; thread++) {");
    text_line(text, "const auto *const state = &%s[thread];", states);
    print_merge_of_state(outline, &dealt->parts);
    text_line(text, "}");
  }
  print_wrapping(outline, &dealt->parts.finish);
}

static bool print_on_gpu(struct outline *outline, const struct step *step) {
  struct kernel_printer *printer = (struct kernel_printer *)outline;
  const struct gpu_access *access = map_find_address(&printer->piece->gpu->accesses, step);
  if (access)
    (step->kind == STEP_LOAD ? print_load : print_store)(printer, step, access);
  if (step->kind == STEP_CALL)
    print_call(outline, step);
  EACH (dealt, printer->piece->gpu->team_loops)
    if (dealt->loop.step == step) {
      print_team_loop(printer, dealt);
      return true;
    }
  /* What the trace never reached does not run. */
  return step->kind == STEP_LOAD || step->kind == STEP_STORE || step->kind == STEP_CALL;
}

static const struct kernel_dialect DIALECT = {print_on_gpu, gpu_text};

/* ---- The kernel's own memory ---- */

/* A barrier lies between any two inner loops, so all can leave their states in one place. */
static void declare_team_states(struct kernel_printer *printer) {
  struct text *text = &printer->outline.text;
  bool has_any = false;
  EACH (dealt, printer->piece->gpu->team_loops) {
    if (!dealt->parts.kept.count)
      continue;
    if (!has_any)
      text_line(text, "__shared__ union {");
    has_any = true;
    text_line(text, "struct {");
    print_state_members(text, &dealt->parts);
    text_line(text, "} of%d[%d];", dealt->parts.first->number, printer->piece->gpu->threads);
  }
  if (has_any)
    text_line(text, "} left;");
}

static void open_memory(struct kernel_printer *printer, const struct own_memory *memory) {
  struct text *text = &printer->outline.text;
  const char *name = given_name(&printer->outline, memory->given);
  if (!memory->private) {
    text_line(text, "%sunsigned long long %s_words[%ld];",
              memory->shared_bytes ? "__shared__ " : "", name,
              memory->given->bytes->sure.high / 8 + 1);
    text_line(text, "const weft_address %s = %s_words;", name, name);
  } else if (memory->shared_bytes) {
    text_line(text, "__shared__ weft_c::room<%ld> %s_room;", memory->shared_bytes, name);
    text_line(text, "const weft_address %s = weft_c::open_%s(slice, context->%s, %s_room);", name,
              memory->private->counted ? "bins" : "scratch", name, name);
  } else {
    text_line(text,
              "const weft_address %s = weft_c::in_part(slice, %s, context->%s) - context->%s.low;",
              name, memory->private->counted ? "slice.workers - 1" : "worker", name, name);
  }
}

static void close_memory(struct kernel_printer *printer, const struct own_memory *memory) {
  struct text *text = &printer->outline.text;
  const char *name = given_name(&printer->outline, memory->given);
  if (!memory->private || !memory->shared_bytes)
    return;
  if (memory->private->counted)
    text_line(text, "weft_c::close_bins<uint%ld_t>(slice, context->%s, %s_room);",
              8 * memory->private->counted->size, name, name);
  else
    text_line(text, "weft_c::close_scratch(slice, context->%s, %s_room);", name, name);
}

/* ---- The whole ---- */

static void print_body(struct kernel_printer *printer) {
  const struct piece *piece = printer->piece;
  struct outline *outline = &printer->outline;
  const bool has_teams = printer->is_in_unison = piece->gpu->team_loops.count;
  text_line(&outline->text, "const long worker = %s;",
            has_teams ? "blockIdx.x" : "weft_c::thread_in_grid()");
  declare_team_states(printer);
  EACH (memory, piece->gpu->memories)
    open_memory(printer, memory);
  print_inputs(outline, piece);
  print_trips(printer, &piece->gpu->outer, "slice.first, slice.end, worker, slice.workers");
  EACH (memory, piece->gpu->memories)
    close_memory(printer, memory);
  if (!has_worker_state(piece))
    return;
  text_line(&outline->text, "if (%s) {", has_teams ? "threadIdx.x == 0" : "worker < slice.workers");
  print_keeping(outline, &piece->parts,
                format(outline->text.arena, "((%s_state *)slice.states)[worker]", printer->name));
  text_line(&outline->text, "}");
}

/* The members of the argument, and what the host assigns to them. */
struct argument {
  struct text members, packing, unpacking;
};

static bool has_own_memory(const struct piece *piece, const struct given *given) {
  EACH (memory, piece->gpu->memories)
    if (memory->given == given)
      return true;
  return false;
}

/* An array that the kernel names but never touches can be anywhere. */
static void pass_given(struct task_printer *host, struct kernel_printer *printer,
                       struct argument *argument, const struct given *given) {
  const char *name = given_name(&printer->outline, given), *type = type_name(given->term->type);
  const bool is_private = given->kind == GIVEN_PRIVATE;
  if (given->kind == GIVEN_STACK) {
    if (!has_own_memory(printer->piece, given))
      text_line(&argument->unpacking, "const weft_address %s = slice.parts;", name);
    return;
  }
  host->is_in_context[given->number] = true;
  text_line(&argument->members, "%s %s;", is_private ? "struct weft_share" : type, name);
  text_line(&argument->packing,
            is_private ? "argument->%s = WEFT_SHARE(context->%s);" : "argument->%s = context->%s;",
            name, name);
  if (!is_private)
    text_line(&argument->unpacking, "const %s %s = context->%s;", type, name, name);
}

static struct argument describe_argument(struct task_printer *host,
                                         struct kernel_printer *printer) {
  const struct text start = {.arena = host->arena, .depth = 1};
  struct argument argument = {start, start, start};
  text_line(&argument.members, "struct weft_slice slice;");
  if (printer->piece->gpu->windows.count)
    text_line(&argument.members, "struct weft_window windows[%zu];",
              printer->piece->gpu->windows.count);
  EACH (given, host->plan->code->givens)
    if (printer->outline.has_given[(*given)->number])
      pass_given(host, printer, &argument, *given);
  EACH (input, printer->piece->inputs) {
    const char *name = input->slot ? slot_name(host->arena, input->slot) : NULL;
    if (!name)
      continue;
    text_line(&argument.members, "%s %s;", type_name(input->local->term->type), name);
    text_line(&argument.packing, "argument->%s = context->%s;", name, name);
  }
  return argument;
}

static void print_structs(struct text *text, const struct kernel_printer *printer,
                          const struct argument *argument) {
  text_print(text, "struct %s_argument {\n%s};\n\n", printer->name,
             text_string(&argument->members));
  if (!has_worker_state(printer->piece))
    return;
  text_line(text, "struct %s_state {", printer->name);
  print_state_members(text, &printer->piece->parts);
  text_line(text, "};\n");
}

void print_loop_kernel(struct task_printer *host, struct text *device, const struct piece *piece) {
  struct kernel_printer printer = {start_outline(host->arena, host->plan->code), piece,
                                   piece_name(host, piece), false};
  const char *name = printer.name;
  printer.outline.kernel = &DIALECT;
  print_body(&printer);
  const struct argument argument = describe_argument(host, &printer);

  text_line(device, "/* %s */", c_literal(host->arena, lasting_name(host->arena, piece)));
  print_structs(device, &printer, &argument);
  /* Without the 1, ptxas may spill a team's registers to fit more blocks at once. */
  text_line(device,
            "static __global__ void __launch_bounds__(%d%s) %s(const %s_argument argument) {",
            piece->gpu->threads, piece->gpu->team_loops.count ? ", 1" : "", name, name);
  text_line(device, "const auto *const context = &argument;");
  text_line(device, "const weft_slice &slice = argument.slice;");
  text_print(device, "%s", text_string(&argument.unpacking));
  declare_locals(&printer.outline, device);
  text_print(device, "%s", text_string(&printer.outline.text));
  text_line(device, "}\n");

  struct text *text = &host->functions;
  print_structs(text, &printer, &argument);
  text_line(text, "static void %s_pack(void *shared, void *memory) {", name);
  text_line(text, "const struct %s_context *const context = shared;", host->name);
  text_line(text, "struct %s_argument *const argument = memory;", name);
  text_line(text, "_Static_assert(sizeof *argument <= WEFT_ARGUMENT_LIMIT, \"it is too large\");");
  text_print(text, "%s", text_string(&argument.packing));
  text_line(text, "}\n");
}
