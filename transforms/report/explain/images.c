#include "transforms/report/explain/images.h"

#include "transforms/report/map/agents.h"

typedef bool image_test(const struct region_plan *plan, const struct image *image);

static bool has_node(const struct region_plan *plan, const struct image *image, enum form form) {
  EACH (node, plan->for_cores.nodes)
    if (has_form(*node, form) && (*node)->subject == image)
      return true;
  return false;
}

static bool is_read(const struct region_plan *plan, const struct image *image) {
  return image->pointer && has_node(plan, image, FORM_LOAD);
}

static bool is_stored(const struct region_plan *plan, const struct image *image) {
  return image->object->address && has_node(plan, image, FORM_STORE);
}

static bool is_spared(const struct region_plan *plan, const struct image *image) {
  return image->object->address && image->first_write && !is_stored(plan, image);
}

static bool is_temporary(const struct region_plan *plan, const struct image *image) {
  (void)plan;
  return !image->object->address;
}

static void add_sentence(struct text *text, const char *separator, const char *start,
                         const struct strings *items) {
  struct text list = {.arena = text->arena};
  EACH (item, *items)
    text_flow(&list, ", ", format(text->arena, "%s  ", separator), *item);
  if (items->count)
    text_join(text, separator, "%s %s.", start, text_string(&list));
}

/* The source's operators, in the order of their first use. */
static struct strings operators_of(struct arena *arena, const struct sketch *sketch) {
  struct strings kinds = {0};
  EACH (vertex, *sketch)
    if (vertex->is_operation)
      add_string(arena, &kinds, vertex->kind);
  EACH (kind, kinds) {
    int count = 0;
    EACH (vertex, *sketch)
      count += equal(vertex->kind, *kind);
    if (count > 1)
      *kind = format(arena, "%s %d times", *kind, count);
  }
  return kinds;
}

static const char *summary_of(struct arena *arena, const struct region_plan *plan) {
  return format(arena, "%s, of %d in the source, in %s",
                counted(arena, plan->after.operation_count, "operation"),
                plan->before.operation_count,
                counted(arena, plan->for_cores.plan.stage_count, "stage"));
}

/* The faster method that a node shows to be in use, or NULL. */
static const char *method_of(const struct node *node) {
  if (has_form(node, FORM_RECONSTRUCT))
    return "sweeps for a convergence loop";
  if (has_form(node, FORM_DISTANCE))
    return "a distance transform for a sum of erosions";
  if (node->kind == NODE_LOOP && node->blocks[0]->is_round)
    return "several steps of a loop in each pass";
  if (has_form(node, FORM_MORPHOLOGY))
    return "steps planned at run time";
  return has_form(node, FORM_UNPACK) ? "masks of one bit a pixel" : NULL;
}

static const char *gpu_sentence(struct arena *arena, const struct region_plan *plan) {
  const struct version *version = plan->for_gpus;
  if (!version)
    return "Stays on the cores, having nothing for a GPU to compute.";
  const int from_library = __builtin_popcount(version->library_kernels);
  return format(arena, "Runs on %s as %s%s, or else on the cores.",
                plan->wishes.gpu_count > 1 ? format(arena, "up to %d GPUs", plan->wishes.gpu_count)
                                           : "the GPU",
                counted(arena, (int)version->tile_kernels.count, "fused kernel"),
                from_library ? format(arena, " and %d of Weft's own", from_library) : "");
}

static const char *fallback_list(struct arena *arena, const struct region_plan *plan,
                                 const char *separator) {
  struct strings reasons = {0};
  add_string(arena, &reasons, "an image is invalid, or differs in shape from one that it meets");
  add_string(arena, &reasons, "what it writes overlaps what it reads later");
  EACH (node, plan->for_cores.nodes)
    if ((*node)->kind == NODE_ASSUME)
      add_string(arena, &reasons, (*node)->reason);
  struct text list = {.arena = arena};
  EACH (reason, reasons)
    text_join(&list, ";", "%s  %s", separator, *reason);
  return text_string(&list);
}

static const char *details_of(struct arena *arena, const struct region_plan *plan,
                              const char *separator) {
  static const struct {
    const char *start;
    image_test *applies;
  } sentences[] = {{"Reads", is_read},
                   {"Stores", is_stored},
                   {"Does not store", is_spared},
                   {"Does not allocate", is_temporary}};
  struct text text = {.arena = arena};
  const struct strings operators = operators_of(arena, &plan->before);
  add_sentence(&text, separator, "Computes", &operators);
  for (size_t index = 0; index < COUNT(sentences); index++) {
    struct strings names = {0};
    EACH (image, plan->region->images)
      if (sentences[index].applies(plan, *image))
        add_string(arena, &names, (*image)->name);
    add_sentence(&text, separator, sentences[index].start, &names);
  }
  struct strings methods = {0};
  EACH (node, plan->for_cores.nodes)
    if (method_of(*node))
      add_string(arena, &methods, method_of(*node));
  add_sentence(&text, separator, "Uses", &methods);
  if (plan->wishes.gpu_count)
    text_join(&text, separator, "%s", gpu_sentence(arena, plan));
  if (plan->subgraphs.count)
    text_join(&text, separator, "%s", agents_sentence(arena, plan));
  text_join(&text, separator, "Falls back if:%s.", fallback_list(arena, plan, separator));
  return text_string(&text);
}

const char *describe_region(struct arena *arena, const struct region_plan *plan,
                            const char *separator) {
  return format(arena, "%s: %s.%s%s", plan->name, summary_of(arena, plan), separator,
                details_of(arena, plan, separator));
}

void explain_region(struct diagnostics *diagnostics, const struct region_plan *plan) {
  const struct region *region = plan->region;
  tell_fate(diagnostics, FATE_REWRITTEN, SEVERITY_REMARK, region->run.statements[0]->place,
            "rewritten as %s", describe_region(diagnostics->arena, plan, "\n    "));
  if (region->end.reason)
    diagnose(diagnostics, SEVERITY_NOTE, region->end.place, "the region ends before this: %s",
             region->end.reason);
}

struct place first_real_product(const struct region_plan *plan) {
  EACH (node, plan->for_cores.nodes)
    if ((*node)->kind == NODE_BINARY && (*node)->type->kind == TYPE_REAL &&
        (*node)->operator_kind == OPERATOR_MULTIPLY)
      return (*node)->place;
  return (struct place){0};
}
