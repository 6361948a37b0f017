/* A pass over the pixels, as the calls that describe its stages to the runtime. */
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/images/rows.h"

static void print_pass(struct printer *printer, const struct item *pass) {
  EACH (stage, pass->stages) {
    declare_measures(printer, stage);
    text_line(&printer->text, "stage = weft_stage(run, %s);",
              size_name(printer, stage->members.items[0]));
    print_stage_steps(printer, stage);
  }
  print_frame_stores(printer, pass);
  if (pass->block->may_settle)
    print_attempt(printer, "weft_execute_round(run, %d)",
                  number_of(printer, &printer->loops, pass->block, 0));
  else
    print_attempt(printer, "weft_execute(run)");
}

static const struct dialect DIALECT = {.prefix = "weft_",
                                       .owner = "run",
                                       .parameters = "struct weft_run *run",
                                       .stage_locals = "struct weft_stage *stage;",
                                       .remembers_rounds = true,
                                       .print_pass = print_pass};

const char *print_for_cores(struct text *functions, const struct region_plan *plan,
                            const struct signature *signature, const char *suffix) {
  return print_rows(functions, plan, &DIALECT, signature, suffix);
}

void print_images_for_cores(struct region_code *code, struct text *functions,
                            const struct region_plan *plan, const struct signature *signature) {
  code->kernels = print_for_cores(functions, plan, signature, "body");
}
