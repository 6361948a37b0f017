#include "transforms/emit/images/images.h"
#include "transforms/emit/images/printer.h"
#include "transforms/report/explain/images.h"

struct region_code emit_image_region(struct arena *arena, const struct emitter *emitter,
                                     const struct region_plan *plan,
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
  emitter->print_images(&code, &functions, plan, &signature);
  finish_region_code(&code, &functions, &names, "");
  return code;
}
