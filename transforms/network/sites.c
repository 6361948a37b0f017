#include "transforms/network/sites.h"

#include "transforms/network/plain_channels.h"

#include <string.h>

struct finder {
  struct conducts *conducts;
  struct arena *arena;
  const struct program *program;
  struct diagnostics *diagnostics;
  struct map kinds;
  struct sites sites;
  struct site *site; /* the one that is being searched */
};

static bool names_process_or_opens(const struct expression *expression, void *unused) {
  (void)unused;
  return opens_channel(expression) ||
         (expression->kind == EXPRESSION_FUNCTION && expression->function->is_process);
}

bool concerns_networks(const struct unit *unit) {
  EACH (function, unit->functions) {
    EACH (statement, (*function)->statements)
      if ((*statement)->is_network)
        return true;
    if ((*function)->is_process)
      return true;
  }
  return any_in_unit(unit, names_process_or_opens, NULL);
}

/* ---- Calls ---- */

/* Only such a call expands the macro that starts a process. A user's macro hides the spelling. */
static bool is_plain_call(const struct expression *call) {
  const struct expression *name = operand(call, 0);
  for (; name->kind != EXPRESSION_FUNCTION; name = operand(name, 0))
    if (name->kind == EXPRESSION_DEREFERENCE)
      return false;
  const char *text = name->place.file->bytes + name->place.offset;
  if (!starts_with(text, name->function->name))
    return true;
  text += strlen(name->function->name);
  return text[strspn(text, " \t\r\n")] != ')' || call->place.file->bytes[call->place.offset] != '(';
}

static const char *fault_of_call(const struct finder *finder, const struct expression *call) {
  const struct function *process = callee(call), *caller = finder->site->function;
  if (process->is_variadic || process->formals.count != call->operands.count - 1)
    return "needs a prototype with a fixed number of parameters";
  if (process->declared.file == caller->place.file &&
      process->declared.offset > caller->place.offset)
    return "needs a prototype before the function that starts it";
  if (!is_plain_call(call))
    return "must be called by its bare name, with no parentheses or '*' around that";
  return NULL;
}

static struct process_kind *new_kind(struct finder *finder, const struct function *process) {
  struct process_kind *kind = describe_process(finder->conducts, process->name, process, false);
  EACH (set, kind->reach)
    if (!global_before(finder->site->function, set->global))
      kind->unbounded_ends |= set->ends;
  return kind;
}

static void add_kind(struct finder *finder, const struct expression *call) {
  struct site *site = finder->site;
  const char *fault = fault_of_call(finder, call);
  if (fault) {
    diagnose(finder->diagnostics, SEVERITY_ERROR, call->place, "the process '%s' %s",
             callee(call)->name, fault);
    return;
  }
  struct process_kind *kind =
      REMEMBERED(finder->arena, &finder->kinds, callee(call), new_kind(finder, callee(call)));
  APPEND_ONCE(finder->arena, &site->kinds, kind);
  EACH (unit, kind->conduct->relied_on)
    if (*unit != site->function->unit && !(*unit)->is_library)
      APPEND_ONCE(finder->arena, &site->relied_on, *unit);
}

static bool hands_over_channel(const struct expression *call) {
  for (size_t index = 1; index < call->operands.count; index++)
    if (leads_to_channel(operand(call, index)->type))
      return true;
  return false;
}

static bool starts_process(const struct expression *expression, void *context) {
  const struct finder *finder = context;
  return expression->kind == EXPRESSION_CALL && is_process(finder->program, callee(expression)) &&
         !is_under_off(finder->site->function, expression->place);
}

static bool note_call(const struct expression *expression, void *context) {
  struct finder *finder = context;
  const struct function *function = expression->kind == EXPRESSION_CALL ? callee(expression) : NULL;
  if (starts_process(expression, finder))
    add_kind(finder, expression);
  else if (function && finder->site->network && function->is_from_system &&
           strstr(function->name, "longjmp"))
    diagnose(finder->diagnostics, SEVERITY_ERROR, expression->place,
             "'%s' would leave the block without running its processes; use 'goto' or 'return'",
             function->name);
  else if (function && finder->site->network && !function->is_from_system &&
           !function_definition(finder->program, function) && hands_over_channel(expression))
    diagnose(finder->diagnostics, SEVERITY_UNMET, expression->place,
             "'%s' runs as a part of the block; if it is a process, put '#pragma weft process' "
             "before its declaration",
             function->name);
  return false;
}

/* ---- What the macros of a site would break ---- */

