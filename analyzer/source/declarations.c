/* Variables and functions. Each is lowered once, when it is first met. */
#include "analyzer/source/clang.h"

#include <string.h>

static void **slot_of(struct reader *reader, CXCursor declaration) {
  return map_address_slot(reader->arena, &reader->declarations,
                          clang_getCanonicalCursor(declaration).data[0]);
}

static enum storage storage_of(CXCursor declaration) {
  if (declaration.kind == CXCursor_ParmDecl)
    return STORAGE_PARAMETER;
  if (clang_getCursorLinkage(declaration) == CXLinkage_External)
    return STORAGE_EXTERNAL;
  return clang_Cursor_hasVarDeclGlobalStorage(declaration) ? STORAGE_STATIC : STORAGE_AUTOMATIC;
}

static bool is_written_by_user(struct reader *reader, CXCursor cursor) {
  return user_file_at(reader, expansion_place(reader, clang_getCursorLocation(cursor)));
}

/* The user's `asm("other")` makes one of the system's names mean something else. */
bool is_from_system(struct reader *reader, CXCursor declaration) {
  if (is_written_by_user(reader, clang_getCanonicalCursor(declaration)))
    return false;
  const struct cursors children = children_of(reader->arena, declaration);
  EACH (child, children)
    if (child->kind == CXCursor_AsmLabelAttr && is_written_by_user(reader, *child))
      return false;
  return true;
}

static bool means_restrict(const struct source *source, const char *word) {
  static const char *const words[] = {"restrict", "__restrict", "__restrict__"};
  const struct macro *macro = map_find_name(&source->macros, word);
  if (is_users(macro))
    return !macro->is_redefined && macro->body.count == 1 && IS_AMONG(macro->body.items[0], words);
  return IS_AMONG(word, words);
}

/* libclang does not show the qualifiers inside a parameter's brackets. */
static bool has_restrict_in_brackets(const struct reader *reader, const struct variable *array) {
  const struct user_file *file = user_file_at(reader, array->place);
  const size_t name = file ? token_at(file, array->place.offset) : 0;
  if (!file || name + 2 >= file->tokens.count || !equal(file->tokens.items[name + 1].spelling, "["))
    return false;
  for (size_t index = name + 2; index < file->tokens.count && file->tokens.items[index].is_name;
       index++)
    if (means_restrict(reader->unit->source, file->tokens.items[index].spelling))
      return true;
  return false;
}

static void adjust_parameter(struct reader *reader, struct variable *parameter) {
  const struct type *type = parameter->type;
  parameter->type = decayed(reader, type);
  if (type->kind != TYPE_ARRAY)
    return;
  parameter->declared_size = type->size > 0 ? type->size : 0;
  ((struct type *)parameter->type)->is_restrict = has_restrict_in_brackets(reader, parameter);
}

/* A parameter that is written as an array or a function is a pointer. */
static const char *spell_type(struct reader *reader, CXCursor declaration,
                              const struct type *type) {
  const bool is_parameter = declaration.kind == CXCursor_ParmDecl;
  const bool by_element = type->kind == TYPE_ARRAY && (is_parameter || type->size < 0);
  CXType written = clang_getCursorType(declaration);
  if (by_element && clang_getArrayElementType(written).kind == CXType_Invalid)
    written = clang_getCanonicalType(written);
  const char *spelling =
      spelling_of_type(reader->arena, by_element ? clang_getArrayElementType(written) : written);
  return is_parameter && (by_element || type->kind == TYPE_FUNCTION)
             ? format(reader->arena, "__typeof__(%s) *", spelling)
             : spelling;
}

