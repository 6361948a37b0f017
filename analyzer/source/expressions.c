#include "analyzer/source/clang.h"

#include <stdlib.h>
#include <string.h>

struct expression *new_expression(struct reader *reader, enum expression_kind kind,
                                  CXCursor cursor) {
  return NEW(reader->arena, struct expression, .kind = kind, .place = start_of(reader, cursor),
             .type = lower_type(reader, clang_getCursorType(cursor)));
}

/* libclang shows the type of an array parameter, and of values made from it, as an array. */
static struct expression *new_value(struct reader *reader, enum expression_kind kind,
                                    CXCursor cursor) {
  struct expression *value = new_expression(reader, kind, cursor);
  value->type = decayed(reader, value->type);
  return value;
}

static struct expression *with(struct reader *reader, struct expression *parent,
                               const struct expression *child) {
  APPEND(reader->arena, &parent->operands, child);
  return parent;
}

static struct cursors operand_cursors(struct reader *reader, CXCursor cursor) {
  struct cursors children = children_of(reader->arena, cursor);
  size_t kept = 0;
  EACH (child, children)
    if (clang_isExpression(child->kind))
      children.items[kept++] = *child;
  children.count = kept;
  return children;
}

static struct expression *with_operands(struct reader *reader, struct expression *parent,
                                        CXCursor cursor) {
  const struct cursors children = operand_cursors(reader, cursor);
  EACH (child, children)
    with(reader, parent, lower_expression(reader, *child));
  return parent;
}

void note_assignment(const struct expression *lvalue) {
  struct variable *variable = (struct variable *)host_variable(lvalue);
  if (variable)
    variable->is_assigned = true;
}

const struct expression *lower_opaque(struct reader *reader, CXCursor cursor) {
  struct expression *opaque = new_expression(reader, EXPRESSION_OPAQUE, cursor);
  const struct cursors children = children_of(reader->arena, cursor);
  EACH (child, children) {
    if (clang_isExpression(child->kind))
      with(reader, opaque, lower_expression(reader, *child));
    else if (!clang_isReference(child->kind))
      with(reader, opaque, lower_opaque(reader, *child));
    if (reader->function && (clang_isStatement(child->kind) || child->kind == CXCursor_LabelRef))
      reader->function->is_irregular = true;
  }
  EACH (child, opaque->operands)
    note_assignment(*child);
  return opaque;
}

bool constant_integer(CXCursor cursor, int64_t *value) {
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  const bool found = result && clang_EvalResult_getKind(result) == CXEval_Int;
  if (found)
    *value = clang_EvalResult_isUnsignedInt(result)
                 ? (int64_t)clang_EvalResult_getAsUnsigned(result)
                 : clang_EvalResult_getAsLongLong(result);
  clang_EvalResult_dispose(result);
  return found;
}

static const struct expression *lower_integer(struct reader *reader, CXCursor cursor) {
  struct expression *integer = new_expression(reader, EXPRESSION_INTEGER, cursor);
  return integer->type->kind == TYPE_INTEGER && constant_integer(cursor, &integer->integer)
             ? integer
             : lower_opaque(reader, cursor);
}

const struct expression *lower_real(struct reader *reader, CXCursor cursor) {
  struct expression *real = new_expression(reader, EXPRESSION_REAL, cursor);
  CXEvalResult result = real->type->kind == TYPE_REAL ? clang_Cursor_Evaluate(cursor) : NULL;
  if (!result)
    return lower_opaque(reader, cursor);
  real->real = clang_EvalResult_getAsDouble(result);
  clang_EvalResult_dispose(result);
  return real;
}

/* libclang prints a literal's pieces as one, with simple and octal escapes. */
static const struct expression *lower_text(struct reader *reader, CXCursor cursor) {
  static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
  struct expression *literal = new_expression(reader, EXPRESSION_TEXT, cursor);
  const char *at = cursor_name(reader->arena, cursor);
  if (*at++ != '"')
    return literal;
  char *end = NEW_ARRAY(reader->arena, char, strlen(at) + 1);
  for (literal->text = end; at[0] && at[1]; at++) {
    const bool is_escaped = *at == '\\';
    at += is_escaped;
    if (is_escaped && *at >= '0' && *at <= '7') {
      *end++ = (char)strtol(arena_string(reader->arena, at, 3), NULL, 8);
      at += 2;
    } else {
      *end++ =
          *(is_escaped && strchr(letters, *at) ? &controls[strchr(letters, *at) - letters] : at);
    }
  }
  return literal;
}

