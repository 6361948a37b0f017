#include "analyzer/source/parse.h"

#include "analyzer/source/clang.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool asks_for_c89(const char *flag) {
  static const char *const flags[] = {"-ansi",      "-std=c89",   "-std=c90",
                                      "-std=gnu89", "-std=gnu90", "-Wdeclaration-after-statement"};
  return IS_AMONG(flag, flags) || starts_with(flag, "-std=iso9899:1990") ||
         starts_with(flag, "-std=iso9899:1994");
}

/* Whether a flag is there, and its opposite does not come after it. */
static bool is_in_force(const struct strings *flags, const char *name, const char *opposite) {
  bool is_on = false;
  EACH (flag, *flags)
    is_on = equal(*flag, name) || (is_on && !equal(*flag, opposite));
  return is_on;
}

/* A command may compile both languages, and gcc then skips the standard of the other. */
static bool is_for_other_language(const char *flag, bool is_cpp) {
  return (starts_with(flag, "-std=") || starts_with(flag, "--std=")) &&
         (strstr(flag, "++") != NULL) != is_cpp;
}

static struct strings parser_arguments(struct arena *arena, const struct strings *flags,
                                       const char *include_folder) {
  const bool is_cpp = has_string(flags, CPP_FLAG);
  struct strings arguments = {0};
  /* With -fopenmp libclang would hide the statements under OpenMP's pragmas. */
  EACH (flag, *flags)
    if (!is_for_other_language(*flag, is_cpp))
      APPEND(arena, &arguments, starts_with(*flag, "-fopenmp") ? "-D_OPENMP=201511" : *flag);
  /* Last, -Wno-everything also accepts the old C that gcc accepts. */
  const char *const fixed[] = {is_cpp ? CPP_FLAG : "-xc", "-isystem",           include_folder,
                               "-resource-dir",           WEFT_CLANG_RESOURCES, "-Wno-everything"};
  /* libclang would show `if (a; b) c;` as `if (a) b; else c;`. */
  static const char *const for_cpp[] = {"-Werror=pre-c++17-compat", "-Werror=c++17-extensions"};
  for (size_t index = 0; index < COUNT(fixed); index++)
    APPEND(arena, &arguments, fixed[index]);
  for (size_t index = 0; is_cpp && index < COUNT(for_cpp); index++)
    APPEND(arena, &arguments, for_cpp[index]);
  return arguments;
}

static bool report_errors(struct reader *reader) {
  bool found = false;
  for (unsigned index = 0; index < clang_getNumDiagnostics(reader->clang); index++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(reader->clang, index);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      diagnose(reader->diagnostics, SEVERITY_ERROR,
               expansion_place(reader, clang_getDiagnosticLocation(diagnostic)), "%s",
               take_string(reader->arena, clang_getDiagnosticSpelling(diagnostic)));
      found = true;
    }
    clang_disposeDiagnostic(diagnostic);
  }
  return found;
}

/* Weft's own headers may also be reached by a plain -I, or from each other. */
static bool is_library_header(const struct reader *reader, CXFile file) {
  const char *name = basename(take_string(reader->arena, clang_getFileName(file)));
  return starts_with(name, "freia") &&
         access(format(reader->arena, "%s/%s", reader->include_folder, name), F_OK) == 0;
}

/* Builds give their own folders with -isystem too, to be spared the warnings. */
static bool is_projects_folder(const struct reader *reader, const char *folder) {
  char real[PATH_MAX];
  return realpath(folder, real) && !starts_with(real, "/usr/include") &&
         !starts_with(real, "/usr/lib") && !equal(folder, reader->include_folder) &&
         access(format(reader->arena, "%s/stdio.h", folder), F_OK) != 0 &&
         access(format(reader->arena, "%s/stddef.h", folder), F_OK) != 0;
}

static bool is_in_projects_folder(const struct reader *reader, CXFile file) {
  const char *path = take_string(reader->arena, clang_getFileName(file));
  const struct strings *words = &reader->unit->source->arguments;
  for (size_t index = 1; index < words->count; index++) {
    const char *flag = words->items[index - 1], *folder = words->items[index];
    if ((equal(flag, "-isystem") || equal(flag, "-idirafter")) && starts_with(path, folder) &&
        (ends_with(folder, "/") || path[strlen(folder)] == '/') &&
        !starts_with(path, reader->include_folder) && is_projects_folder(reader, folder))
      return true;
  }
  return false;
}

/* A header from -include counts as one at the very top of the main file. */
static void note_includer(struct reader *reader, struct user_file *header,
                          const CXSourceLocation *stack, unsigned depth) {
  header->includer = main_file(reader->unit);
  for (unsigned level = 0; level < depth; level++) {
    const struct place place = expansion_place(reader, stack[level]);
    const struct user_file *includer = user_file_at(reader, place);
    if (includer && includer != header) {
      header->includer = includer;
      header->included_at = place.offset;
      return;
    }
  }
}

