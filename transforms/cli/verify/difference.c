#include "transforms/cli/verify/difference.h"

void add_difference(struct differences *differences, const char *kind, const char *subject,
                    const char *pattern, ...) {
  const char *message = FORMATTED(differences->arena, pattern);
  APPEND(differences->arena, differences,
         (struct difference){.kind = kind, .subject = subject, .message = message});
}

static void add_detail(struct differences *differences, struct detail detail) {
  APPEND(differences->arena, &differences->items[differences->count - 1].details, detail);
}

void add_number(struct differences *differences, const char *name, int64_t number) {
  add_detail(differences, (struct detail){.name = name, .number = number});
}

void add_text(struct differences *differences, const char *name, const char *text) {
  add_detail(differences, (struct detail){.name = name, .text = text});
}

bool has_like(const struct differences *differences, const struct difference *wanted) {
  EACH (difference, *differences)
    if (equal(difference->kind, wanted->kind) && equal(difference->subject, wanted->subject))
      return true;
  return false;
}

bool has_steady(const struct differences *differences) {
  EACH (difference, *differences)
    if (!difference->is_unsteady)
      return true;
  return false;
}
