/* The function that runs a region's plan: its checks, its control flow and its exits. */
#include "transforms/emit/images/printer.h"

static void print_block(struct printer *printer, const struct block_plan *plan);

/* ---- Checks ---- */

static const char *shape_text(struct printer *printer, const struct node *node) {
  return format(printer->arena, "&%s, &%s", size_name(printer, node), depth_name(printer, node));
}

static const char *creation_text(struct printer *printer, const struct node *node) {
  return format(printer->arena, "%s, %s, %s", scalar(printer, input(node, 0)),
                scalar(printer, input(node, 1)), scalar(printer, input(node, 2)));
}

static const char *use_name(struct printer *printer, const void *use) {
  return format(printer->arena, "use_%d", number_of(printer, &printer->uses, use, 0));
}

static void print_memory_claim(struct printer *printer, const struct node *claim) {
  const struct memory_use *use = claim->memory;
  print_attempt(printer, "weft_claim_memory(run, &%s, %s, %ld, %s)", use_name(printer, use),
                scalar(printer, input(claim, 0)), use->from,
                claim->operands.count > 1 ? scalar(printer, input(claim, 1))
                                          : format(printer->arena, "%ld", use->to));
}

static void print_intrinsic(struct printer *printer, const struct item *item) {
  const struct node *node = item->node;
  switch (operator_of(node)->form) {
  case FORM_LOAD:
    print_frame_call(printer, "bind", "%d, %s", frame_of(printer, node),
                     scalar(printer, input(node, 0)));
    break;
  case FORM_CLAIM:
    print_attempt(printer, "weft_claim_image(run, &%s, %s, %s)", use_name(printer, node->subject),
                  scalar(printer, input(node, 0)), shape_text(printer, node));
    break;
  case FORM_TEMPORARY:
    print_attempt(printer, "weft_claim_temporary(run, %s, %s)", creation_text(printer, node),
                  shape_text(printer, node));
    break;
  case FORM_CREATE:
    text_line(&printer->text, "const weft_address %s = weft_create(run, %s);",
              scalar(printer, node), creation_text(printer, node));
    print_attempt(printer, "%s", scalar(printer, node));
    break;
  default:
    print_whole_operation(printer, item);
  }
}

/* What the checks refer to comes first, since they may stand in any block. */
static void print_declarations(struct printer *printer) {
  struct text *text = &printer->text;
  EACH (each, printer->version->nodes) {
    const struct node *node = *each;
    const int known = printer->uses.count;
    if (has_form(node, FORM_CLAIM) || has_form(node, FORM_TEMPORARY))
      shape_text(printer, node);
    if (has_form(node, FORM_CLAIM) &&
        number_of(printer, &printer->uses, node->subject, 0) > known) {
      const struct image *image = node->subject;
      text_line(text, "static const struct weft_image_use %s = {%s, %u, %u};",
                use_name(printer, image), c_literal(printer->arena, image->name),
                image->first_write, image->last_read);
    }
    if (node->kind == NODE_CLAIM && number_of(printer, &printer->uses, node->memory, 0) > known)
      text_line(text, "static const struct weft_memory_use %s = {%s, %s};",
                use_name(printer, node->memory), c_literal(printer->arena, node->memory->name),
                bool_text(node->memory->is_written));
  }
  for (int number = 1; number <= printer->sizes.count; number++)
    text_line(text, "struct weft_size size_%d = {0, 0};", number);
  for (int number = 1; number <= printer->depths.count; number++)
    text_line(text, "uint32_t depth_%d = 0;", number);
  if (printer->version->plan.stage_count && printer->dialect->stage_locals)
    text_line(text, "%s", printer->dialect->stage_locals);
}

/* ---- Control flow. `owner` is a node for its results, and a loop's block for what it carries. */

static void print_move(struct printer *printer, const void *owner, size_t index,
                       const struct node *value, bool declares) {
  if (value->type != pixels_type)
    text_line(&printer->text, "%s%s%s = %s;", declares ? type_name(value->type) : "",
              declares ? " " : "", value_name(printer, owner, index), scalar(printer, value));
  else if (!value->is_undefined)
    print_frame_call(printer, "share", "%d, %d", number_of(printer, &printer->frames, owner, index),
                     frame_of(printer, value));
}

static void declare_results(struct printer *printer, const struct node *node, size_t count) {
  for (size_t index = 0; index < count; index++) {
    const struct type *type = node->blocks[0]->yields.items[index]->type;
    if (type != pixels_type)
      text_line(&printer->text, "%s %s;", type_name(type), value_name(printer, node, index));
  }
}