static void report_namesake(const struct finder *finder, const struct expression *call) {
  const struct expression *target = unconverted(operand(call, 0));
  const char *name = target->kind == EXPRESSION_MEMBER     ? target->member.name
                     : target->kind == EXPRESSION_VARIABLE ? target->variable->name
                                                           : NULL;
  EACH (kind, finder->site->kinds)
    if (name && equal((*kind)->name, name) && call->place.file->bytes[call->place.offset] != '(')
      diagnose(finder->diagnostics, SEVERITY_ERROR, call->place,
               "this '%s' would be taken for the process; rename it, or put it in parentheses",
               name);
}

static void check_expression(const struct finder *finder, const struct expression *expression,
                             bool is_used) {
  if (expression->kind == EXPRESSION_CALL)
    report_namesake(finder, expression);
  if (is_used && expression->kind == EXPRESSION_CALL && expression->type->kind != TYPE_VOID &&
      is_process(finder->program, callee(expression)))
    diagnose(
        finder->diagnostics, SEVERITY_ERROR, expression->place,
        "the process '%s' runs when the block ends, so it has no result here; let it store one "
        "through a pointer",
        callee(expression)->name);
  for (size_t index = 0; index < expression->operands.count; index++) {
    const bool is_dropped =
        (expression->kind == EXPRESSION_CONVERT && expression->type->kind == TYPE_VOID) ||
        (expression->kind == EXPRESSION_COMMA && (!index || !is_used)) ||
        (expression->kind == EXPRESSION_CONDITIONAL && index && !is_used);
    check_expression(finder, operand(expression, index), !is_dropped);
  }
}

static void check_statement(const struct finder *finder, const struct statement *statement) {
  if (statement->expression)
    check_expression(finder, statement->expression, statement->kind != STATEMENT_EXPRESSION);
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      if ((*variable)->initializer)
        check_expression(finder, (*variable)->initializer, true);
  EACH (child, statement->children)
    check_statement(finder, *child);
}

static bool talks(const struct expression *expression, void *conducts) {
  return expression->kind == EXPRESSION_CALL && habits_of_call(conducts, expression) & HABIT_TALKS;
}

/* No cleanup runs on the way out of exit(). Under a condition it handles a failure. */
static void check_last_statement(const struct finder *finder, const struct statement *block) {
  const struct expression *call = block_value(block);
  if (call && call->kind == EXPRESSION_CALL && callee(call) && callee(call)->never_returns &&
      !is_process(finder->program, callee(call)) && any_expression(block, talks, finder->conducts))
    diagnose(
        finder->diagnostics, SEVERITY_ERROR, call->place,
        "the processes run when the block ends, and '%s' never lets it; move this after the block",
        callee(call)->name);
}

static void report_entry(const struct finder *finder, const struct statement *block,
                         const struct statement *target) {
  if (holds(block, target))
    diagnose(finder->diagnostics, SEVERITY_ERROR, target->place,
             "a jump from outside enters the network's block here, past the start of the network");
}

static void check_entries(const struct finder *finder, const struct statement *block) {
  EACH (each, finder->site->function->statements) {
    const struct statement *jump = *each;
    if (holds(block, jump))
      continue;
    if (jump->kind == STATEMENT_GOTO && jump->jump.kind == JUMP_GOTO)
      report_entry(finder, block, jump->jump.target);
    if (jump->kind == STATEMENT_SWITCH)
      EACH (arm, jump->cases)
        report_entry(finder, block, *arm);
  }
}

/* ---- Lines ---- */

/* No line fits between a pragma and its statement. But a helper needs none until it starts a
 * process. */
static const struct statement *first_inside(struct finder *finder, const struct statement *block) {
  EACH (child, block->children)
    if (finder->site->network || (*child)->marking == MARKING_NONE ||
        any_expression(*child, starts_process, finder))
      return *child;
  return NULL;
}

static bool fit_inside(struct site *site, const struct statement *block,
                       const struct statement *first) {
  site->begin = first ? first->before : (struct cut){0};
  site->end = block->children.count ? last_child(block)->after : (struct cut){0};
  return site->begin.exists && site->end.exists;
}

/* Around the block, the processes would run only after its variables have gone. */
static bool fit_around(struct site *site, const struct statement *block) {
  site->begin = block->before;
  site->end = block->after;
  site->is_outside = true;
  return site->begin.exists && site->end.exists && site->begin.arm == site->end.arm &&
         !site->network->lends_locals;
}