struct variable *lower_variable(struct reader *reader, CXCursor declaration) {
  void **slot = slot_of(reader, declaration);
  if (*slot)
    return *slot;
  const struct type *type = lower_type(reader, clang_getCursorType(declaration));
  const enum storage storage = storage_of(declaration);
  struct variable *variable = NEW(
      reader->arena, struct variable, .name = cursor_name(reader->arena, declaration), .type = type,
      .storage = storage, .place = expansion_place(reader, clang_getCursorLocation(declaration)),
      .unit = reader->unit,
      .is_from_system = storage == STORAGE_EXTERNAL && is_from_system(reader, declaration),
      .is_register = clang_Cursor_getStorageClass(declaration) == CX_SC_Register,
      .is_thread_local = clang_getCursorTLSKind(declaration) != CXTLS_None);
  *slot = variable;
  if (storage == STORAGE_PARAMETER)
    adjust_parameter(reader, variable);
  if (clang_getCursorLinkage(declaration) != CXLinkage_NoLinkage) {
    *map_name_slot(reader->arena, &reader->linked_variables, variable->name) = variable;
  } else if (reader->function) {
    variable->function = reader->function;
    variable->declaration = reader->statement;
    variable->spelling = spell_type(reader, declaration, type);
    APPEND(reader->arena, &reader->function->locals, variable);
  }
  return variable;
}

/* An earlier `extern` inside some function does not let other functions name it. */
static void add_global(struct reader *reader, struct variable *variable, CXCursor declaration) {
  void **slot = map_name_slot(reader->arena, &reader->unit->globals, variable->name);
  if (!*slot)
    variable->place = expansion_place(reader, clang_getCursorLocation(declaration));
  *slot = variable;
}

void define_variable(struct reader *reader, CXCursor declaration) {
  struct variable *variable = lower_variable(reader, declaration);
  variable->has_hidden_uses |= has_hidden_uses(reader, declaration, variable->name) ||
                               has_string(&reader->aliased_names, variable->name);
  variable->alignment = stated_alignment(reader, declaration);
  if (reader->function)
    reader->function->has_cleanup |= variable->has_hidden_uses && is_local(variable);
  else
    add_global(reader, variable, declaration);
  const CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
  if (variable->type->size < 0) /* as after `extern int table[];` */
    variable->type = lower_type(reader, clang_getCursorType(declaration));
  if (clang_Cursor_isNull(initializer) || is_default_construction(reader, initializer))
    return;
  variable->type = lower_type(reader, clang_getCursorType(declaration)); /* now complete */
  variable->initializer = lower_initializer(reader, initializer, variable);
  if (!reader->function)
    APPEND(reader->arena, &reader->unit->initialized, variable);
}

/* With typeof it may name another parameter, which only the function's own text can. */
static const char *spell_formal(struct arena *arena, CXType type) {
  const char *spelling = spelling_of_type(arena, type);
  return strstr(spelling, "typeof") ? spelling_of_type(arena, clang_getCanonicalType(type))
                                    : spelling;
}

static void read_formals(struct reader *reader, struct function *function, CXCursor declaration) {
  function->declared = start_of(reader, clang_getCanonicalCursor(declaration));
  const CXType type = clang_getCursorType(declaration);
  for (int index = 0; index < clang_getNumArgTypes(type); index++) {
    const CXType formal = clang_getArgType(type, (unsigned)index);
    APPEND(reader->arena, &function->formals,
           (struct formal){decayed(reader, lower_type(reader, formal)),
                           spell_formal(reader->arena, formal)});
  }
}

