/* Reading a loop that steps an image until it rests: for the passes that replace such loops. */
#ifndef TRANSFORMS_IMAGE_CONVERGENCE_H
#define TRANSFORMS_IMAGE_CONVERGENCE_H

#include "transforms/image/passes.h"

struct convergence {
  struct residual *residual;
  struct node *loop;
  struct block *body;
  struct node *again;          /* whether to run again */
  struct nodes results;        /* those that are used */
  struct node *before, *after; /* the image, on both sides of an iteration: the rule finds them */
};

/* Like a rule. It is offered each loop that holds no check, branch or other loop. */
typedef struct node *convergence_rule(struct convergence *found);
void replace_convergences(struct residual *residual, convergence_rule *replace);

struct node *yielded(const struct convergence *found, size_t index);
bool is_carried(const struct convergence *found, const struct node *value);
/* A value as it is when the loop goes on, or when it stops. */
struct node *given(const struct convergence *found, struct node *value, bool goes_on);
/* Without conversions that keep different numbers different. */
struct node *unwidened(struct node *value);
/* The image that a value is this measure of, or NULL. */
struct node *measured(struct node *value, const char *measure);
/* Whether `old` is, from the second iteration on, what `new` was in the one before. */
bool is_previous(const struct convergence *found, struct node *old, struct node *new);
/* Whether a carried volume that the loop tests starts as that of the image that it starts with. */
bool starts_from_own_volume(const struct convergence *found);

struct node *add_measure(struct residual *residual, const struct node *model, const char *name,
                         struct node *image);

#endif