static const char *fault_of_site(struct finder *finder, const struct statement *block) {
  struct site *site = finder->site;
  const struct statement *first = first_inside(finder, block);
  const struct function *function = site->function;
  if (function->unit->is_cpp)
    return "networks are built only from C, not C++";
  if (function->place.file != function->unit->file)
    return "a header gets no lines from Weft; move this to the source file";
  if (fit_inside(site, block, first) || (site->network && fit_around(site, block)))
    return NULL;
  if (first && first->marking != MARKING_NONE)
    return "Weft needs a line at the start of these braces, but the statement there has a pragma; "
           "put '(void)0;' above the pragma";
  return "Weft needs lines of their own for these braces, to start and to await the processes";
}

static void add_site(struct finder *finder, struct site site, const struct statement *block) {
  finder->site = &site;
  any_expression(block, note_call, finder);
  if (site.kinds.count)
    check_statement(finder, block);
  if (site.network) {
    check_last_statement(finder, block);
    check_entries(finder, block);
  }
  const bool is_needed = site.network || site.kinds.count;
  const char *fault = is_needed ? fault_of_site(finder, block) : NULL;
  finder->site = NULL;
  if (fault)
    diagnose(finder->diagnostics, SEVERITY_ERROR, block->place, "%s", fault);
  else if (is_needed)
    APPEND(finder->arena, &finder->sites, site);
}

/* ---- Functions ---- */

static bool report_open(const struct expression *expression, void *context) {
  if (opens_channel(expression))
    diagnose(context, SEVERITY_ERROR, expression->place,
             "a network owns its channels, so open this one inside the block");
  return false;
}

/* A process that calls another does so as it would a helper. */
static void search_function(struct finder *finder, const struct function *function) {
  const struct statement *latest = NULL;
  EACH (each, function->statements) {
    const struct statement *block = *each;
    if (!block->is_network || is_under_off(function, block->place))
      continue;
    if (latest && holds(latest, block))
      diagnose(finder->diagnostics, SEVERITY_ERROR, block->place,
               "this network lies in the block of another; make it a part of that, or move it to a "
               "process");
    else
      add_site(finder,
               (struct site){function, .network = read_network(
                                           finder->conducts, finder->diagnostics, function, block)},
               latest = block);
  }
  if (!latest && !function->is_process && !function->is_off &&
      function->place.file == function->unit->file)
    add_site(finder, (struct site){.function = function}, function->body);
  for (size_t number = 0; latest && number < function->statements.count; number++) {
    const struct statement *statement = function->statements.items[number];
    if (statement->is_network)
      number = (size_t)statement->last;
    else
      any_own_expression(statement, report_open, finder->diagnostics);
  }
}

/* libweft gives a stray end only to a process if no other lists it. The bounds on an array may take
 * in such an end by mistake, so beside a stray process they only bound where it strays. */
static void share_strays(struct arena *arena, const struct sites *sites) {
  unsigned strays = 0;
  EACH (site, *sites)
    EACH (kind, site->kinds)
      strays |= (*kind)->stray_ends;
  EACH (site, *sites)
    EACH (kind, site->kinds)
      EACH (set, (*kind)->port_sets) {
        const unsigned moved = set->is_direct ? 0 : set->ends & strays;
        (*kind)->stray_ends |= moved;
        set->ends &= ~moved;
        if (moved)
          APPEND(arena, &(*kind)->reach,
                 (struct port_set){set->parameter, false, set->bytes, moved, NULL});
      }
}

struct sites find_sites(struct conducts *conducts, const struct unit *unit,
                        struct diagnostics *diagnostics) {
  const struct effects *effects = conducts->bounder.effects;
  struct finder finder = {conducts, effects->arena, effects->program, .diagnostics = diagnostics};
  EACH (function, unit->functions)
    search_function(&finder, *function);
  warn_of_plain_channels(conducts, unit, diagnostics);
  share_strays(finder.arena, &finder.sites);
  return finder.sites;
}

void warn_of_exits(struct diagnostics *diagnostics, const struct sites *sites) {
  struct {
    LIST(struct place);
  } said = {0};
  EACH (site, *sites)
    EACH (kind, site->kinds)
      EACH (place, (*kind)->conduct->exits) {
        if (CONTAINS(said, *place))
          continue;
        APPEND(diagnostics->arena, &said, *place);
        diagnose(diagnostics, SEVERITY_WARNING, *place,
                 "if the process '%s' exits here, the others are cut short, so how much they have "
                 "written may differ from run to run",
                 (*kind)->name);
      }
}