static const struct expression *lower_name(struct reader *reader, CXCursor cursor) {
  const CXCursor declaration = clang_getCursorReferenced(cursor);
  if (declaration.kind == CXCursor_EnumConstantDecl)
    return lower_integer(reader, cursor);
  if (declaration.kind == CXCursor_FunctionDecl) {
    struct expression *name = new_expression(reader, EXPRESSION_FUNCTION, cursor);
    struct function *function = lower_function(reader, declaration);
    function->mentions++;
    if (reader->function && (strstr(function->name, "setjmp") || equal(function->name, "vfork") ||
                             ends_with(function->name, "context")))
      reader->function->is_irregular = true;
    name->function = function;
    return name;
  }
  struct expression *name = new_expression(reader, EXPRESSION_VARIABLE, cursor);
  name->variable = lower_variable(reader, declaration);
  if (name->variable->storage == STORAGE_PARAMETER)
    name->type = name->variable->type;
  return name;
}

static const struct expression *dereference(struct reader *reader, CXCursor cursor,
                                            const struct expression *pointer) {
  struct expression *target = new_expression(reader, EXPRESSION_DEREFERENCE, cursor);
  if (pointer->type->kind == TYPE_POINTER)
    target->type = pointer->type->element;
  else
    target->kind = EXPRESSION_OPAQUE; /* a vector's lane */
  return with(reader, target, pointer);
}

static const struct expression *lower_subscript(struct reader *reader, CXCursor cursor) {
  struct expression *sum =
      with_operands(reader, new_expression(reader, EXPRESSION_BINARY, cursor), cursor);
  if (operand(sum, 1)->type->kind == TYPE_POINTER) { /* 1[k] */
    const struct expression *index = operand(sum, 0);
    sum->operands.items[0] = operand(sum, 1);
    sum->operands.items[1] = index;
  }
  sum->operator_kind = OPERATOR_ADD;
  sum->type = operand(sum, 0)->type;
  if (sum->type->kind != TYPE_POINTER)
    note_assignment(operand(sum, 0));
  return dereference(reader, cursor, sum);
}

/* Also looks into anonymous structs, whose names are empty or say where they are. */
static bool find_member(struct field record, const char *name, struct field *member) {
  for (int64_t index = 0; index < part_count(record.type); index++) {
    *member = part_of(record, index);
    const bool is_anonymous = !*member->name || strchr(member->name, '(');
    if (is_anonymous ? member->type->kind == TYPE_STRUCT && find_member(*member, name, member)
                     : equal(member->name, name))
      return true;
  }
  return false;
}

static const struct expression *lower_member(struct reader *reader, CXCursor cursor) {
  const struct cursors children = operand_cursors(reader, cursor);
  if (children.count != 1)
    return lower_opaque(reader, cursor);
  const struct expression *record = lower_expression(reader, children.items[0]);
  if (record->type->kind == TYPE_POINTER)
    record = dereference(reader, cursor, record);
  const char *name = cursor_name(reader->arena, cursor);
  struct expression *member =
      with(reader, new_expression(reader, EXPRESSION_OPAQUE, cursor), record);
  if (find_member(whole(record->type), name, &member->member))
    member->kind = EXPRESSION_MEMBER;
  else /* it is in an anonymous union */
    note_assignment(record);
  return member;
}

static const struct expression *convert(struct reader *reader, CXCursor cursor,
                                        const struct expression *value) {
  const bool decays = value->type->kind == TYPE_ARRAY || value->type->kind == TYPE_FUNCTION ||
                      value->kind == EXPRESSION_FUNCTION; /* a builtin has a type of its own */
  struct expression *converted =
      new_value(reader, decays ? EXPRESSION_ADDRESS : EXPRESSION_CONVERT, cursor);
  if (decays && converted->type->kind != TYPE_POINTER)
    converted->type = decayed(reader, value->type);
  return with(reader, converted, value);
}

static const struct expression *lower_cast(struct reader *reader, CXCursor cursor) {
  const struct cursors children = operand_cursors(reader, cursor);
  /* Any other child is the size of an array in the type. */
  return children.count == 1 ? convert(reader, cursor, lower_expression(reader, children.items[0]))
                             : lower_opaque(reader, cursor);
}

