#include "analyzer/eval/run.h"

#include "analyzer/source/written.h"

bool lies_in(struct run run, const struct statement *statement) {
  return run.statements[0]->number <= statement->number &&
         statement->number <= run.statements[run.count - 1]->last;
}

bool is_declared_in(struct run run, const struct variable *variable) {
  return variable->declaration && variable->function == run.function &&
         lies_in(run, variable->declaration);
}

const struct statement *side_entrance(struct run run) {
  EACH (each, run.function->statements) {
    const struct statement *source = *each;
    if (lies_in(run, source))
      continue;
    if (source->kind == STATEMENT_GOTO && lies_in(run, source->jump.target))
      return source;
    if (source->kind == STATEMENT_SWITCH)
      EACH (label, source->cases)
        if (lies_in(run, *label))
          return *label;
  }
  return NULL;
}

bool is_named_after(struct run run, const struct variable *variable) {
  const struct statement *last = run.statements[run.count - 1], *block = last->parent;
  if (text_mentions(run.function->unit, (struct span){last->end, block->end}, variable->name))
    return true;
  EACH (sibling, block->children)
    if ((*sibling)->number > last->number && mentions(*sibling, variable))
      return true;
  return false;
}

bool declares_for_later(struct run run, const struct statement *statement) {
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      if (is_named_after(run, *variable))
        return true;
  return false;
}

/* Text that other flags would compile may declare something for later, too. */
bool keeps_scope(struct run run) {
  const struct statement *last = run.statements[run.count - 1];
  for (size_t index = 0; index < run.count; index++)
    if (declares_for_later(run, run.statements[index]))
      return true;
  const struct unit *unit = run.function->unit;
  return has_skipped_text(unit, (struct span){run.statements[0]->place.offset, last->end}) &&
         has_skipped_text(unit, (struct span){last->end, last->parent->end}) &&
         last->parent->kind == STATEMENT_BLOCK && !last->parent->is_unwritten &&
         !(unit->is_c89 && run.statements[0]->kind == STATEMENT_DECLARATION);
}
