/* Integer expressions on whose values the code depends, though no conditional shows it: flags may
 * change the layout of types, and an -I may lead to another header.
 *
 * Of a header, only what the main file itself names is tested, since another might lack the rest.
 */
#include "analyzer/source/clang.h"

#include <string.h>

enum { ELEMENT_LIMIT = 128 };

struct gatherer {
  struct reader *reader;
  struct map early_headers; /* those that come before every function of the main file */
  struct map seen;
};

static void add_fact(struct gatherer *gatherer, struct fact fact) {
  struct arena *arena = gatherer->reader->arena;
  void **slot = map_name_slot(arena, &gatherer->seen, fact.expression);
  if (!*slot)
    APPEND(arena, &gatherer->reader->unit->source->facts, fact);
  *slot = gatherer;
}

/* ---- What flags change ---- */

static void add_flag_fact(struct gatherer *gatherer, const char *subject, const char *expression) {
  add_fact(gatherer, (struct fact){expression, subject, false});
}

enum { ENUMERATIONS, STRUCTURES, BIT_FIELDS, BIT_FIELD_SIGN };

/* C++ cannot define a type inside `sizeof` or a cast. */
static const struct {
  const char *subject, *in_c, *in_cpp;
} LAYOUTS[] = {
    [ENUMERATIONS] = {"the size of enumerations", "sizeof(enum { weft_enumerator })",
                      "({ enum weft_0 { weft_1 }; sizeof(weft_0); })"},
    [STRUCTURES] = {"the layout of structures", "sizeof(struct { char weft_1; long weft_2; })",
                    "({ struct weft_0 { char weft_1; long weft_2; }; sizeof(weft_0); })"},
    [BIT_FIELDS] = {"the layout of bit-fields", "sizeof(struct { char weft_1; int weft_2 : 2; })",
                    "({ struct weft_0 { char weft_1; int weft_2 : 2; }; sizeof(weft_0); })"},
    [BIT_FIELD_SIGN] = {
        "the sign of bit-fields", "((struct { int weft_1 : 2; }){-1}).weft_1 < 0",
        "({ struct weft_0 { int weft_1 : 2; }; ((weft_0){-1}).weft_1 < 0 ? 1 : 0; })"}};

static void add_layout_fact(struct gatherer *gatherer, int layout) {
  add_flag_fact(gatherer, LAYOUTS[layout].subject,
                gatherer->reader->unit->is_cpp ? LAYOUTS[layout].in_cpp : LAYOUTS[layout].in_c);
}

static void note_flag_facts(struct gatherer *gatherer, CXCursor cursor) {
  const enum CXTypeKind type = clang_getCanonicalType(clang_getCursorType(cursor)).kind;
  int64_t value;
  if (cursor.kind == CXCursor_EnumDecl || type == CXType_Enum)
    add_layout_fact(gatherer, ENUMERATIONS);
  if (cursor.kind == CXCursor_FieldDecl)
    add_layout_fact(gatherer, STRUCTURES);
  if (cursor.kind == CXCursor_FieldDecl && clang_Cursor_isBitField(cursor)) {
    add_layout_fact(gatherer, BIT_FIELDS);
    add_layout_fact(gatherer, BIT_FIELD_SIGN);
  }
  if (cursor.kind == CXCursor_FloatingLiteral)
    add_flag_fact(gatherer, "the type of real constants", "sizeof 1.0");
  if (type == CXType_Float || type == CXType_Double)
    add_flag_fact(gatherer, "the precision of real arithmetic", "__FLT_EVAL_METHOD__ == 2");
  if (cursor.kind == CXCursor_CharacterLiteral && constant_integer(cursor, &value) &&
      (value < 0 || value > INT8_MAX))
    add_flag_fact(gatherer, "the sign of char", "(char)-1 < 0");
}

/* ---- What headers declare ---- */

static bool is_in_early_header(struct gatherer *gatherer, CXCursor declaration) {
  return map_find_address(&gatherer->early_headers, start_of(gatherer->reader, declaration).file);
}

static bool is_named_by_main_file(struct gatherer *gatherer, CXCursor use, const char *name) {
  const struct place place = written_place(gatherer->reader, clang_getCursorLocation(use));
  if (place.file != gatherer->reader->unit->file)
    return false;
  const char *text = place.file->bytes + place.offset;
  return starts_with(text, name) && name_end(text) == text + strlen(name);
}

static void add_header_fact(struct gatherer *gatherer, const char *name, const char *expression) {
  add_fact(gatherer, (struct fact){expression, name, true});
}

static bool is_number(CXType type) {
  return type.kind >= CXType_Bool && type.kind <= CXType_Double;
}

