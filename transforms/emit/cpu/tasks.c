#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/tasks/printer.h"

const char *print_call_of_pool(struct region_code *code, struct task_printer *printer) {
  (void)code;
  return format(printer->arena, "weft_run_tasks(run, &%s_graph, loads, context)", printer->name);
}
