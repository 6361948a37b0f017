/* The GPU version of an image region: its passes as launches, and the kernels that those need. */
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/cuda/cuda.h"
#include "transforms/emit/cuda/module.h"
#include "transforms/emit/cuda/tiles.h"

#define BY_DEPTH(kernel) {kernel "<8>", kernel "<16>"}

static const struct {
  const char *name, *header;
  const char *instances[2];
} LIBRARY[WEFT_LIBRARY_KERNEL_COUNT] = {
#define ENTRY(kernel, header, ...) [kernel] = {#kernel, header, __VA_ARGS__}
    ENTRY(WEFT_CAST, "conversion",
          {"weft_convert<WEFT_WRAPS, 8, 16>", "weft_convert<WEFT_WRAPS, 16, 8>"}),
    ENTRY(WEFT_NEAR_STENCILS, "morphology", BY_DEPTH("weft_near_stencils")),
    ENTRY(WEFT_FAR_STENCIL, "morphology", BY_DEPTH("weft_far_stencil")),
    ENTRY(WEFT_CONVOLVE, "convolution", BY_DEPTH("weft_convolve")),
    ENTRY(WEFT_FLOOD, "relaxation",
          {"weft_relax<weft_flooding<8>>", "weft_relax<weft_flooding<16>>"}),
    ENTRY(WEFT_SEED, "conversion",
          {"weft_convert<WEFT_SEEDS, 8, 32>", "weft_convert<WEFT_SEEDS, 16, 32>"}),
    ENTRY(WEFT_SLOPE, "relaxation", {"weft_relax<weft_sloping>", "weft_relax<weft_sloping>"}),
    ENTRY(WEFT_NEGATE, "conversion",
          {"weft_convert<WEFT_NEGATES, 32, 8>", "weft_convert<WEFT_NEGATES, 32, 16>"}),
    ENTRY(WEFT_SUM_DIFFERENCES, "correlation", BY_DEPTH("weft_sum_differences")),
    ENTRY(WEFT_AVERAGE, "conversion",
          {"weft_convert<WEFT_AVERAGES, 32, 8>", "weft_convert<WEFT_AVERAGES, 32, 16>"}),
#undef ENTRY
};

static const char *tile_kernel_name(const struct printer *printer,
                                    const struct tile_kernel *kernel) {
  return format(printer->arena, "%s_tiles_%d", printer->plan->name, kernel->number);
}

/* ---- Passes ---- */

static void print_tile_launch(struct printer *printer, const struct launch *launch) {
  struct text frames = {.arena = printer->arena}, results = {.arena = printer->arena};
  EACH (image, launch->inputs)
    text_join(&frames, ", ", "%d", frame_of(printer, *image));
  EACH (image, launch->outputs)
    text_join(&frames, ", ", "%d", frame_of(printer, *image));
  EACH (measure, launch->measures)
    text_join(&results, ", ", "%s%s", has_form(*measure, FORM_LOCATE) ? "" : "&",
              value_name(printer, *measure, 0));
  print_frame_call(printer, "launch", "&%s, %s, %s, %s, %s, %s",
                   tile_kernel_name(printer, launch->kernel), size_name(printer, launch->node),
                   depth_name(printer, launch->node), array_of("weft_frame", &frames),
                   scalar_array(printer, launch->scalars, 0), array_of("int32_t *", &results));
}

static void print_store(struct printer *printer, const struct node *store) {
  print_frame_call(printer, "store_frame", "%d, %s", frame_of(printer, input(store, 0)),
                   scalar(printer, input(store, 1)));
}

static void print_library_launch(struct printer *printer, const struct node *node) {
  const struct library_call call = library_call_of(printer, node);
  const int source = frame_of(printer, input(node, 0));
  print_frame_call(printer, call.name, "%d, %d, %s", frame_of(printer, node), source,
                   call.arguments);
}

static void print_launch(struct printer *printer, const struct launch *launch) {
  if (launch->kernel)
    print_tile_launch(printer, launch);
  else if (has_form(launch->node, FORM_STORE))
    print_store(printer, launch->node);
  else
    print_library_launch(printer, launch->node);
  EACH (image, launch->drops)
    print_drop(printer, frame_of(printer, *image));
}