/* `written` spells the type. */
static void note_type(struct gatherer *gatherer, const char *name, const char *written,
                      CXType type) {
  struct arena *arena = gatherer->reader->arena;
  type = clang_getCanonicalType(type);
  if (is_number(type))
    add_header_fact(
        gatherer, name,
        format(arena,
               gatherer->reader->unit->is_cpp ? "__is_same(%s const volatile, %s const volatile)"
                                              : "__builtin_types_compatible_p(%s, %s)",
               written, spelling_of_type(gatherer->reader->arena, clang_getUnqualifiedType(type))));
  else if ((type.kind == CXType_Record || type.kind == CXType_ConstantArray) &&
           clang_Type_getSizeOf(type) > 0)
    add_header_fact(gatherer, name, format(arena, "sizeof(%s)", written));
}

/* A type that the main file completes is not yet complete where the facts are tested. */
static bool is_complete_early(struct gatherer *gatherer, CXType type) {
  type = clang_getCanonicalType(type);
  return type.kind != CXType_Record || is_in_early_header(gatherer, clang_getTypeDeclaration(type));
}

static void note_variable(struct gatherer *gatherer, const char *name, CXCursor declaration) {
  struct arena *arena = gatherer->reader->arena;
  const CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
  const struct type *lowered = lower_type(gatherer->reader, type);
  if (is_number(type))
    note_type(gatherer, name, format(arena, "__typeof__(%s)", name), type);
  if (!is_const(lowered) || lowered->is_volatile ||
      clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration)))
    return;
  if (lowered->kind == TYPE_INTEGER)
    add_header_fact(gatherer, name, name);
  const bool is_table = lowered->kind == TYPE_ARRAY && lowered->element->kind == TYPE_INTEGER &&
                        !lowered->element->is_volatile && part_count(lowered) <= ELEMENT_LIMIT;
  for (int64_t index = 0; is_table && index < part_count(lowered); index++)
    add_header_fact(gatherer, name, format(arena, "%s[%ld]", name, index));
}

static void note_member(struct gatherer *gatherer, const char *name, CXCursor use, CXCursor field) {
  struct arena *arena = gatherer->reader->arena;
  const struct cursors children = children_of(arena, use);
  if (children.count != 1 || clang_Cursor_isBitField(field))
    return;
  CXType record = clang_getCursorType(children.items[0]);
  if (clang_getCanonicalType(record).kind == CXType_Pointer)
    record = clang_getPointeeType(record.kind == CXType_Pointer ? record
                                                                : clang_getCanonicalType(record));
  const char *written = spelling_of_type(gatherer->reader->arena, clang_getUnqualifiedType(record));
  if (strchr(written, '(') || clang_getCanonicalType(record).kind != CXType_Record ||
      !is_in_early_header(gatherer, clang_getTypeDeclaration(record)))
    return;
  note_type(gatherer, written, written, record);
  add_header_fact(gatherer, written, format(arena, "__builtin_offsetof(%s, %s)", written, name));
  if (is_number(clang_getCanonicalType(clang_getCursorType(field))))
    note_type(gatherer, written, format(arena, "__typeof__(((%s *)0)->%s)", written, name),
              clang_getCursorType(field));
}

static void note_header_facts(struct gatherer *gatherer, CXCursor use) {
  const CXCursor declaration = clang_getCursorReferenced(use);
  if (!is_in_early_header(gatherer, declaration))
    return;
  const char *name = cursor_name(gatherer->reader->arena, declaration);
  const CXType type = clang_getCursorType(declaration);
  if (!is_named_by_main_file(gatherer, use, name))
    return;
  if (declaration.kind == CXCursor_EnumConstantDecl)
    add_header_fact(gatherer, name, name);
  else if (declaration.kind == CXCursor_VarDecl)
    note_variable(gatherer, name, declaration);
  else if (declaration.kind == CXCursor_FieldDecl)
    note_member(gatherer, name, use, declaration);
  else if (use.kind == CXCursor_TypeRef && is_complete_early(gatherer, type))
    note_type(gatherer, name, spelling_of_type(gatherer->reader->arena, type), type);
}

/* ---- The walk ---- */

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData gatherer) {
  (void)parent;
  note_flag_facts(gatherer, cursor);
  if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
      cursor.kind == CXCursor_TypeRef)
    note_header_facts(gatherer, cursor);
  return CXChildVisit_Recurse;
}

void read_facts(struct reader *reader, const struct cursors *top) {
  struct gatherer gatherer = {.reader = reader};
  bool is_early = true;
  EACH (cursor, *top) {
    if (!clang_isDeclaration(cursor->kind))
      continue;
    const struct place place = start_of(reader, *cursor);
    if (!user_file_at(reader, place))
      continue;
    if (place.file == reader->unit->file)
      is_early &= cursor->kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(*cursor);
    else
      *map_address_slot(reader->arena, &gatherer.early_headers, place.file) =
          is_early ? reader : NULL;
    note_flag_facts(&gatherer, *cursor);
    clang_visitChildren(*cursor, visit, &gatherer);
  }
}
