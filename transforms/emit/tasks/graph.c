/* What a region's pieces share, and the tables that libweft runs them by. */
#include "transforms/emit/tasks/printer.h"

void print_context(const struct task_printer *printer, struct text *text) {
  const struct task_plan *plan = printer->plan;
  struct outline names = start_outline(printer->arena, plan->code);
  text_line(text, "struct %s_context {", printer->name);
  text_line(text, "size_t instruction_set;");
  EACH (given, plan->code->givens)
    if (printer->is_in_context[(*given)->number])
      text_line(text, "%s %s;",
                (*given)->kind == GIVEN_PRIVATE ? "struct weft_private"
                                                : type_name((*given)->term->type),
                given_name(&names, *given));
  EACH (piece, plan->pieces)
    EACH (output, (*piece)->outputs)
      if (output->slot)
        text_line(text, "%s %s;", type_name(output->local->term->type),
                  slot_name(printer->arena, output->slot));
  EACH (cluster, plan->clusters)
    if ((*cluster)->tests.count)
      text_line(text, "bool is_whole%d;", (*cluster)->number);
  text_line(text, "};\n");
}

const char *numbers_text(struct arena *arena, const struct task_numbers *numbers) {
  struct text list = {.arena = arena};
  EACH (number, *numbers)
    text_join(&list, ", ", "%d", *number);
  return numbers->count
             ? format(arena, "{(const int[]){%s}, %zu}", text_string(&list), numbers->count)
             : "{NULL, 0}";
}

static void print_tasks(struct task_printer *printer) {
  struct arena *arena = printer->arena;
  text_line(&printer->functions, "static const struct weft_task %s_tasks[] = {", printer->name);
  EACH (cluster, printer->plan->clusters) {
    struct task_numbers pieces = {0};
    EACH (piece, (*cluster)->pieces)
      APPEND(arena, &pieces, (*piece)->number);
    text_line(&printer->functions, "{%s, %s, %s},", numbers_text(arena, &pieces),
              numbers_text(arena, &(*cluster)->followers), bool_text((*cluster)->is_split));
  }
  text_line(&printer->functions, "};");
}

void print_lanes(struct text *text, const char *name, const struct lanes *lanes) {
  text_line(text, "static const struct weft_numbers %s[] = {", name);
  EACH (lane, *lanes)
    text_line(text, "%s,", numbers_text(text->arena, lane));
  text_line(text, "};");
}

void print_graph(struct task_printer *printer) {
  struct arena *arena = printer->arena;
  const struct task_plan *plan = printer->plan;
  struct text *text = &printer->functions;
  const char *name = printer->name;
  text_line(text, "static const struct weft_piece %s_pieces[] = {", name);
  EACH (piece, plan->pieces)
    text_line(text, "{%s, %s, %s},", c_literal(arena, lasting_name(arena, *piece)),
              piece_name(printer, *piece),
              needs_merge(*piece) ? format(arena, "%s_merge", piece_name(printer, *piece))
                                  : "NULL");
  text_line(text, "};");
  print_tasks(printer);
  print_lanes(text, format(arena, "%s_lanes", name), &plan->lanes);
  text_line(text,
            "static const struct weft_graph %s_graph = {\n    %s_pieces, %s_tasks, %s_lanes, %zu, "
            "%zu, %d, %s};\n",
            name, name, name, name, plan->pieces.count, plan->clusters.count, plan->lanes.count,
            plan->wishes->instruments ? c_literal(arena, plan->key) : "NULL");
}
