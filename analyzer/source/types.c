/* Types. Each is lowered once, when it is first met. */
#include "analyzer/source/clang.h"

struct record_reader {
  struct reader *reader;
  struct type *record;
};

static enum CXVisitorResult add_field(CXCursor cursor, CXClientData data) {
  const struct record_reader *context = data;
  struct arena *arena = context->reader->arena;
  struct field field = whole(lower_type(context->reader, clang_getCursorType(cursor)));
  field.name = cursor_name(arena, cursor);
  field.offset = clang_Cursor_getOffsetOfField(cursor);
  const bool is_bit_field = clang_Cursor_isBitField(cursor);
  if (is_bit_field)
    field.width = clang_getFieldDeclBitWidth(cursor);
  if (*field.name || !is_bit_field) /* the others are padding */
    APPEND(arena, &context->record->fields, field);
  return CXVisit_Continue;
}

static void describe_number(struct type *type, CXType clang) {
  if (clang.kind == CXType_Enum)
    clang = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(clang)));
  if (clang.kind == CXType_Float || clang.kind == CXType_Double)
    type->kind = TYPE_REAL;
  else if (clang.kind >= CXType_Bool && clang.kind <= CXType_Int128 && type->size <= 8)
    type->kind = TYPE_INTEGER;
  type->is_signed = clang.kind >= CXType_Char_S;
  type->is_bool = clang.kind == CXType_Bool;
  type->is_plain_char = clang.kind == CXType_Char_S || clang.kind == CXType_Char_U;
}

static void describe_type(struct reader *reader, struct type *type, CXType clang) {
  switch (clang.kind) {
  case CXType_Void:
    type->kind = TYPE_VOID;
    break;
  case CXType_Pointer:
    type->kind = TYPE_POINTER;
    type->element = lower_type(reader, clang_getPointeeType(clang));
    break;
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
  case CXType_VariableArray:
    type->kind = TYPE_ARRAY;
    type->element = lower_type(reader, clang_getArrayElementType(clang));
    break;
  case CXType_Record: {
    const CXCursor declaration = clang_getTypeDeclaration(clang);
    type->kind = declaration.kind == CXCursor_UnionDecl ? TYPE_UNION : TYPE_STRUCT;
    type->tag = cursor_name(reader->arena, declaration);
    clang_Type_visitFields(clang, add_field, &(struct record_reader){reader, type});
    break;
  }
  case CXType_FunctionProto:
  case CXType_FunctionNoProto:
    type->kind = TYPE_FUNCTION;
    break;
  default:
    describe_number(type, clang);
  }
}

const struct type *lower_type(struct reader *reader, CXType type) {
  const CXType clang = clang_getCanonicalType(type);
  void **slot = map_address_slot(reader->arena, &reader->types, clang.data[0]);
  if (!*slot) {
    const bool has_size =
        clang.kind > CXType_Void && clang.kind != CXType_Overload && clang.kind != CXType_Dependent;
    *slot = NEW(reader->arena, struct type, .kind = TYPE_OTHER,
                .size = has_size ? clang_Type_getSizeOf(clang) : -1,
                .is_const = clang_isConstQualifiedType(clang),
                .is_volatile = clang_isVolatileQualifiedType(clang),
                .is_restrict = clang_isRestrictQualifiedType(clang));
    describe_type(reader, *slot, clang);
  }
  return *slot;
}

const struct type *decayed(struct reader *reader, const struct type *type) {
  if (type->kind != TYPE_ARRAY && type->kind != TYPE_FUNCTION)
    return type;
  return NEW(reader->arena, struct type, .kind = TYPE_POINTER, .size = address_type->size,
             .element = type->kind == TYPE_ARRAY ? type->element : type);
}
