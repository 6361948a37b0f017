/* Copy propagation. A node stands for pixels, not for where they are kept, so a copy is its source;
 * and an image that ends with the pixels that it began with needs no store. */
#include "transforms/image/passes.h"

static struct node *forward(struct residual *residual, struct node *node, void *context) {
  (void)residual;
  (void)context;
  if (node->kind != NODE_INTRINSIC)
    return node;
  struct node *source = input(node, 0);
  if (has_form(node, FORM_COPY))
    return source;
  if (has_form(node, FORM_CAST) && source->kind == NODE_INTRINSIC &&
      depth_of(source) == depth_of(node))
    return source;
  if (has_form(node, FORM_STORE) && has_form(source, FORM_LOAD) && source->subject == node->subject)
    return NULL;
  return node;
}

void forward_copies(struct residual *residual) {
  rewrite(residual, forward, NULL);
}
