/* A file that the compiler takes for C++ is parsed as C++, so that its types, conversions and
 * overloads are the compiler's. It is accepted only if the tree of C can say all that it means. */
#include "analyzer/ir/arithmetic.h"
#include "analyzer/source/clang.h"

/* Those whose parameters and result are all of one real type. */
static const char *const REAL_FUNCTIONS[] = {
    "acos",     "acosh", "asin", "asinh", "atan",      "atan2",     "atanh",  "cbrt",      "ceil",
    "copysign", "cos",   "cosh", "erf",   "erfc",      "exp",       "exp2",   "expm1",     "fabs",
    "fdim",     "floor", "fma",  "fmax",  "fmin",      "fmod",      "hypot",  "lgamma",    "log",
    "log10",    "log1p", "log2", "logb",  "nearbyint", "nextafter", "pow",    "remainder", "rint",
    "round",    "sin",   "sinh", "sqrt",  "tan",       "tanh",      "tgamma", "trunc"};

static const struct {
  enum CXTypeKind type;
  const char *name;
} ABSOLUTE_VALUES[] = {{CXType_Long, "labs"},
                       {CXType_LongLong, "llabs"},
                       {CXType_Float, "fabsf"},
                       {CXType_Double, "fabs"}};

static enum CXTypeKind kind_of(CXType type) {
  return clang_getCanonicalType(type).kind;
}

/* ---- Names ---- */

const char *mangled_name(struct reader *reader, CXCursor declaration) {
  if (!reader->unit->is_cpp)
    return NULL;
  const char *symbol = take_string(reader->arena, clang_Cursor_getMangling(declaration));
  return starts_with(symbol, "_Z") ? symbol : NULL;
}

static bool is_library_overload(struct reader *reader, CXCursor declaration) {
  return reader->unit->is_cpp && is_from_system(reader, declaration) &&
         mangled_name(reader, declaration);
}

/* The library's templates convert their arguments to the type of the result. */
static bool computes_in_result_type(CXCursor function) {
  const CXType type = clang_getCursorType(function);
  bool is_uniform = true;
  for (int index = 0; index < clang_getNumArgTypes(type); index++)
    is_uniform &=
        kind_of(clang_getArgType(type, (unsigned)index)) == kind_of(clang_getResultType(type));
  return is_uniform || clang_Cursor_getNumTemplateArguments(function) > 0;
}

const char *name_in_c(struct reader *reader, CXCursor function) {
  const char *name = cursor_name(reader->arena, function);
  if (!is_library_overload(reader, function))
    return name;
  const enum CXTypeKind result = kind_of(clang_getCursorResultType(function));
  for (size_t index = 0; index < COUNT(ABSOLUTE_VALUES) && equal(name, "abs"); index++)
    if (ABSOLUTE_VALUES[index].type == result)
      return ABSOLUTE_VALUES[index].name;
  if (!IS_AMONG(name, REAL_FUNCTIONS) || !computes_in_result_type(function) ||
      (result != CXType_Float && result != CXType_Double) ||
      (equal(name, "hypot") && clang_Cursor_getNumArguments(function) > 2))
    return NULL;
  return result == CXType_Float ? format(reader->arena, "%sf", name) : name;
}

/* ---- Calls that C does not have ---- */

static bool is_implicit_assignment(CXCursor method) {
  return method.kind == CXCursor_CXXMethod && clang_CXXMethod_isDefaulted(method) &&
         (clang_CXXMethod_isCopyAssignmentOperator(method) ||
          clang_CXXMethod_isMoveAssignmentOperator(method));
}

bool is_default_construction(struct reader *reader, CXCursor cursor) {
  return cursor.kind == CXCursor_CallExpr &&
         clang_getCursorReferenced(cursor).kind == CXCursor_Constructor &&
         !children_of(reader->arena, cursor).count;
}

static const struct expression *converted(struct reader *reader, const struct expression *value,
                                          const struct type *type) {
  struct expression *conversion = NEW(reader->arena, struct expression, .kind = EXPRESSION_CONVERT,
                                      .type = type, .place = value->place);
  APPEND(reader->arena, &conversion->operands, value);
  return conversion;
}

void adapt_arguments(struct reader *reader, struct expression *call, CXCursor cursor) {
  const CXCursor target = clang_getCursorReferenced(cursor);
  if (target.kind == CXCursor_FunctionDecl && is_library_overload(reader, target))
    for (size_t index = 1; index < call->operands.count; index++)
      call->operands.items[index] = converted(reader, operand(call, index), call->type);
}

const struct expression *lower_struct_copy(struct reader *reader, CXCursor call) {
  const CXCursor target = clang_getCursorReferenced(call);
  const int count = clang_Cursor_getNumArguments(call);
  if (target.kind == CXCursor_Constructor && count == 1)
    return converted(reader, lower_expression(reader, clang_Cursor_getArgument(call, 0)),
                     lower_type(reader, clang_getCursorType(call)));
  if (!is_implicit_assignment(target) || count != 2)
    return NULL;
  struct expression *assignment = new_expression(reader, EXPRESSION_ASSIGN, call);
  for (unsigned index = 0; index < 2; index++)
    APPEND(reader->arena, &assignment->operands,
           lower_expression(reader, clang_Cursor_getArgument(call, index)));
  note_assignment(operand(assignment, 0));
  return assignment;
}