struct function *lower_function(struct reader *reader, CXCursor declaration) {
  static const char *const never_returning[] = {
      "exit",          "_Exit", "_exit", "abort",          "quick_exit",
      "__assert_fail", "err",   "errx",  "__builtin_trap", "__builtin_unreachable"};
  void **slot = slot_of(reader, declaration);
  if (!*slot) {
    const char *name = name_in_c(reader, declaration);
    if (!name)
      name = cursor_name(reader->arena, declaration);
    struct function *function = NEW(
        reader->arena, struct function, .name = name, .unit = reader->unit,
        .result = lower_type(reader, clang_getCursorResultType(declaration)),
        .is_static = clang_getCursorLinkage(declaration) == CXLinkage_Internal,
        .is_variadic =
            clang_isFunctionTypeVariadic(clang_getCanonicalType(clang_getCursorType(declaration))),
        .is_from_system = starts_with(name, "__builtin_") || is_from_system(reader, declaration),
        .is_replaceable = has_hidden_uses(reader, declaration, name) ||
                          has_hidden_uses(reader, clang_getCanonicalCursor(declaration), name));
    function->symbol = function->is_from_system ? NULL : mangled_name(reader, declaration);
    function->never_returns = IS_AMONG(name, never_returning);
    function->is_noreturn = is_noreturn(reader, declaration);
    if (!function->is_from_system)
      read_formals(reader, function, declaration);
    if (function->is_from_system && !starts_with(name, "freia_"))
      *map_name_slot(reader->arena, &reader->unit->source->system_functions, name) = function;
    reader->unit->uses_library |= starts_with(name, "freia_");
    *slot = function;
  }
  return *slot;
}

/* With any `extern "C"` before it, which libclang leaves out. */
static struct place start_of_definition(struct reader *reader, CXCursor definition) {
  struct place place = start_of(reader, definition);
  const struct user_file *file = user_file_at(reader, place);
  const size_t index = token_at(file, place.offset);
  if (index > 1 && equal(file->tokens.items[index - 1].spelling, "\"C\"") &&
      file->tokens.items[index - 1].role == TOKEN_CODE)
    place.offset = file->tokens.items[index - 2].begin;
  return place;
}

void declare_function(struct reader *reader, CXCursor declaration) {
  const struct place place = start_of(reader, declaration);
  if (start_of_task_pragmas(reader, place) == place.offset)
    return;
  struct function *function = lower_function(reader, declaration);
  function->is_process |= take_function_pragma(reader, function, place, PRAGMA_PROCESS);
}

static bool may_act(struct arena *arena, CXCursor cursor) {
  const enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(cursor);
  bool acts = cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_CompoundAssignOperator ||
              clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign ||
              (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec);
  const struct cursors children = children_of(arena, cursor);
  EACH (child, children)
    acts |= may_act(arena, *child);
  return acts;
}

static void read_body(struct reader *reader, struct function *function, CXCursor definition) {
  struct cursors acting = {0};
  for (int index = 0; index < clang_Cursor_getNumArguments(definition); index++) {
    const CXCursor parameter = clang_Cursor_getArgument(definition, (unsigned)index);
    APPEND(reader->arena, &function->parameters, lower_variable(reader, parameter));
    if (may_act(reader->arena, parameter))
      APPEND(reader->arena, &acting, parameter);
  }
  const struct cursors children = children_of(reader->arena, definition);
  EACH (child, children)
    if (child->kind == CXCursor_CompoundStmt)
      function->body = lower_function_body(reader, *child, &acting);
}

void define_function(struct reader *reader, CXCursor definition) {
  struct function *function = lower_function(reader, definition);
  const CXType type = clang_getCanonicalType(clang_getCursorType(definition));
  function->place = start_of_definition(reader, definition);
  function->before = cut_before_definition(reader, function->place);
  function->is_off = take_marking(reader, function->place) == MARKING_OFF;
  function->has_tasks = take_function_pragma(reader, function, function->place, PRAGMA_TASKS);
  function->is_process |= take_function_pragma(reader, function, function->place, PRAGMA_PROCESS);
  function->is_replaceable |= has_hidden_uses(reader, definition, function->name);
  function->is_variadic = type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type);
  function->never_returns = false;
  function->is_constructor = is_declared_with(reader, definition, "constructor");
  function->is_destructor = is_declared_with(reader, definition, "destructor");
  APPEND(reader->arena, &reader->unit->functions, function);
  *map_name_slot(reader->arena, &reader->unit->definitions, function->name) = function;

  reader->function = function;
  reader->labels = (struct map){0};
  read_body(reader, function, definition);
  resolve_gotos(reader);
  find_cuts(reader, function);
  reader->function = NULL;
}
