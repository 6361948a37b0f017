/* What ranks need: each process's luggage, a network's plan, and the loans of a file. */
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/networks/networks.h"

#define RANKS_INCLUDE "#include <weft/ranks.h>\n"

/* ---- Luggage ---- */

static const char *real_bound_text(struct arena *arena, const struct bound *bound) {
  if (bound->kind != BOUND_OPERATION)
    return bound->kind == BOUND_NUMBER ? format(arena, "%ld.0", bound->number)
                                       : format(arena, "(double)weft_%ld", bound->number + 1);
  const char *left = real_bound_text(arena, bound->left);
  const char *right = real_bound_text(arena, bound->right);
  if (bound->operation >= OPERATOR_EQUAL)
    return format(arena, "weft_%s_real(%s, %s)",
                  bound->operation == OPERATOR_LESS ? "lesser" : "greater", left, right);
  return format(arena, "(%s %c %s)", left, "+-*"[bound->operation - OPERATOR_ADD], right);
}

static const char *window_text(struct arena *arena, const struct luggage *item) {
  if (item->kind != WEFT_TO_BYTES && item->kind != WEFT_TO_TABLE)
    return "0, 0";
  return format(arena, "%s, %s",
                item->bytes.low ? real_bound_text(arena, item->bytes.low) : "-WEFT_NO_BOUND",
                item->bytes.high ? real_bound_text(arena, item->bytes.high) : "WEFT_NO_BOUND");
}

static const char *address_text(struct arena *arena, const struct luggage *item) {
  if (item->lender)
    return format(arena, "%s ? %s() : 0", item->lender, item->lender);
  return item->variable ? format(arena, "&%s", item->variable->name) : "0";
}

static void print_item(struct text *text, const struct process_kind *kind,
                       const struct luggage *item) {
  static const char *const kinds[] = {"ARGUMENTS", "VARIABLE", "TO_CHANNEL",
                                      "TO_CODE",   "TO_BYTES", "TO_TABLE"};
  struct arena *arena = text->arena;
  const char *start =
      item->parameter < 0
          ? ""
          : format(arena, "__builtin_offsetof(struct weft_arguments_of_%s, weft_%d) + ", kind->name,
                   item->parameter + 1);
  text_line(text, "{%d, WEFT_%s, %s, %ld, %s%ld, %ld, %ld, %s},", item->depth, kinds[item->kind],
            address_text(arena, item), item->size, start, item->offset, item->count, item->stride,
            window_text(arena, item));
}

static void declare_lender(struct text *text, const char *name) {
  text_line(text, "__attribute__((__weak__)) const volatile void *%s(void);", name);
}

static void declare_lenders(struct text *text, const struct process_kind *kind) {
  EACH (item, kind->mobility->luggage)
    if (item->lender)
      declare_lender(text, item->lender);
}

static void print_packing(struct text *text, const struct process_kind *kind) {
  if (!kind->mobility->luggage.count)
    return;
  text_line(text, "{");
  text_line(text, "__extension__ const struct weft_luggage weft_items[] = {");
  EACH (item, kind->mobility->luggage)
    print_item(text, kind, item);
  text_line(text, "};");
  text_line(text, "weft_give_luggage(weft_instance, weft_items, %zu, %.3g);",
            kind->mobility->luggage.count, kind->mobility->weight);
  text_line(text, "}");
}

static void print_state_packing(struct text *text, const struct process_kind *kind,
                                const char *type) {
  text_line(text, "weft_pack_dol_state(weft_instance, sizeof(%s), %.3g);", type,
            kind->mobility->weight);
}

/* ---- Plans ---- */

/* Returns the argument for weft_spread_network(). */
static const char *print_rank_plan(struct text *body, const struct network *network) {
  if (network->shape.subject)
    return "NULL";
  print_numbers(body, "ranks", ranks_of_mapping(body->arena, network), network->processes.count);
  text_line(body, "static const struct weft_rank_plan plan = {%zu, %zu, ranks, holders};",
            network->processes.count, network->channels.count);
  return "&plan";
}

/* The stages of a pipeline share memory, so they stay together. */
static const char *print_network_start(struct text *body, const struct network *network) {
  if (!network->has_ranks)
    return print_start_on_pool(body, network);
  const char *begin = print_beginning(body, network, !network->shape.subject);
  const char *plan = print_rank_plan(body, network);
  text_line(body, "return weft_spread_network(%s, %s);", begin, plan);
  return includes_of_beginning(body->arena, RANKS_INCLUDE);
}

/* ---- Loans. Each is a macro, since its variable may be declared after the header. ---- */

static const char *emit_loans(struct arena *arena, const struct loans *loans, struct cut include,
                              struct insertions *insertions) {
  struct text text = {.arena = arena};
  for (size_t index = 0; index < loans->count && !include.arm; index++) {
    const struct loan *loan = &loans->items[index];
    const char *macro = format(arena, "weft_%s_0_address", loan->variable->name);
    text_line(&text, "\n#ifdef weft_same_conditions");
    declare_lender(&text, loan->name);
    text_line(&text, "#define %s const volatile void *%s(void) { return &%s; }", macro, loan->name,
              loan->variable->name);
    text_line(&text, "#else\n#define %s\n#endif", macro);
    insert_line(arena, insertions,
                (struct insertion){loan->offset > include.offset ? loan->offset : include.offset,
                                   format(arena, "%s " GUARD_MARK, macro)},
                false);
  }
  return text_string(&text);
}

static const struct packer PACKER = {RANKS_INCLUDE, declare_lenders, print_packing,
                                     print_state_packing, emit_loans};

const struct emitter mpi_emitter = {
    .print_images = print_images_for_cores,
    .print_task_call = print_call_of_pool,
    .print_network_start = print_network_start,
    .packer = &PACKER,
    .code_ending = "\n#include <weft/open_mpi.h>\n",
};
