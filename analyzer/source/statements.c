#include "analyzer/source/clang.h"

static struct statement *open_statement(struct reader *reader, enum statement_kind kind,
                                        CXCursor cursor) {
  struct statement *statement =
      NEW(reader->arena, struct statement, .kind = kind, .place = start_of(reader, cursor),
          .end = statement_end(reader, cursor), .parent = reader->statement,
          .number = (int)reader->function->statements.count);
  statement->marking = take_marking(reader, statement->place);
  reader->function->is_irregular |= statement->marking == MARKING_FOREIGN;
  statement->title = title_before(reader, statement->place);
  if (kind != STATEMENT_LABEL && kind != STATEMENT_CASE)
    take_task_pragmas(reader, statement->place, statement);
  APPEND(reader->arena, &reader->function->statements, statement);
  reader->statement = statement;
  return statement;
}

static struct statement *close_statement(struct reader *reader) {
  struct statement *statement = reader->statement;
  statement->last = (int)reader->function->statements.count - 1;
  reader->statement = (struct statement *)statement->parent;
  return statement;
}

static void add_child(struct reader *reader, const struct statement *child) {
  APPEND(reader->arena, &reader->statement->children, child);
}

static struct statement *enclosing(struct reader *reader, bool loops, bool switches) {
  const struct statement *outer = reader->statement;
  while (outer && !(loops && outer->kind == STATEMENT_LOOP) &&
         !(switches && outer->kind == STATEMENT_SWITCH))
    outer = outer->parent;
  return (struct statement *)outer;
}

static bool is_label(CXCursor cursor) {
  return cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_CaseStmt ||
         cursor.kind == CXCursor_DefaultStmt;
}

static void describe_case(struct reader *reader, struct statement *label,
                          const struct cursors *children) {
  label->match.is_default = children->count == 1;
  if (children->count > 1) {
    constant_integer(children->items[0], &label->match.low);
    constant_integer(children->items[children->count - 2], &label->match.high);
  }
  struct statement *owner = enclosing(reader, false, true);
  if (owner)
    APPEND(reader->arena, &owner->cases, label);
}

/* Adds a statement to the open block, each of its labels as a statement before it. */
static void add_to_block(struct reader *reader, CXCursor cursor) {
  enum marking marking = MARKING_NONE;
  const size_t first = reader->statement->children.count;
  while (is_label(cursor)) {
    const struct cursors children = children_of(reader->arena, cursor);
    const bool is_case = cursor.kind != CXCursor_LabelStmt;
    struct statement *label =
        open_statement(reader, is_case ? STATEMENT_CASE : STATEMENT_LABEL, cursor);
    label->end = label->place.offset + 1;
    if (is_case) {
      describe_case(reader, label, &children);
    } else {
      label->label = cursor_name(reader->arena, cursor);
      void **slot = map_name_slot(reader->arena, &reader->labels, label->label);
      reader->function->is_irregular |= *slot != NULL; /* __label__ */
      *slot = label;
    }
    marking = label->marking == MARKING_OFF ? MARKING_OFF : marking;
    add_child(reader, close_statement(reader));
    cursor = children.items[children.count - 1];
  }
  struct statement *statement = (struct statement *)lower_statement(reader, cursor);
  statement->marking = marking > statement->marking ? marking : statement->marking;
  const struct statements *labels = &reader->statement->children;
  for (size_t index = first; index < labels->count; index++)
    take_task_pragmas(reader, labels->items[index]->place, statement);
  add_child(reader, statement);
}

static void note_other_names(struct reader *reader, CXCursor declaration) {
  if (declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_EnumConstantDecl)
    APPEND(reader->arena, &reader->function->other_names, cursor_name(reader->arena, declaration));
  const struct cursors children = children_of(reader->arena, declaration);
  EACH (child, children)
    note_other_names(reader, *child);
}

