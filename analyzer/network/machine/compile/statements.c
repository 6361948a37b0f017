/* Instructions for statements. */
#include "analyzer/network/machine/compile/compiler.h"

static void compile_effect(struct compiler *compiler, const struct expression *expression) {
  compile_value(compiler, expression);
  EMIT(compiler, OPCODE_DROP);
}

static void compile_declaration(struct compiler *compiler, const struct statement *declaration) {
  EACH (each, declaration->declaration.variables) {
    const struct variable *variable = *each;
    if (!is_local(variable) || !variable->initializer)
      continue;
    EMIT(compiler, OPCODE_ADDRESS, .variable = variable);
    compile_filling(compiler, variable->type, variable->initializer);
    EMIT(compiler, OPCODE_DROP);
  }
}

static void end_lives(struct compiler *compiler, const struct statement *scope) {
  EACH (child, scope->children)
    if ((*child)->kind == STATEMENT_DECLARATION)
      EACH (variable, (*child)->declaration.variables)
        if (is_local(*variable))
          EMIT(compiler, OPCODE_FORGET, .variable = *variable,
               .place = {scope->place.file, scope->end - 1});
}

static void compile_loop(struct compiler *compiler, const struct statement *loop) {
  int *top = new_label(compiler), *end = label_of(compiler, loop, JUMP_BREAK);
  if (loop->children.count == 2)
    compile_statement(compiler, loop->children.items[0]);
  place_label(compiler, top);
  if (loop->expression && loop->loop.tests_first)
    jump_unless(compiler, loop->expression, end);
  compile_statement(compiler, last_child(loop));
  place_label(compiler, label_of(compiler, loop, JUMP_CONTINUE));
  if (loop->loop.step) {
    const bool is_passage = open_step(compiler, loop->loop.step);
    compile_effect(compiler, loop->loop.step);
    if (is_passage)
      close_passage(compiler);
  }
  if (!loop->loop.tests_first)
    jump_unless(compiler, loop->expression, end);
  jump_to(compiler, top);
  place_label(compiler, end);
  end_lives(compiler, loop);
}

static void compile_switch(struct compiler *compiler, const struct statement *choice) {
  int *end = label_of(compiler, choice, JUMP_BREAK), *otherwise = end;
  compile_value(compiler, choice->expression);
  EACH (each, choice->cases) {
    int *next = new_label(compiler), *match = label_of(compiler, *each, JUMP_GOTO);
    otherwise = (*each)->match.is_default ? match : otherwise;
    if ((*each)->match.is_default)
      continue;
    EMIT(compiler, OPCODE_MATCH, .expression = choice->expression, .statement = *each);
    emit_instruction(compiler,
                     (struct instruction){.opcode = OPCODE_BRANCH,
                                          .expression = choice->expression,
                                          .type = int_type},
                     next);
    EMIT(compiler, OPCODE_DROP);
    jump_to(compiler, match);
    place_label(compiler, next);
  }
  EMIT(compiler, OPCODE_DROP);
  jump_to(compiler, otherwise);
  compile_statement(compiler, last_child(choice));
  place_label(compiler, end);
}

static void compile_if(struct compiler *compiler, const struct statement *branch) {
  int *otherwise = new_label(compiler), *end = new_label(compiler);
  jump_unless(compiler, branch->expression, otherwise);
  compile_statement(compiler, branch->children.items[0]);
  jump_to(compiler, end);
  place_label(compiler, otherwise);
  if (branch->children.count == 2)
    compile_statement(compiler, last_child(branch));
  place_label(compiler, end);
}

void compile_return(struct compiler *compiler, const struct expression *value) {
  if (value)
    compile_value(compiler, value);
  else
    EMIT(compiler, OPCODE_CONSTANT);
  EMIT(compiler, compiler->block ? OPCODE_FINISH : OPCODE_RETURN,
       .type = compiler->function->result);
}

void compile_parts(struct compiler *compiler, const struct statement *statement) {
  switch (statement->kind) {
  case STATEMENT_DECLARATION:
    compile_declaration(compiler, statement);
    break;
  case STATEMENT_BLOCK:
    EACH (child, statement->children)
      compile_statement(compiler, *child);
    if (statement != compiler->block)
      end_lives(compiler, statement);
    break;
  case STATEMENT_IF:
    compile_if(compiler, statement);
    break;
  case STATEMENT_LOOP:
    compile_loop(compiler, statement);
    break;
  case STATEMENT_SWITCH:
    compile_switch(compiler, statement);
    break;
  case STATEMENT_CASE:
  case STATEMENT_LABEL:
    place_label(compiler, label_of(compiler, statement, JUMP_GOTO));
    break;
  case STATEMENT_GOTO:
    jump_to(compiler, label_of(compiler, statement->jump.target, statement->jump.kind));
    break;
  case STATEMENT_RETURN:
    compile_return(compiler, statement->expression);
    break;
  default:
    if (statement->expression)
      compile_effect(compiler, statement->expression);
  }
}

void compile_statement(struct compiler *compiler, const struct statement *statement) {
  const bool is_passage = statement->kind != STATEMENT_BLOCK && open_passage(compiler, statement);
  compile_parts(compiler, statement);
  if (is_passage)
    close_passage(compiler);
}
