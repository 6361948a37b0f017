/* The user's files as tokens and directives, which libclang's tree does not show. */
#include "analyzer/source/clang.h"

#include <string.h>

static size_t file_offset(CXSourceLocation location) {
  unsigned offset;
  clang_getFileLocation(location, NULL, NULL, NULL, &offset);
  return offset;
}

static struct span span_of(CXSourceRange range) {
  return (struct span){file_offset(clang_getRangeStart(range)),
                       file_offset(clang_getRangeEnd(range))};
}

/* Whether white space holds a line end that no backslash splices away. */
static bool breaks_line(const char *bytes, size_t begin, size_t end) {
  bool spliced = false;
  for (size_t offset = begin; offset < end; offset++) {
    if (bytes[offset] == '\n' && !spliced)
      return true;
    spliced = bytes[offset] == '\\' || (spliced && bytes[offset] != '\n');
  }
  return false;
}

/* Punctuation in the first column of a continued line is spelt with the splice before it. */
static const char *unspliced(const char *spelling) {
  while (spelling[0] == '\\' && strchr(spelling, '\n'))
    spelling = strchr(spelling, '\n') + 1;
  return spelling;
}

struct tokens tokenize(struct reader *reader, CXSourceRange range) {
  CXToken *raw;
  unsigned count;
  clang_tokenize(reader->clang, range, &raw, &count);
  struct tokens tokens = {0};
  for (unsigned index = 0; index < count; index++) {
    const struct span span = span_of(clang_getTokenExtent(reader->clang, raw[index]));
    const CXTokenKind kind = clang_getTokenKind(raw[index]);
    const CXString spelling = clang_getTokenSpelling(reader->clang, raw[index]);
    APPEND(reader->arena, &tokens,
           (struct token){.spelling = unspliced(take_string(reader->arena, spelling)),
                          .begin = span.begin,
                          .end = span.end,
                          .role = kind == CXToken_Comment ? TOKEN_COMMENT : TOKEN_CODE,
                          .is_name = kind == CXToken_Identifier || kind == CXToken_Keyword});
  }
  clang_disposeTokens(reader->clang, raw, count);
  return tokens;
}

static void mark_lines(struct user_file *file) {
  const struct token *previous = NULL;
  EACH (token, file->tokens) {
    token->starts_line = !previous || breaks_line(file->file->bytes, previous->end, token->begin);
    previous = token;
  }
}

static void mark_skipped(struct reader *reader, struct user_file *file, CXFile handle) {
  CXSourceRangeList *ranges = clang_getSkippedRanges(reader->clang, handle);
  for (unsigned range = 0; range < ranges->count; range++) {
    const struct span span = span_of(ranges->ranges[range]);
    if (file->file == reader->unit->file)
      APPEND(reader->arena, &reader->unit->skipped, span);
    /* The directive that starts the range was itself read. */
    for (size_t index = token_at(file, span.begin) + 1; index < token_at(file, span.end); index++)
      if (file->tokens.items[index].role == TOKEN_CODE)
        file->tokens.items[index].role = TOKEN_SKIPPED;
  }
  clang_disposeSourceRangeList(ranges);
}

/* Reads the logical line that starts at token `first`, and returns the index after it. */
static size_t read_line(struct reader *reader, struct user_file *file, size_t first) {
  struct tokens words = {0};
  bool is_directive = true;
  size_t next = first;
  for (; next < file->tokens.count && (next == first || !file->tokens.items[next].starts_line);
       next++) {
    struct token *token = &file->tokens.items[next];
    if (token->role == TOKEN_COMMENT || !is_directive)
      continue;
    is_directive = words.count || equal(token->spelling, "#") || equal(token->spelling, "%:");
    if (is_directive) {
      APPEND(reader->arena, &words, *token);
      token->role = TOKEN_DIRECTIVE;
    }
  }
  if (words.count > 1)
    APPEND(reader->arena, &file->directives,
           (struct directive){.name = words.items[1].spelling,
                              .place = {file->file, words.items[0].begin},
                              .words = {.items = words.items + 2, .count = words.count - 2},
                              .is_skipped = words.items[0].role == TOKEN_SKIPPED});
  return next;
}

static void mark_arms(struct arena *arena, struct user_file *file) {
  struct {
    LIST(size_t);
  } arms = {0};
  APPEND(arena, &arms, 0);
  size_t next = 0;
  EACH (token, file->tokens) {
    token->arm = arms.items[arms.count - 1];
    if (next == file->directives.count || file->directives.items[next].place.offset != token->begin)
      continue;
    const char *name = file->directives.items[next++].name;
    if ((starts_with(name, "el") || equal(name, "endif")) && arms.count > 1)
      arms.count--;
    if (starts_with(name, "el") || starts_with(name, "if"))
      APPEND(arena, &arms, token->begin + 1);
  }
}

void read_user_file(struct reader *reader, CXFile handle) {
  const struct file *text = file_of(reader, handle);
  void **slot = map_address_slot(reader->arena, &reader->user_files, text);
  if (*slot)
    return;
  const CXSourceRange all =
      clang_getRange(clang_getLocationForOffset(reader->clang, handle, 0),
                     clang_getLocationForOffset(reader->clang, handle, (unsigned)text->size));
  struct user_file *file =
      NEW(reader->arena, struct user_file, .file = text, .tokens = tokenize(reader, all));
  *slot = file;
  APPEND(reader->arena, &reader->unit->source->files, file);
  if (text != reader->unit->file)
    APPEND(reader->arena, &reader->unit->dependencies, text->path);
  mark_lines(file);
  mark_skipped(reader, file, handle);
  for (size_t index = 0; index < file->tokens.count;)
    index = read_line(reader, file, index);
  mark_arms(reader->arena, file);
}

void note_expansion(struct reader *reader, CXCursor expansion) {
  struct user_file *file = user_file_at(reader, start_of(reader, expansion));
  if (!file)
    return;
  const struct span span = span_of(clang_getCursorExtent(expansion));
  *map_slot(reader->arena, &file->expansions, &span.begin, sizeof span.begin) =
      arena_copy(reader->arena, &span, sizeof span);
}

const struct span *expansion_at(const struct user_file *file, size_t offset) {
  return map_find(&file->expansions, &offset, sizeof offset);
}

const struct user_file *main_file(const struct unit *unit) {
  return unit->source->files.items[0];
}

struct user_file *user_file_at(const struct reader *reader, struct place place) {
  return map_find_address(&reader->user_files, place.file);
}

size_t token_at(const struct user_file *file, size_t offset) {
  size_t low = 0, high = file->tokens.count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (file->tokens.items[middle].begin < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

size_t code_at(const struct user_file *file, size_t offset) {
  size_t index = token_at(file, offset);
  while (index < file->tokens.count && file->tokens.items[index].role != TOKEN_CODE)
    index++;
  return index;
}

bool spells(const struct user_file *file, size_t index, const char *spelling) {
  return index < file->tokens.count && equal(file->tokens.items[index].spelling, spelling);
}

size_t next_code(const struct user_file *file, size_t index) {
  return index < file->tokens.count ? code_at(file, file->tokens.items[index].end) : index;
}

bool changes_macro(const struct directive *directive) {
  return (equal(directive->name, "define") || equal(directive->name, "undef")) &&
         directive->words.count;
}

bool opens_group(const struct directive *directive) {
  return starts_with(directive->name, "if");
}