static void describe_declaration(struct reader *reader, struct statement *statement,
                                 const struct cursors *children) {
  struct expression *sizes = NULL;
  EACH (child, *children) {
    const bool is_own =
        child->kind == CXCursor_VarDecl && clang_getCursorLinkage(*child) == CXLinkage_NoLinkage;
    statement->declaration.declares_more |= !is_own;
    if (is_own) {
      APPEND(reader->arena, &statement->declaration.variables, lower_variable(reader, *child));
      define_variable(reader, *child);
    } else {
      note_other_names(reader, *child);
    }
    const bool is_typed = is_own || child->kind == CXCursor_TypedefDecl;
    const struct type *type = is_typed ? lower_type(reader, clang_getCursorType(*child)) : NULL;
    while (type && type->element && type->size >= 0)
      type = type->element;
    if (type && type->kind == TYPE_ARRAY) { /* of variable length: its size is evaluated */
      sizes = sizes ? sizes : new_expression(reader, EXPRESSION_OPAQUE, *child);
      APPEND(reader->arena, &sizes->operands, lower_opaque(reader, *child));
    }
  }
  statement->expression = sizes;
}

/* libclang omits the missing parts of a `for`, so its two semicolons say which are there. */
static bool find_semicolons(struct reader *reader, struct place place, size_t semicolons[2]) {
  const struct user_file *file = user_file_at(reader, place);
  if (!file || expansion_at(file, place.offset))
    return false;
  int depth = 0, found = 0;
  for (size_t index = code_at(file, place.offset + 1); index < file->tokens.count && found < 2;
       index = code_at(file, file->tokens.items[index].end)) {
    const char *spelling = file->tokens.items[index].spelling;
    depth +=
        equal(spelling, "(") + equal(spelling, "{") - equal(spelling, ")") - equal(spelling, "}");
    if (depth <= 0)
      return false;
    if (depth == 1 && equal(spelling, ";"))
      semicolons[found++] = file->tokens.items[index].begin;
  }
  return found == 2;
}

static bool describe_for(struct reader *reader, struct statement *loop,
                         const struct cursors *children) {
  const bool is_plain = children->count == 1 || children->count == 4;
  size_t semicolons[2] = {0};
  if (!is_plain && !find_semicolons(reader, loop->place, semicolons))
    return false;
  for (size_t index = 0; index + 1 < children->count; index++) {
    const CXCursor child = children->items[index];
    const size_t offset = start_of(reader, child).offset;
    const size_t part =
        is_plain ? index : (size_t)(offset > semicolons[0]) + (offset > semicolons[1]);
    if (part == 0)
      add_child(reader, lower_statement(reader, child));
    else
      *(part == 1 ? &loop->expression : &loop->loop.step) = lower_expression(reader, child);
  }
  add_child(reader, lower_statement(reader, children->items[children->count - 1]));
  return true;
}

static void describe_opaque(struct reader *reader, struct statement *statement, CXCursor cursor) {
  statement->kind = STATEMENT_OPAQUE;
  statement->expression = lower_opaque(reader, cursor);
  reader->function->is_irregular = true;
}

static void describe_jump(struct reader *reader, struct statement *statement, CXCursor cursor,
                          const struct cursors *children) {
  if (cursor.kind == CXCursor_GotoStmt) {
    const char *name = cursor_name(reader->arena, children->items[0]);
    statement->jump.kind = JUMP_GOTO;
    statement->jump.target = NEW(reader->arena, struct statement, .label = name); /* for now */
  } else {
    const bool is_break = cursor.kind == CXCursor_BreakStmt;
    statement->jump.kind = is_break ? JUMP_BREAK : JUMP_CONTINUE;
    statement->jump.target = enclosing(reader, true, is_break);
  }
}

void resolve_gotos(struct reader *reader) {
  EACH (each, reader->function->statements) {
    struct statement *statement = (struct statement *)*each;
    if (statement->kind != STATEMENT_GOTO)
      continue;
    if (statement->jump.kind == JUMP_GOTO)
      statement->jump.target = map_find_name(&reader->labels, statement->jump.target->label);
    if (!statement->jump.target) { /* it lies in an opaque statement */
      statement->kind = STATEMENT_OPAQUE;
      reader->function->is_irregular = true;
    }
  }
}

