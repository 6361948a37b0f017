/* The forms that guards take. Users commit guards, so every release must know the earlier forms. */
#ifndef TRANSFORMS_REWRITE_FORMS_H
#define TRANSFORMS_REWRITE_FORMS_H

#include "transforms/rewrite/lines.h"

struct guard_form;

/* NULL unless the line, white space aside, is one that Weft could have written. */
struct guard_form *form_opened_by(struct arena *arena, const struct line *line);
/* Each line of a network stands by itself, since other guards may lie between them. */
bool has_closer(const struct guard_form *form);
bool closes_form(struct arena *arena, const struct line *line, struct guard_form *form);

#endif