static void print_arm(struct printer *printer, const struct item *item, size_t block,
                      size_t count) {
  print_block(printer, item->blocks[block]);
  for (size_t index = 0; index < count; index++)
    print_move(printer, item->node, index, item->node->blocks[block]->yields.items[index], false);
}

static void print_branch(struct printer *printer, const struct item *item) {
  const size_t count = item->node->blocks[0]->yields.count;
  declare_results(printer, item->node, count);
  text_line(&printer->text, "if (%s) {", scalar(printer, input(item->node, 0)));
  print_arm(printer, item, 0, count);
  if (count || item->blocks[1]->count)
    text_line(&printer->text, "} else {");
  print_arm(printer, item, 1, count);
  text_line(&printer->text, "}");
}

static void print_loop(struct printer *printer, const struct item *item) {
  const struct node *loop = item->node;
  const struct block *body = loop->blocks[0];
  const size_t count = loop->operands.count;
  declare_results(printer, loop, count);
  EACH (node, body->nodes)
    if ((*node)->kind == NODE_CARRIED)
      print_move(printer, body, (*node)->index, input(loop, (*node)->index), true);
  text_line(&printer->text, "for (;;) {");
  print_arm(printer, item, 0, count);
  text_line(&printer->text, "if (!%s) break;", scalar(printer, body->yields.items[count]));
  EACH (node, body->nodes)
    if ((*node)->kind == NODE_CARRIED)
      print_move(printer, body, (*node)->index,
                 &(struct node){.kind = NODE_RESULT,
                                .type = (*node)->type,
                                .operands = OPERANDS(item->node),
                                .index = (*node)->index},
                 false);
  for (size_t index = 0; index < count && body->is_round; index++)
    if (body->yields.items[index]->type == pixels_type)
      print_drop(printer, number_of(printer, &printer->frames, loop, index));
  text_line(&printer->text, "}");
  if (body->may_settle && printer->dialect->remembers_rounds)
    text_line(&printer->text, "weft_end_rounds(run, %d);",
              number_of(printer, &printer->loops, body, 0));
}

/* Result 0 says which exit was taken, and the values follow. */
static void print_exit(struct printer *printer, const struct node *exit) {
  if (printer->plan->exits.count > 1)
    text_line(&printer->text, "weft_results()[0].integer = %zu;", exit_number(printer->plan, exit));
  for (size_t index = 0; index < exit->operands.count; index++) {
    const struct node *value = input(exit, index);
    if (!is_literal(value))
      print_result(&printer->text, index + 1, value->type, scalar(printer, value));
  }
  text_line(&printer->text, "return true;");
}

static void print_node(struct printer *printer, const struct item *item) {
  const struct node *node = item->node;
  switch (node->kind) {
  case NODE_READ:
  case NODE_CONVERT:
  case NODE_BINARY:
  case NODE_SELECT:
    print_scalar(printer, node);
    break;
  case NODE_INTRINSIC:
    print_intrinsic(printer, item);
    break;
  case NODE_BRANCH:
    print_branch(printer, item);
    break;
  case NODE_LOOP:
    print_loop(printer, item);
    break;
  case NODE_ASSUME:
    text_line(&printer->text, "if (!%s) return weft_fall_back(run, %s);",
              scalar(printer, input(node, 0)), c_literal(printer->arena, node->reason));
    break;
  case NODE_CLAIM:
    print_memory_claim(printer, node);
    break;
  case NODE_WRITE:
    if (printer->dialect->commit)
      print_attempt(printer, "%s", printer->dialect->commit);
    print_write(printer, node);
    break;
  case NODE_EXIT:
    print_exit(printer, node);
    break;
  default: /* it is only a name */
    break;
  }
}

static void print_block(struct printer *printer, const struct block_plan *plan) {
  EACH (item, *plan) {
    if (item->kind == ITEM_NODE)
      print_node(printer, item);
    else if (item->kind == ITEM_PASS)
      printer->dialect->print_pass(printer, item);
    else
      print_drop(printer, frame_of(printer, item->node));
  }
}

void print_body(struct printer *printer, const char *suffix, const struct signature *signature) {
  struct text *text = &printer->text;
  declare_fingerprints(text, signature->fingerprints);
  text_line(text, "static bool %s_%s(%s%s) {", printer->plan->name, suffix,
            printer->dialect->parameters, signature->parameters);
  print_declarations(printer);
  test_fingerprints(text, signature->fingerprints);
  print_block(printer, printer->version->plan.top);
  text_line(text, "}\n");
}