/* An implicit conversion has one child with its own extent. So can va_arg, which is none. */
static const struct expression *lower_unexposed(struct reader *reader, CXCursor cursor) {
  const struct cursors children = children_of(reader->arena, cursor);
  if (children.count != 1 || !clang_isExpression(children.items[0].kind) ||
      !clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(children.items[0])) ||
      is_argument_list(lower_type(reader, clang_getCursorType(children.items[0]))))
    return lower_opaque(reader, cursor);
  return convert(reader, cursor, lower_expression(reader, children.items[0]));
}

static const struct expression *lower_step(struct reader *reader, CXCursor cursor,
                                           enum operator_kind kind, bool is_postfix) {
  struct expression *step =
      with_operands(reader, new_value(reader, EXPRESSION_ASSIGN, cursor), cursor);
  struct expression *one = NEW(reader->arena, struct expression, .kind = EXPRESSION_INTEGER,
                               .type = int_type, .place = step->place, .integer = 1);
  /* The right operand of a compound assignment has the type that the sum is made in. */
  struct expression *amount = with(reader, new_value(reader, EXPRESSION_CONVERT, cursor), one);
  amount->type = step->type->kind == TYPE_POINTER ? int_type : promoted_type(amount->type);
  step->operator_kind = kind;
  step->is_postfix = is_postfix;
  note_assignment(operand(step, 0));
  return with(reader, step, amount);
}

static const struct expression *only_operand(struct reader *reader, CXCursor cursor) {
  const struct cursors children = operand_cursors(reader, cursor);
  return children.count == 1 ? lower_expression(reader, children.items[0])
                             : lower_opaque(reader, cursor);
}

static const struct expression *lower_unary(struct reader *reader, CXCursor cursor) {
  static const enum expression_kind kinds[] = {[CXUnaryOperator_AddrOf] = EXPRESSION_ADDRESS,
                                               [CXUnaryOperator_Plus] = EXPRESSION_CONVERT,
                                               [CXUnaryOperator_Minus] = EXPRESSION_NEGATE,
                                               [CXUnaryOperator_Not] = EXPRESSION_COMPLEMENT,
                                               [CXUnaryOperator_LNot] = EXPRESSION_NOT};
  const enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
  switch (kind) {
  case CXUnaryOperator_PostInc:
  case CXUnaryOperator_PreInc:
    return lower_step(reader, cursor, OPERATOR_ADD, kind == CXUnaryOperator_PostInc);
  case CXUnaryOperator_PostDec:
  case CXUnaryOperator_PreDec:
    return lower_step(reader, cursor, OPERATOR_SUBTRACT, kind == CXUnaryOperator_PostDec);
  case CXUnaryOperator_Deref:
    return dereference(reader, cursor, only_operand(reader, cursor));
  case CXUnaryOperator_Extension:
    return only_operand(reader, cursor);
  default:
    if (kind >= COUNT(kinds) || !kinds[kind])
      return lower_opaque(reader, cursor);
    return with_operands(reader, new_value(reader, kinds[kind], cursor), cursor);
  }
}