static void print_pass(struct printer *printer, const struct item *pass) {
  EACH (stage, pass->stages) {
    declare_measures(printer, stage);
    EACH (launch, stage->launches)
      print_launch(printer, launch);
  }
  EACH (store, pass->frame_stores)
    print_store(printer, *store);
  print_attempt(printer, "weft_device_execute(device)");
}

static const struct dialect DIALECT = {.prefix = "weft_device_",
                                       .owner = "device",
                                       .parameters =
                                           "struct weft_run *run, struct weft_device *device",
                                       .commit = "weft_device_commit(device)",
                                       .print_pass = print_pass};

/* ---- The module. `entries` are its kernels so far. ---- */

static void print_includes(struct text *device, const struct version *version) {
  struct strings headers = {0};
  if (version->tile_kernels.count)
    add_string(device->arena, &headers, "tile");
  for (size_t kernel = 0; kernel < COUNT(LIBRARY); kernel++)
    if (version->library_kernels >> kernel & 1)
      add_string(device->arena, &headers, LIBRARY[kernel].header);
  EACH (header, headers)
    text_line(device, "#include <weft/cuda/%s.cuh>", *header);
  text_print(device, "\n");
}

static void print_kernels(struct printer *printer, struct text *device, struct strings *entries) {
  EACH (kernel, printer->version->tile_kernels) {
    const char *name = tile_kernel_name(printer, *kernel);
    print_tile_kernel(device, name, *kernel);
    print_tile_table(&printer->text, name, *kernel, entries->count);
    for (int bits = 8; bits <= 16; bits += 8)
      APPEND(printer->arena, entries, format(printer->arena, "%s<%d>", name, bits));
  }
}

static void print_plan(struct printer *printer, struct strings *entries) {
  struct text places = {.arena = printer->arena};
  for (size_t kernel = 0; kernel < COUNT(LIBRARY); kernel++) {
    if (!(printer->version->library_kernels >> kernel & 1))
      continue;
    text_join(&places, ", ", "[%s] = %zu", LIBRARY[kernel].name, entries->count);
    for (size_t depth = 0; depth < COUNT(LIBRARY->instances); depth++)
      APPEND(printer->arena, entries, LIBRARY[kernel].instances[depth]);
  }
  text_line(&printer->text, "static const struct weft_device_plan %s_plan = {%d, {%s}};\n",
            printer->plan->name, printer->plan->wishes.gpu_count,
            places.length ? text_string(&places) : "0");
}

/* Adds NAME_plan and NAME_on_gpus to `host`, and returns an expression for their module. */
static const char *print_for_gpus(struct text *host, struct text *device,
                                  const struct region_plan *plan,
                                  const struct signature *signature) {
  struct printer printer = {.arena = host->arena,
                            .plan = plan,
                            .version = plan->for_gpus,
                            .dialect = &DIALECT,
                            .text.arena = host->arena};
  struct strings entries = {0};
  text_line(&printer.text, "#include <weft/cuda/images.h>\n");
  print_includes(device, plan->for_gpus);
  print_kernels(&printer, device, &entries);
  print_plan(&printer, &entries);
  const char *module = print_module(device, &printer.text, plan->name, &entries);
  print_body(&printer, "on_gpus", signature);
  text_print(host, "%s", text_string(&printer.text));
  return module;
}

/* The cores take over if the GPUs fail, but not if the region itself gives up. */
static void print_choice(struct text *text, const char *name, const struct signature *signature,
                         const char *module) {
  text_line(text, "static bool %s_body(struct weft_run *run%s) {", name, signature->parameters);
  text_line(text, "struct weft_device *const device = weft_device_enter(run,");
  text_line(text, "    %s,", module);
  text_line(text, "    &%s_plan);", name);
  text_line(text, "const bool ran = device && %s_on_gpus(run, device%s);", name,
            signature->arguments);
  text_line(text, "if (device && weft_device_leave(device, ran)) return ran;");
  text_line(text, "return %s_on_cores(run%s);", name, signature->arguments);
  text_line(text, "}\n");
}

void print_images_for_gpus(struct region_code *code, struct text *functions,
                           const struct region_plan *plan, const struct signature *signature) {
  if (!plan->for_gpus) {
    print_images_for_cores(code, functions, plan, signature);
    return;
  }
  code->kernels = print_for_cores(functions, plan, signature, "on_cores");
  struct text device = {.arena = functions->arena};
  const char *module = print_for_gpus(functions, &device, plan, signature);
  print_choice(functions, plan->name, signature, module);
  code->device_code = text_string(&device);
}