/* ---- What the parser's tree may hold ---- */

static bool refuse(struct reader *reader, struct place place, const char *what) {
  diagnose(reader->diagnostics, SEVERITY_ERROR, place,
           "%s; Weft reads a C++ file only if it is plain C", what);
  return true;
}

static bool is_kind_of_c(enum CXCursorKind kind) {
  static const enum CXCursorKind ranges[][2] = {
      {CXCursor_UnexposedDecl, CXCursor_UnionDecl},
      {CXCursor_EnumDecl, CXCursor_ParmDecl},
      {CXCursor_TypedefDecl, CXCursor_TypedefDecl},
      {CXCursor_StaticAssert, CXCursor_StaticAssert},
      {CXCursor_TypeRef, CXCursor_TypeRef},
      {CXCursor_NamespaceRef, CXCursor_LabelRef},
      {CXCursor_UnexposedExpr, CXCursor_CallExpr},
      {CXCursor_IntegerLiteral, CXCursor_GNUNullExpr},
      {CXCursor_CXXBoolLiteralExpr, CXCursor_CXXBoolLiteralExpr},
      {CXCursor_UnaryExpr, CXCursor_UnaryExpr},
      {CXCursor_UnexposedStmt, CXCursor_GCCAsmStmt},
      {CXCursor_NullStmt, CXCursor_DeclStmt},
      {CXCursor_FirstAttr, CXCursor_LastAttr}};
  for (size_t index = 0; index < COUNT(ranges); index++)
    if (ranges[index][0] <= kind && kind <= ranges[index][1])
      return true;
  return false;
}

static bool is_type_of_c(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Pointer)
    return is_type_of_c(clang_getPointeeType(type));
  if (type.kind == CXType_Record)
    return clang_Type_getSizeOf(type) < 0 ||
           (clang_isPODType(type) && clang_Type_getNumTemplateArguments(type) < 0);
  if (clang_getArrayElementType(type).kind != CXType_Invalid)
    return is_type_of_c(clang_getArrayElementType(type));
  return type.kind != CXType_LValueReference && type.kind != CXType_RValueReference &&
         type.kind != CXType_MemberPointer && type.kind != CXType_NullPtr;
}

static bool is_name_of_c(struct reader *reader, CXCursor declaration) {
  if (declaration.kind == CXCursor_FunctionDecl)
    return name_in_c(reader, declaration);
  if (declaration.kind == CXCursor_VarDecl)
    return !is_library_overload(reader, declaration);
  return declaration.kind == CXCursor_ParmDecl || declaration.kind == CXCursor_FieldDecl ||
         declaration.kind == CXCursor_EnumConstantDecl;
}

struct inspection {
  struct reader *reader;
  struct map symbols; /* of functions, by name */
};

static const char *fault_of_function(struct inspection *inspection, CXCursor function) {
  struct reader *reader = inspection->reader;
  const char *name = cursor_name(reader->arena, function);
  const char *symbol = take_string(reader->arena, clang_Cursor_getMangling(function));
  void **earlier = map_name_slot(reader->arena, &inspection->symbols, name);
  if (*name_end(name) || starts_with(name, "operator ") || (*earlier && !equal(*earlier, symbol)))
    return format(reader->arena, "'%s' is overloaded", name);
  *earlier = (void *)symbol;
  return is_type_of_c(clang_getCursorResultType(function)) ? NULL : "C has no such result type";
}

/* NULL if C has the same. */
static const char *fault_of(struct inspection *inspection, CXCursor cursor, CXCursor parent) {
  struct reader *reader = inspection->reader;
  const CXCursor named = clang_getCursorReferenced(cursor);
  if (!is_kind_of_c(cursor.kind))
    return "C has no such construct";
  if (!is_type_of_c(clang_getCursorType(cursor)))
    return "C has no such type";
  if (cursor.kind == CXCursor_FunctionDecl)
    return fault_of_function(inspection, cursor);
  if (cursor.kind == CXCursor_ParmDecl &&
      !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)))
    return "C has no default arguments";
  if (cursor.kind == CXCursor_VarDecl && parent.kind != CXCursor_DeclStmt &&
      parent.kind != CXCursor_TranslationUnit)
    return "C cannot declare a variable here";
  const bool names = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr;
  if (names && !is_name_of_c(reader, named) &&
      !(cursor.kind == CXCursor_DeclRefExpr && is_implicit_assignment(named)))
    return format(reader->arena, "this '%s' is not C's", cursor_name(reader->arena, named));
  return NULL;
}

