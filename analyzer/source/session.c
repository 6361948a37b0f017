/* The plain calls into libclang: parsing, strings, children and places. */
#include "analyzer/source/clang.h"

struct session open_session(const struct source *source, const char *path, const char *bytes,
                            size_t size) {
  struct session session = {.index = clang_createIndex(0, 0)};
  struct CXUnsavedFile contents = {.Filename = path, .Contents = bytes, .Length = size};
  clang_parseTranslationUnit2(session.index, path, source->arguments.items,
                              (int)source->arguments.count, &contents, 1,
                              CXTranslationUnit_DetailedPreprocessingRecord, &session.clang);
  return session;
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

struct place expansion_place(struct reader *reader, CXSourceLocation location) {
  CXFile handle;
  unsigned offset;
  clang_getExpansionLocation(location, &handle, NULL, NULL, &offset);
  const struct file *file = map_find_address(&reader->handles, handle);
  return (struct place){file ? file : file_of(reader, handle), offset};
}

struct place start_of(struct reader *reader, CXCursor cursor) {
  return expansion_place(reader, clang_getRangeStart(clang_getCursorExtent(cursor)));
}