static enum statement_kind kind_of(CXCursor cursor) {
  switch (cursor.kind) {
  case CXCursor_CompoundStmt:
  case CXCursor_LabelStmt:
  case CXCursor_CaseStmt:
  case CXCursor_DefaultStmt:
    return STATEMENT_BLOCK;
  case CXCursor_DeclStmt:
    return STATEMENT_DECLARATION;
  case CXCursor_IfStmt:
    return STATEMENT_IF;
  case CXCursor_ForStmt:
  case CXCursor_WhileStmt:
  case CXCursor_DoStmt:
    return STATEMENT_LOOP;
  case CXCursor_SwitchStmt:
    return STATEMENT_SWITCH;
  case CXCursor_GotoStmt:
  case CXCursor_BreakStmt:
  case CXCursor_ContinueStmt:
    return STATEMENT_GOTO;
  case CXCursor_ReturnStmt:
    return STATEMENT_RETURN;
  case CXCursor_NullStmt:
    return STATEMENT_EXPRESSION;
  default:
    return clang_isExpression(cursor.kind) ? STATEMENT_EXPRESSION : STATEMENT_OPAQUE;
  }
}

/* One child is the condition or the value; the others are statements. */
static void describe_parts(struct reader *reader, struct statement *statement, CXCursor cursor,
                           const struct cursors *children) {
  const size_t condition = cursor.kind == CXCursor_DoStmt;
  for (size_t index = 0; index < children->count; index++) {
    if (index == condition)
      statement->expression = lower_expression(reader, children->items[index]);
    else
      add_child(reader, lower_statement(reader, children->items[index]));
  }
}

const struct statement *lower_statement(struct reader *reader, CXCursor cursor) {
  const struct cursors children = children_of(reader->arena, cursor);
  if (cursor.kind == CXCursor_UnexposedStmt && children.count == 1 &&
      clang_isStatement(children.items[0].kind) && !is_label(children.items[0])) {
    /* An attribute or a loop's pragma, which a line before the statement would take. */
    struct statement *marked = (struct statement *)lower_statement(reader, children.items[0]);
    marked->marking = marked->marking ? marked->marking : MARKING_HINT;
    return marked;
  }
  struct statement *statement = open_statement(reader, kind_of(cursor), cursor);
  if (statement->kind == STATEMENT_LOOP)
    statement->loop.tests_first = cursor.kind != CXCursor_DoStmt;
  if (is_label(cursor)) {
    statement->is_unwritten = true;
    add_to_block(reader, cursor);
  } else if (statement->kind == STATEMENT_BLOCK) {
    EACH (child, children)
      add_to_block(reader, *child);
  } else if (clang_isExpression(cursor.kind)) {
    statement->expression = lower_expression(reader, cursor);
  } else if (statement->kind == STATEMENT_DECLARATION) {
    describe_declaration(reader, statement, &children);
  } else if (statement->kind == STATEMENT_GOTO) {
    describe_jump(reader, statement, cursor, &children);
  } else if (cursor.kind != CXCursor_ForStmt && statement->kind != STATEMENT_OPAQUE) {
    describe_parts(reader, statement, cursor, &children);
  } else if (statement->kind == STATEMENT_OPAQUE || !describe_for(reader, statement, &children)) {
    describe_opaque(reader, statement, cursor);
  }
  return close_statement(reader);
}

const struct statement *lower_function_body(struct reader *reader, CXCursor body,
                                            const struct cursors *acting_parameters) {
  open_statement(reader, STATEMENT_BLOCK, body);
  EACH (parameter, *acting_parameters) {
    describe_opaque(reader, open_statement(reader, STATEMENT_OPAQUE, *parameter), *parameter);
    add_child(reader, close_statement(reader));
  }
  const struct cursors children = children_of(reader->arena, body);
  EACH (child, children)
    add_to_block(reader, *child);
  return close_statement(reader);
}