static enum CXChildVisitResult inspect(CXCursor cursor, CXCursor parent, CXClientData data) {
  struct inspection *inspection = data;
  const char *fault = fault_of(inspection, cursor, parent);
  if (fault)
    refuse(inspection->reader, start_of(inspection->reader, cursor), fault);
  return fault ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool has_syntax_of_c(struct reader *reader, const struct cursors *top) {
  struct inspection inspection = {.reader = reader};
  const CXCursor root = clang_getTranslationUnitCursor(reader->clang);
  EACH (cursor, *top)
    if (!clang_isPreprocessing(cursor->kind) && user_file_at(reader, start_of(reader, *cursor)) &&
        (inspect(*cursor, root, &inspection) == CXChildVisit_Break ||
         clang_visitChildren(*cursor, inspect, &inspection)))
      return false;
  return true;
}

/* ---- What looks like C, but has a meaning only in C++ ---- */

static bool is_lvalue_only_in_cpp(const struct expression *expression) {
  if (expression->kind == EXPRESSION_MEMBER)
    return is_lvalue_only_in_cpp(operand(expression, 0));
  return expression->kind == EXPRESSION_CONDITIONAL || expression->kind == EXPRESSION_COMMA ||
         expression->kind == EXPRESSION_ASSIGN;
}

static bool is_same_object(const struct expression *first, const struct expression *second) {
  if (first->kind == EXPRESSION_MEMBER && second->kind == EXPRESSION_MEMBER)
    return first->member.offset == second->member.offset &&
           is_same_object(operand(first, 0), operand(second, 0));
  return first->kind == EXPRESSION_VARIABLE && second->kind == EXPRESSION_VARIABLE &&
         first->variable == second->variable;
}

static bool loads(const struct expression *expression, void *object) {
  return (expression->kind == EXPRESSION_CONVERT || expression->kind == EXPRESSION_ASSIGN) &&
         is_same_object(operand(expression, 0), object);
}

struct race {
  struct arena *arena;
  const struct expression *other;
  struct map visited; /* functions */
};

static bool changes_other(const struct expression *expression, void *context) {
  struct race *race = context;
  if (expression->kind == EXPRESSION_ASSIGN)
    return any_subexpression(race->other, loads, (void *)operand(expression, 0));
  if (expression->kind != EXPRESSION_FUNCTION || !expression->function->body ||
      map_find_address(&race->visited, expression->function))
    return false;
  *map_address_slot(race->arena, &race->visited, expression->function) = race;
  return any_expression(expression->function->body, changes_other, race);
}

/* C++17 orders the operands of assignments, shifts and subscripts, as in `a[n++] = n`. */
static bool depends_on_order(const struct expression *expression) {
  const bool is_ordered =
      expression->kind == EXPRESSION_ASSIGN ||
      (expression->kind == EXPRESSION_BINARY &&
       (is_shift(expression->operator_kind) || expression->type->kind == TYPE_POINTER));
  struct arena scratch = {0};
  bool found = false;
  for (size_t side = 0; side < 2 && is_ordered; side++)
    found |= any_subexpression(operand(expression, side), changes_other,
                               &(struct race){&scratch, operand(expression, 1 - side), {0}});
  arena_free(&scratch);
  return found;
}

static bool refuse_expression(const struct expression *expression, void *reader) {
  const enum expression_kind kind = expression->kind;
  const bool needs_lvalue = kind == EXPRESSION_ASSIGN || kind == EXPRESSION_ADDRESS;
  const bool yields_operand = kind == EXPRESSION_CONDITIONAL || kind == EXPRESSION_COMMA;
  if ((needs_lvalue && is_lvalue_only_in_cpp(operand(expression, 0))) ||
      (yields_operand && operand(expression, 1)->type->kind == TYPE_ARRAY))
    return refuse(reader, expression->place, "in C this is a value, not an object");
  if (kind == EXPRESSION_FUNCTION && starts_with(expression->function->name, "freia_"))
    return refuse(reader, expression->place, "FREIA is not rewritten in C++");
  return depends_on_order(expression) &&
         refuse(reader, expression->place, "C does not say which operand comes first here");
}

static bool is_computed_late(const struct expression *expression, void *unused) {
  (void)unused;
  const struct expression *value =
      expression->kind == EXPRESSION_CONVERT ? operand(expression, 0) : expression;
  const bool is_load = value != expression &&
                       (value->kind == EXPRESSION_VARIABLE || value->kind == EXPRESSION_MEMBER ||
                        value->kind == EXPRESSION_DEREFERENCE);
  return (is_load && !is_const(value->type)) || value->kind == EXPRESSION_CALL ||
         value->kind == EXPRESSION_ASSIGN ||
         (value->kind == EXPRESSION_VARIABLE && is_local(value->variable));
}

static bool refuse_initializers(struct reader *reader, const struct variables *variables) {
  EACH (variable, *variables)
    if (!is_local(*variable) && any_subexpression((*variable)->initializer, is_computed_late, NULL))
      return refuse(reader, (*variable)->place, "C would need a constant to initialise this");
  return false;
}

void check_meaning_of_c(struct reader *reader) {
  const struct unit *unit = reader->unit;
  if (any_in_unit(unit, refuse_expression, reader) ||
      refuse_initializers(reader, &unit->initialized))
    return;
  EACH (function, unit->functions)
    if (refuse_initializers(reader, &(*function)->locals))
      return;
}
