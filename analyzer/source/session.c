/* The plain calls into libclang: parsing, strings, children and places. */
#include "analyzer/source/clang.h"

struct session open_copies(const struct source *source, struct unsaved_files copies) {
  struct session session = {.index = clang_createIndex(0, 0)};
  clang_parseTranslationUnit2(session.index, copies.items[0].Filename, source->arguments.items,
                              (int)source->arguments.count, copies.items, (unsigned)copies.count,
                              CXTranslationUnit_DetailedPreprocessingRecord, &session.clang);
  return session;
}

struct session open_session(const struct source *source, const char *path, const char *bytes,
                            size_t size) {
  struct CXUnsavedFile contents = {.Filename = path, .Contents = bytes, .Length = size};
  return open_copies(source, (struct unsaved_files){.items = &contents, .count = 1});
}

void close_session(struct session session) {
  clang_disposeTranslationUnit(session.clang);
  clang_disposeIndex(session.index);
}

const char *take_string(struct arena *arena, CXString string) {
  const char *bytes = clang_getCString(string);
  const char *copy = format(arena, "%s", bytes ? bytes : "");
  clang_disposeString(string);
  return copy;
}

const char *cursor_name(struct arena *arena, CXCursor cursor) {
  return take_string(arena, clang_getCursorSpelling(cursor));
}

const char *spelling_of_type(struct arena *arena, CXType type) {
  return take_string(arena, clang_getTypeSpelling(type));
}

struct collection {
  struct arena *arena;
  struct cursors cursors;
};

static enum CXChildVisitResult collect(CXCursor child, CXCursor parent, CXClientData data) {
  (void)parent;
  struct collection *collection = data;
  APPEND(collection->arena, &collection->cursors, child);
  return CXChildVisit_Continue;
}

struct cursors children_of(struct arena *arena, CXCursor cursor) {
  struct collection collection = {.arena = arena};
  clang_visitChildren(cursor, collect, &collection);
  return collection.cursors;
}

static enum CXChildVisitResult collect_top(CXCursor child, CXCursor parent, CXClientData data) {
  return child.kind == CXCursor_LinkageSpec ? CXChildVisit_Recurse : collect(child, parent, data);
}

struct cursors top_cursors(struct arena *arena, CXTranslationUnit clang) {
  struct collection collection = {.arena = arena};
  clang_visitChildren(clang_getTranslationUnitCursor(clang), collect_top, &collection);
  return collection.cursors;
}

const struct file *file_of(struct reader *reader, CXFile file) {
  if (!file)
    return NULL;
  const char *path = take_string(reader->arena, clang_getFileName(file));
  void **slot = map_name_slot(reader->arena, &reader->files, path);
  if (!*slot) {
    size_t size = 0;
    const char *bytes = clang_getFileContents(reader->clang, file, &size);
    *slot = NEW(reader->arena, struct file, .path = path,
                .bytes = arena_string(reader->arena, bytes, size), .size = size);
  }
  *map_address_slot(reader->arena, &reader->handles, file) = *slot;
  return *slot;
}

typedef void locator(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);

static struct place parsed_place(struct reader *reader, locator *locate,
                                 CXSourceLocation location) {
  CXFile handle;
  unsigned offset;
  locate(location, &handle, NULL, NULL, &offset);
  const struct file *file = map_find_address(&reader->handles, handle);
  return (struct place){file ? file : file_of(reader, handle), offset};
}

/* One that changes nothing, unless the parser read a copy. */
static struct excerpt excerpt_at(const struct reader *reader, struct place parsed) {
  const struct excerpts *excerpts = map_find_address(&reader->excerpts, parsed.file);
  if (!excerpts)
    return (struct excerpt){0};
  size_t low = 0, high = excerpts->count;
  while (low + 1 < high) {
    const size_t middle = low + (high - low) / 2;
    *(excerpts->items[middle].begin <= parsed.offset ? &low : &high) = middle;
  }
  return excerpts->items[low];
}

static struct place original_place(const struct reader *reader, struct place parsed) {
  const struct excerpt excerpt = excerpt_at(reader, parsed);
  return (struct place){parsed.file, excerpt.origin + (parsed.offset - excerpt.begin)};
}

struct place expansion_place(struct reader *reader, CXSourceLocation location) {
  return original_place(reader, parsed_place(reader, clang_getExpansionLocation, location));
}

struct place written_place(struct reader *reader, CXSourceLocation location) {
  return original_place(reader, parsed_place(reader, clang_getFileLocation, location));
}

bool is_added(struct reader *reader, CXSourceLocation location) {
  return excerpt_at(reader, parsed_place(reader, clang_getExpansionLocation, location)).is_added;
}

struct place start_of(struct reader *reader, CXCursor cursor) {
  return expansion_place(reader, clang_getRangeStart(clang_getCursorExtent(cursor)));
}
