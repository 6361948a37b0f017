#include "transforms/emit/agents/agents.h"
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/cuda/images.h"
#include "transforms/emit/images/images.h"
#include "transforms/report/explain.h"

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

struct region_code emit_region(struct arena *arena, const struct region_plan *plan,
                               const struct strings *fingerprints) {
  struct region_code code = {.guard = guard_of_images(arena, plan),
                             .description = describe_region(arena, plan, "\n * ")};
  struct text functions = {.arena = arena}, arguments = {.arena = arena};
  struct strings names = {0};
  EACH (argument, plan->arguments) {
    APPEND(arena, &names, argument_name(arena, *argument));
    text_print(&arguments, ", %s", argument_name(arena, *argument));
  }
  const struct signature signature = {parameter_list(arena, &code.guard, &names),
                                      text_string(&arguments), fingerprints};
  code.kernels = plan->subgraphs.count ? print_for_agents(&functions, plan, &signature)
                                       : print_for_cores(&functions, plan, &signature,
                                                         plan->for_gpus ? "on_cores" : "body");
  if (plan->for_gpus) {
    struct text device = {.arena = arena};
    const char *module = print_for_gpus(&functions, &device, plan, &signature);
    print_choice(&functions, plan->name, &signature, module);
    code.device_code = text_string(&device);
  }
  finish_region_code(&code, &functions, &names, "");
  return code;
}
