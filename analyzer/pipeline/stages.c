#include "analyzer/pipeline/stages.h"

#include "analyzer/eval/run.h"
#include "analyzer/ir/constructs.h"
#include "analyzer/source/excerpts.h"
#include "analyzer/source/written.h"

#include <weft/pipeline.h>

static struct objection objection_at(const struct statement *statement, const char *reason) {
  return (struct objection){.place = statement->place, .reason = reason};
}

static bool is_under_off(const struct function *function, const struct statement *statement) {
  while (statement && statement->marking != MARKING_OFF)
    statement = statement->parent;
  return statement || function->is_off;
}

static struct objection check_place(struct arena *arena, const struct function *function,
                                    const struct statement *loop) {
  const struct unit *unit = function->unit;
  if (is_under_off(function, loop))
    return objection_at(loop, "it is under '#pragma weft off'");
  if (loop->place.file != unit->file || unit->is_cpp)
    return objection_at(loop, unit->is_cpp ? "it is compiled as C++" : "a header gets no guard");
  if (function->is_irregular)
    return objection_at(loop, format(arena, "its function holds %s", name_irregularity(function)));
  if (!loop->before.exists || !loop->after.exists || loop->before.arm != loop->after.arm ||
      has_loose_brace(unit, (struct span){loop->place.offset, loop->end}))
    return objection_at(loop, "a guard cannot enclose it: it shares a line, a macro or a pragma");
  for (const struct statement *outer = loop->parent; outer; outer = outer->parent)
    if (outer->is_pipeline || outer->is_network)
      return objection_at(loop, "it is inside a network or another pipeline");
  const struct statement *entrance = side_entrance((struct run){function, &loop, 1});
  return entrance ? objection_at(entrance, "a jump leads into it from elsewhere")
                  : (struct objection){0};
}

static void open_stage(struct arena *arena, struct staged_loop *loop, struct place place,
                       const struct clauses *clauses, const char *name) {
  if (!name)
    name = clauses && clauses->name ? clauses->name : "";
  APPEND(arena, &loop->stages,
         (struct loop_stage){.name = name,
                             .place = place,
                             .clauses = clauses,
                             .replicas = clauses ? clauses->replicas : 1});
}

static void add_passage(struct arena *arena, struct staged_loop *loop, struct passage passage) {
  if (passage.statement && !passage.span.end)
    passage.span = (struct span){passage.statement->place.offset, passage.statement->end};
  if (passage.statement || passage.expression)
    APPEND(arena, &loop->stages.items[passage.stage].passages, passage);
}

/* The header joins the first stage, unless that is replicated. */
static void open_stages(struct arena *arena, struct staged_loop *loop) {
  const struct statements *body = &last_child(loop->loop)->children;
  const struct clauses *first = body->items[0]->stage;
  if (!first || first->replicas > 1)
    open_stage(arena, loop, loop->loop->place, NULL, first ? "header" : NULL);
  EACH (statement, *body)
    if ((*statement)->stage)
      open_stage(arena, loop, (*statement)->stage->place, (*statement)->stage, NULL);
  int number = 0;
  EACH (stage, loop->stages) {
    number += stage->clauses || !first;
    stage->name = *stage->name ? stage->name : format(arena, "stage%d", number);
  }
  if (loop->stages.items[loop->stages.count - 1].replicas > 1)
    open_stage(arena, loop, loop->loop->place, NULL, "collector");
}

static void deal_passages(struct arena *arena, struct staged_loop *loop,
                          const struct loop_header *header) {
  const struct statement *source = loop->loop;
  const struct statements *body = &last_child(source)->children;
  const size_t kept = body->count - loop->motion.count;
  if (source->children.count > 1)
    add_passage(arena, loop,
                (struct passage){PASSAGE_START, 0, source->children.items[0], NULL, header->start});
  for (size_t index = kept; index < body->count; index++)
    add_passage(
        arena, loop,
        (struct passage){PASSAGE_MOVED, loop->motion.stage, .statement = body->items[index]});
  add_passage(arena, loop,
              (struct passage){PASSAGE_STEP, 0, NULL, source->loop.step, header->step});
  add_passage(arena, loop,
              (struct passage){PASSAGE_TEST, 0, NULL, source->expression, header->test});
  int stage = 0;
  for (size_t index = 0; index < kept; index++) {
    const struct statement *statement = body->items[index];
    stage += statement->stage && statement->stage != loop->stages.items[0].clauses;
    add_passage(arena, loop, (struct passage){PASSAGE_BODY, stage, .statement = statement});
  }
}

static struct objection check_stages(struct arena *arena, const struct staged_loop *loop) {
  struct strings names = {0};
  int processes = 0;
  EACH (stage, loop->stages) {
    if (has_string(&names, stage->name))
      return (struct objection){stage->place,
                                .reason = format(arena, "two stages are named '%s'", stage->name)};
    APPEND(arena, &names, stage->name);
    processes += stage->replicas;
  }
  if (loop->stages.count < 2)
    return objection_at(loop->loop, "it needs a second '#pragma weft stage'");
  if (loop->stages.count > WEFT_STAGE_LIMIT || processes > WEFT_PROCESS_LIMIT)
    return objection_at(loop->loop, format(arena, "it has more than %d stages, or %d with replicas",
                                           WEFT_STAGE_LIMIT, WEFT_PROCESS_LIMIT));
  return (struct objection){0};
}

struct objection cut_into_stages(struct arena *arena, struct staged_loop *loop) {
  const struct statement *body = last_child(loop->loop);
  const struct objection objection = check_place(arena, loop->function, loop->loop);
  struct loop_header header;
  if (objection.reason)
    return objection;
  if (body->kind != STATEMENT_BLOCK || !body->children.count)
    return objection_at(loop->loop, "its body needs braces, and '#pragma weft stage' lines");
  if (!find_loop_header(loop->function->unit, loop->loop, &header))
    return objection_at(loop->loop, "a macro gives its header");
  size_t end = body->place.offset + 1;
  EACH (statement, body->children) {
    if ((*statement)->place.file != body->place.file || (*statement)->place.offset < end)
      return objection_at(*statement, "a macro or a header gives several of its statements; put "
                                      "them in braces");
    end = (*statement)->end;
  }
  open_stages(arena, loop);
  deal_passages(arena, loop, &header);
  return check_stages(arena, loop);
}

bool has_prologue(const struct loop_stage *stage) {
  return stage->passages.count && stage->passages.items[0].role == PASSAGE_MOVED;
}