static void read_included(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  struct reader *reader = data;
  const struct source *source = reader->unit->source;
  const size_t count = source->files.count;
  if (depth && !is_library_header(reader, file) &&
      (!clang_Location_isInSystemHeader(clang_getLocation(reader->clang, file, 1, 1)) ||
       is_in_projects_folder(reader, file)))
    read_user_file(reader, file);
  if (source->files.count > count)
    note_includer(reader, source->files.items[count], stack, depth);
}

static void read_preprocessing(struct reader *reader, const struct cursors *top) {
  read_user_file(reader, clang_getFile(reader->clang, reader->unit->file->path));
  clang_getInclusions(reader->clang, read_included, reader);
  EACH (cursor, *top) {
    if (cursor->kind == CXCursor_MacroDefinition)
      read_macro(reader, *cursor);
    else if (cursor->kind == CXCursor_MacroExpansion)
      note_expansion(reader, *cursor);
  }
  EACH (file, reader->unit->source->files)
    read_pragmas(reader, *file);
}

static void note_place_for_include(struct reader *reader, struct place definition) {
  const struct cut cut = cut_before_definition(reader, definition);
  if (cut.exists && !cut.arm)
    reader->unit->after_headers = cut;
}

static void read_definitions(struct reader *reader, const struct cursors *top) {
  bool in_main_function = false;
  EACH (cursor, *top) {
    if (cursor->kind != CXCursor_VarDecl && cursor->kind != CXCursor_FunctionDecl)
      continue;
    const struct place place = start_of(reader, *cursor);
    if (cursor->kind == CXCursor_VarDecl) {
      define_variable(reader, *cursor);
      lower_variable(reader, *cursor)->is_declared_early |= !in_main_function;
      if (!in_main_function)
        note_place_for_include(reader, place);
    } else if (clang_isCursorDefinition(*cursor) && user_file_at(reader, place)) {
      define_function(reader, *cursor);
      if (!in_main_function)
        note_place_for_include(reader, place);
      in_main_function |= place.file == reader->unit->file;
    } else {
      declare_function(reader, *cursor);
    }
  }
}

static void read_unit(struct reader *reader) {
  const struct cursors top = top_cursors(reader->arena, reader->clang);
  CXTargetInfo target = clang_getTranslationUnitTargetInfo(reader->clang);
  reader->unit->is_64_bit = clang_TargetInfo_getPointerWidth(target) == 64;
  clang_TargetInfo_dispose(target);
  read_preprocessing(reader, &top);
  if (reader->unit->is_cpp && !has_syntax_of_c(reader, &top))
    return;
  read_weak_names(reader, &top);
  read_definitions(reader, &top);
  if (reader->unit->is_cpp)
    check_meaning_of_c(reader);
  read_facts(reader, &top);
  read_own_option(reader->unit);
  report_loose_pragmas(reader);
  report_loose_task_pragmas(reader);
  read_sections(reader);
}

static struct unit *parse(struct arena *arena, const struct file *file, const struct strings *flags,
                          const char *include_folder, struct diagnostics *diagnostics,
                          bool wants_tree) {
  struct source *source = NEW(arena, struct source, .arena = arena,
                              .arguments = parser_arguments(arena, flags, include_folder));
  struct unit *unit = NEW(arena, struct unit, .file = file, .source = source,
                          .is_cpp = has_string(flags, CPP_FLAG));
  EACH (flag, *flags)
    unit->is_c89 |= asks_for_c89(*flag) && !unit->is_cpp;
  unit->wraps_signed = is_in_force(flags, "-fwrapv", "-fno-wrapv") ||
                       is_in_force(flags, "-fno-strict-overflow", "-fstrict-overflow");

  const struct session session = open_session(source, file->path, file->bytes, file->size);
  struct reader reader = {.arena = arena,
                          .diagnostics = diagnostics,
                          .clang = session.clang,
                          .unit = unit,
                          .include_folder = include_folder};
  *map_name_slot(arena, &reader.files, file->path) = (void *)file;
  if (!session.clang) {
    diagnose(diagnostics, SEVERITY_ERROR, (struct place){0},
             "%s: the parser does not accept these compiler flags", file->path);
  } else if (!report_errors(&reader) && wants_tree) {
    read_unit(&reader);
  }
  close_session(session);
  return has_errors(diagnostics) ? NULL : unit;
}

struct unit *parse_unit(struct arena *arena, const struct file *file, const struct strings *flags,
                        const char *include_folder, struct diagnostics *diagnostics) {
  return parse(arena, file, flags, include_folder, diagnostics, true);
}

bool has_valid_syntax(struct arena *arena, const struct file *file, const struct strings *flags,
                      const char *include_folder, struct diagnostics *diagnostics) {
  return parse(arena, file, flags, include_folder, diagnostics, false);
}

struct unit *parse_composed_operations(struct arena *arena, const char *include_folder,
                                       struct diagnostics *diagnostics) {
  static const char text[] = "#include \"composed.h\"\n";
  const struct file *file = NEW(arena, struct file, .bytes = text, .size = strlen(text),
                                .path = format(arena, "%s/weft/composed.c", include_folder));
  struct unit *unit = parse_unit(arena, file, &(struct strings){0}, include_folder, diagnostics);
  if (unit)
    unit->is_library = true;
  return unit;
}