#define ARITHMETIC(clang, kind)                                                                    \
  [CXBinaryOperator_##clang] = {EXPRESSION_BINARY, OPERATOR_##kind},                               \
  [CXBinaryOperator_##clang##Assign] = {EXPRESSION_ASSIGN, OPERATOR_##kind}

static const struct binary_form {
  enum expression_kind kind;
  enum operator_kind operator_kind;
} BINARY_FORMS[] = {
    ARITHMETIC(Add, ADD),
    ARITHMETIC(Sub, SUBTRACT),
    ARITHMETIC(Mul, MULTIPLY),
    ARITHMETIC(Div, DIVIDE),
    ARITHMETIC(Rem, REMAINDER),
    ARITHMETIC(Shl, SHIFT_LEFT),
    ARITHMETIC(Shr, SHIFT_RIGHT),
    ARITHMETIC(And, AND),
    ARITHMETIC(Or, OR),
    ARITHMETIC(Xor, XOR),
    [CXBinaryOperator_EQ] = {EXPRESSION_BINARY, OPERATOR_EQUAL},
    [CXBinaryOperator_NE] = {EXPRESSION_BINARY, OPERATOR_UNEQUAL},
    [CXBinaryOperator_LT] = {EXPRESSION_BINARY, OPERATOR_LESS},
    [CXBinaryOperator_GE] = {EXPRESSION_BINARY, OPERATOR_AT_LEAST},
    [CXBinaryOperator_GT] = {EXPRESSION_BINARY, OPERATOR_GREATER},
    [CXBinaryOperator_LE] = {EXPRESSION_BINARY, OPERATOR_AT_MOST},
    [CXBinaryOperator_LAnd] = {EXPRESSION_AND, OPERATOR_NONE},
    [CXBinaryOperator_LOr] = {EXPRESSION_OR, OPERATOR_NONE},
    [CXBinaryOperator_Assign] = {EXPRESSION_ASSIGN, OPERATOR_NONE},
    [CXBinaryOperator_Comma] = {EXPRESSION_COMMA, OPERATOR_NONE},
};

static const struct expression *lower_binary(struct reader *reader, CXCursor cursor) {
  const struct binary_form form = BINARY_FORMS[clang_getCursorBinaryOperatorKind(cursor)];
  struct expression *binary = with_operands(reader, new_value(reader, form.kind, cursor), cursor);
  binary->operator_kind = form.operator_kind;
  if (form.kind == EXPRESSION_ASSIGN)
    note_assignment(operand(binary, 0));
  return binary;
}

static const struct expression *lower_literal(struct reader *reader, CXCursor cursor) {
  struct expression *literal =
      with_operands(reader, new_expression(reader, EXPRESSION_LITERAL, cursor), cursor);
  const struct expression *braces = operand(literal, literal->operands.count - 1);
  literal->variable =
      NEW(reader->arena, struct variable, .name = "a compound literal", .type = literal->type,
          .storage = reader->function ? STORAGE_AUTOMATIC : STORAGE_STATIC, .place = literal->place,
          .unit = reader->unit, .function = reader->function, .declaration = reader->statement,
          .initializer = braces, .is_assigned = true);
  return literal;
}

static const struct expression *lower_block(struct reader *reader, CXCursor cursor) {
  const struct cursors children = children_of(reader->arena, cursor);
  if (!reader->function || children.count != 1)
    return lower_opaque(reader, cursor);
  struct expression *block = new_value(reader, EXPRESSION_BLOCK, cursor);
  block->block = lower_statement(reader, children.items[0]);
  return block;
}

static const struct expression *lower_call(struct reader *reader, CXCursor cursor) {
  const struct expression *copy = lower_struct_copy(reader, cursor);
  if (copy || clang_getCursorReferenced(cursor).kind == CXCursor_Constructor)
    return copy ? copy : lower_opaque(reader, cursor);
  struct expression *call =
      with_operands(reader, new_value(reader, EXPRESSION_CALL, cursor), cursor);
  adapt_arguments(reader, call, cursor);
  return call;
}

const struct expression *lower_expression(struct reader *reader, CXCursor cursor) {
  switch (cursor.kind) {
  case CXCursor_IntegerLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXBoolLiteralExpr:
  case CXCursor_GNUNullExpr:
  case CXCursor_UnaryExpr: /* sizeof, _Alignof */
    return lower_integer(reader, cursor);
  case CXCursor_FloatingLiteral:
    return lower_real(reader, cursor);
  case CXCursor_StringLiteral:
    return lower_text(reader, cursor);
  case CXCursor_DeclRefExpr:
    return lower_name(reader, cursor);
  case CXCursor_ParenExpr:
    return only_operand(reader, cursor);
  case CXCursor_UnexposedExpr:
    return lower_unexposed(reader, cursor);
  case CXCursor_CStyleCastExpr:
    return lower_cast(reader, cursor);
  case CXCursor_UnaryOperator:
    return lower_unary(reader, cursor);
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
    return lower_binary(reader, cursor);
  case CXCursor_ConditionalOperator:
    return with_operands(reader, new_value(reader, EXPRESSION_CONDITIONAL, cursor), cursor);
  case CXCursor_ArraySubscriptExpr:
    return lower_subscript(reader, cursor);
  case CXCursor_MemberRefExpr:
    return lower_member(reader, cursor);
  case CXCursor_CallExpr:
    return lower_call(reader, cursor);
  case CXCursor_InitListExpr:
    return lower_braces(reader, cursor);
  case CXCursor_CompoundLiteralExpr:
    return lower_literal(reader, cursor);
  case CXCursor_StmtExpr:
    return lower_block(reader, cursor);
  default:
    return lower_opaque(reader, cursor);
  }
}
