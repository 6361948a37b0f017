#include "analyzer/source/hiding.h"

enum {
  WORD_LIMIT = 1024,    /* that one condition leads to */
  GUARD_WORD_LIMIT = 5, /* as in !defined(NAME) */
};

struct position {
  const struct user_file *file;
  size_t offset;
};

/* An #if and its arms. */
struct group {
  const struct user_file *file;
  const struct directive *first, *last;
};

struct test {
  struct group group;
  struct position position;
};

struct tests {
  LIST(struct test);
};

/* ---- Order and extent ---- */

static bool is_within(const struct user_file *file, const struct user_file *outer) {
  return file == outer || (file->includer && is_within(file->includer, outer));
}

static struct position inclusion_of(const struct user_file *file) {
  return (struct position){file->includer, file->included_at};
}

/* In the order of reading, by each header's first inclusion. */
static bool precedes(struct position first, struct position second) {
  while (first.file->includer && !is_within(second.file, first.file))
    first = inclusion_of(first.file);
  while (second.file->includer && second.file != first.file)
    second = inclusion_of(second.file);
  return first.offset < second.offset;
}

static struct group group_from(const struct user_file *file, const struct directive *first) {
  const struct directive *last = first, *end = file->directives.items + file->directives.count;
  for (int depth = 1; depth && last + 1 < end;) {
    last++;
    depth += opens_group(last) - equal(last->name, "endif");
  }
  return (struct group){file, first, last};
}

static bool has_other_arm(struct group group) {
  for (const struct directive *each = group.first + 1; each < group.last; each++) {
    if (starts_with(each->name, "el"))
      return true;
    if (opens_group(each))
      each = group_from(group.file, each).last;
  }
  return false;
}

static bool has_word(const struct directive *directive, const char *word) {
  EACH (token, directive->words)
    if (equal(token->spelling, word))
      return true;
  return false;
}

bool is_include_guard(const struct user_file *file, const struct directive *directive) {
  const struct directive *next = directive + 1;
  const struct directive *last = file->directives.items + file->directives.count - 1;
  if (!file->includer || next >= last || !opens_group(directive) || !equal(next->name, "define") ||
      !next->words.count || next->words.count > 1 + (size_t)has_word(next, "1") ||
      !has_word(directive, next->words.items[0].spelling) ||
      directive->words.count > GUARD_WORD_LIMIT ||
      code_at(file, 0) < token_at(file, next->place.offset))
    return false;
  const struct group group = group_from(file, directive);
  return group.last == last && !has_other_arm(group);
}

/* ---- What groups hold ---- */

static bool has_code(struct group group) {
  const struct user_file *file = group.file;
  for (const struct directive *each = group.first; each < group.last; each++)
    if (starts_with(each->name, "include"))
      return true;
  const size_t end = token_at(file, group.last->place.offset);
  for (size_t index = token_at(file, group.first->place.offset); index < end; index++)
    if (file->tokens.items[index].role == TOKEN_CODE ||
        file->tokens.items[index].role == TOKEN_SKIPPED)
      return true;
  return false;
}

static void add_witnesses(struct arena *arena, struct group group, struct strings *witnesses) {
  for (const struct directive *each = group.first; each < group.last; each++)
    if (changes_macro(each))
      APPEND(arena, witnesses, each->words.items[0].spelling);
}

static void note_test(struct arena *arena, const struct source *source, struct map *tests_by_name,
                      struct group group, const struct directive *directive) {
  struct reached reached = {.arena = arena, .limit = WORD_LIMIT};
  EACH (word, directive->words)
    if (word->is_name)
      reach_word(source, &reached, word->spelling);
  EACH (word, reached.words) {
    struct tests **tests = (struct tests **)map_name_slot(arena, tests_by_name, *word);
    if (!*tests)
      *tests = NEW(arena, struct tests, 0);
    APPEND(arena, *tests, (struct test){group, {group.file, directive->place.offset}});
  }
}

static void note_tests(struct arena *arena, const struct source *source, struct map *tests_by_name,
                       const struct user_file *file) {
  EACH (first, file->directives) {
    if (!opens_group(first) || first->is_skipped || is_include_guard(file, first))
      continue;
    const struct group group = group_from(file, first);
    for (const struct directive *each = first; each < group.last; each++)
      if (each != first && opens_group(each))
        each = group_from(file, each).last;
      else if (each == first || starts_with(each->name, "elif"))
        note_test(arena, source, tests_by_name, group, each);
  }
}

/* ---- Hiding ---- */

static bool lies_before(const struct user_file *file, const struct directive *directive,
                        struct place place) {
  return place.offset != text_start(place.file) &&
         (file->file != place.file || directive->place.offset < place.offset);
}

static bool hides_code(struct arena *arena, const struct tests *tests, struct position change,
                       struct strings *witnesses) {
  EACH (test, *tests) {
    if (!precedes(test->position, change))
      continue;
    if (has_code(test->group))
      return true;
    add_witnesses(arena, test->group, witnesses);
  }
  return false;
}

const struct directive *find_hiding_change(struct arena *arena, const struct source *source,
                                           struct place place, struct strings *witnesses) {
  struct map tests_by_name = {0};
  EACH (file, source->files)
    note_tests(arena, source, &tests_by_name, *file);
  EACH (file, source->files)
    EACH (change, (*file)->directives) {
      if (!changes_macro(change) || !lies_before(*file, change, place) ||
          (change > (*file)->directives.items && is_include_guard(*file, change - 1)))
        continue;
      const struct tests *tests = map_find_name(&tests_by_name, change->words.items[0].spelling);
      if (tests &&
          hides_code(arena, tests, (struct position){*file, change->place.offset}, witnesses))
        return change;
    }
  return NULL;
}

/* As in `#ifdef X`, `#undef X`, `#endif`, whose outcome leaves no trace. */
static bool stands_alone(const struct user_file *file, const struct directive *undef) {
  return undef > file->directives.items && equal(undef[-1].name, "ifdef") &&
         has_word(undef - 1, undef->words.items[0].spelling) &&
         group_from(file, undef - 1).last == undef + 1;
}

const struct directive *find_hiding_undef(const struct source *source, struct place place,
                                          const struct map *names) {
  EACH (file, source->files)
    EACH (directive, (*file)->directives)
      if (equal(directive->name, "undef") && directive->words.count &&
          lies_before(*file, directive, place) &&
          map_find_name(names, directive->words.items[0].spelling) &&
          !stands_alone(*file, directive))
        return directive;
  return NULL;
}
