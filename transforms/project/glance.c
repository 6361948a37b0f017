#include "transforms/project/glance.h"

#include "analyzer/source/pragma_words.h"
#include "transforms/rewrite/files.h"

#include <ctype.h>
#include <string.h>

enum { HEADER_LIMIT = 4096 };

struct search {
  struct arena *arena;
  struct strings folders;
  struct map seen;
  struct {
    LIST(const struct file *);
  } files;
};

static size_t name_length(const char *at) {
  size_t length = 0;
  while (isalnum((unsigned char)at[length]) || at[length] == '_')
    length++;
  return length;
}

static const char *after_blanks(const char *at) {
  return at + strspn(at, " \t\\\r\n");
}

static const char *take_name(struct arena *arena, const char **at) {
  const char *start = after_blanks(*at);
  *at = start + name_length(start);
  return arena_string(arena, start, name_length(start));
}

static void add_file(struct search *search, const char *path) {
  void **seen = map_name_slot(search->arena, &search->seen, real_path(search->arena, path));
  const struct file *file = *seen ? NULL : read_file(search->arena, path);
  if (file)
    APPEND(search->arena, &search->files, file);
  *seen = search;
}

/* Every file that the name could mean, since #include_next may reach any of them. */
static void add_header(struct search *search, const char *beside, const char *name) {
  add_file(search, *name == '/' ? name : format(search->arena, "%s%s", beside, name));
  EACH (folder, search->folders)
    add_file(search, format(search->arena, "%s/%s", *folder, name));
}

/* `at` follows a `#`. A header that a macro names could be anything. */
static bool read_directive(struct search *search, const struct file *file, const char *at) {
  const char *directive = take_name(search->arena, &at);
  if (equal(directive, "pragma")) {
    const char *first = take_name(search->arena, &at);
    return is_meant_for_weft(first, take_name(search->arena, &at));
  }
  if (!equal(directive, "include") && !equal(directive, "include_next"))
    return false;
  at = after_blanks(at);
  if (*at != '"' && *at != '<')
    return true;
  add_header(search, folder_of(search->arena, file->path),
             arena_string(search->arena, at + 1, strcspn(at + 1, "\">\n")));
  return false;
}

static bool has_keyword(const char *bytes, size_t size) {
  return memmem(bytes, size, "freia", strlen("freia")) ||
         memmem(bytes, size, "weft", strlen("weft"));
}

static bool read_text(struct search *search, const struct file *file) {
  const char *end = file->bytes + file->size;
  for (const char *at = file->bytes; (at = memchr(at, '#', (size_t)(end - at)));)
    if (read_directive(search, file, ++at))
      return true;
  return has_keyword(file->bytes, file->size);
}

/* Adds the value of each flag that has this name. */
static void add_values(struct arena *arena, const struct strings *flags, const char *name,
                       struct strings *values) {
  EACH (word, *flags)
    if (equal(*word, name) && word + 1 < flags->items + flags->count)
      APPEND(arena, values, word[1]);
    else if (starts_with(*word, name))
      APPEND(arena, values, *word + strlen(name));
}

static bool read_flags(struct search *search, const struct strings *flags) {
  static const char *const folder_flags[] = {"-I", "-iquote", "-isystem", "-idirafter"};
  for (size_t index = 0; index < COUNT(folder_flags); index++)
    add_values(search->arena, flags, folder_flags[index], &search->folders);
  struct strings headers = {0}, definitions = {0};
  add_values(search->arena, flags, "-include", &headers);
  add_values(search->arena, flags, "-imacros", &headers);
  add_values(search->arena, flags, "-D", &definitions);
  EACH (name, headers)
    add_header(search, "", *name);
  EACH (definition, definitions)
    if (has_keyword(*definition, strlen(*definition)))
      return true;
  return false;
}

bool may_concern_weft(const struct file *file, const struct strings *flags) {
  struct arena scratch = {0};
  struct search search = {.arena = &scratch};
  APPEND(&scratch, &search.files, file);
  bool found = read_flags(&search, flags);
  for (size_t index = 0; !found && index < search.files.count; index++)
    found = index == HEADER_LIMIT || read_text(&search, search.files.items[index]);
  arena_free(&scratch);
  return found;
}

/* The end of the comment, literal, name or other character at `at`. */
static const char *after_token(const char *at) {
  if (starts_with(at, "/*"))
    return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
  if (starts_with(at, "//"))
    return at + strcspn(at, "\n");
  if (*at != '"' && *at != '\'')
    return at + (name_length(at) ? name_length(at) : 1);
  const char quote = *at++;
  while (*at && *at != quote && *at != '\n')
    at += *at == '\\' && at[1] ? 2 : 1;
  return at + (*at == quote);
}

static const char *after_comments(const char *at) {
  for (at = after_blanks(at); starts_with(at, "/*") || starts_with(at, "//");)
    at = after_blanks(after_token(at));
  return at;
}

struct scan {
  const char *at;
  int depth; /* in braces, but for those of `extern "C"` */
};

/* Moves to the next name, or is false at the end. Conditionals can unbalance the braces; one in the
 * first column is taken to end a function. */
static bool find_name(struct scan *scan) {
  for (const char *at; *(at = scan->at) && !name_length(at); scan->at = after_token(at)) {
    if (*at == '}')
      scan->depth = scan->depth && at[-1] != '\n' ? scan->depth - 1 : 0;
    scan->depth += *at == '{';
    scan->depth -= starts_with(at, "\"C\"") && *after_comments(after_token(at)) == '{';
  }
  return *scan->at;
}

bool may_define(const struct file *file, const struct map *names) {
  for (struct scan scan = {file->bytes, 0}; find_name(&scan); scan.at = after_token(scan.at))
    if (!scan.depth && map_find(names, scan.at, name_length(scan.at)))
      return true;
  return false;
}

bool has_task_pragma(const struct file *file) {
  const char *end = file->bytes + file->size;
  for (const char *at = file->bytes;
       (at = memmem(at, (size_t)(end - at), "weft", strlen("weft")));) {
    at += strlen("weft");
    if (starts_with(after_comments(at), "task") || starts_with(after_comments(at), "pipeline"))
      return true;
  }
  return false;
}

/* What follows the parentheses that open at `at`. */
static const char *after_parentheses(const char *at) {
  int depth = 0;
  do {
    depth += (*at == '(') - (*at == ')');
    at = after_token(at);
  } while (depth && *at && *at != '{' && *at != ';');
  return after_comments(at);
}

struct strings apparent_functions(struct arena *arena, const struct file *file) {
  struct strings names = {0};
  for (struct scan scan = {file->bytes, 0}; find_name(&scan); scan.at = after_token(scan.at)) {
    const char *next = after_comments(after_token(scan.at));
    if (!scan.depth && *next == '(' && *after_parentheses(next) == '{')
      APPEND(arena, &names, arena_string(arena, scan.at, name_length(scan.at)));
  }
  return names;
}

void add_callees(struct arena *arena, const struct file *file, struct map *names) {
  for (struct scan scan = {file->bytes, 0}; find_name(&scan); scan.at = after_token(scan.at))
    if (scan.depth && *after_comments(after_token(scan.at)) == '(')
      *map_slot(arena, names, scan.at, name_length(scan.at)) = names;
}
