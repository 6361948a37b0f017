/* It runs the tokens as it parses them. Code that is not reached is parsed with its effects off. */
#include "analyzer/network/dol/java.h"

#include "analyzer/network/dol/tokens.h"

#include <setjmp.h>
#include <string.h>

/* A step is a token. */
enum {
  EXPRESSION_STEPS = 4 << 20,
  FILE_STEPS = 100 << 20,
  DEPTH_LIMIT = 1000,
  ARGUMENT_LIMIT = 16
};

enum flow { FLOW_RUNS, FLOW_SKIPS, FLOW_BREAKS, FLOW_CONTINUES, FLOW_RETURNS };

struct run {
  struct java *java;
  const struct java_token *at;
  enum flow flow;
  int32_t returned;
  size_t frame; /* the first variable of the running function */
  int depth;
  int64_t step_limit;
  jmp_buf failure;
};

static int32_t run_expression(struct run *run);
static void run_statement(struct run *run);

/* ---- Tokens and errors ---- */

PRINTF_LIKE(3)
static _Noreturn void fail(struct run *run, const struct java_token *token, const char *pattern,
                           ...) {
  struct diagnostics *diagnostics = run->java->diagnostics;
  diagnose(diagnostics, SEVERITY_ERROR, place_in_passage(*token->passage, token->index), "%s",
           FORMATTED(diagnostics->arena, pattern));
  longjmp(run->failure, 1);
}

static _Noreturn void refuse(struct run *run, const struct java_token *token) {
  if (token->kind == JAVA_END)
    fail(run, token, "this ends too soon");
  fail(run, token,
       "cannot evaluate '%s' here: Weft runs only Java over integers; give it the flattened file "
       "that DOL writes instead",
       token->text);
}

static const struct java_token *take(struct run *run) {
  if (run->at->kind == JAVA_END)
    refuse(run, run->at);
  if (++run->java->steps > run->step_limit)
    fail(run, run->at, "this takes more steps than Weft follows; give it the flattened file");
  return run->at++;
}

static bool is_word(const struct java_token *token, const char *word) {
  return *token->text == *word && equal(token->text, word);
}

static bool accept(struct run *run, const char *word) {
  return is_word(run->at, word) && take(run);
}

static void expect(struct run *run, const char *word) {
  if (!accept(run, word))
    refuse(run, run->at);
}

static const struct java_token *take_name(struct run *run) {
  if (run->at->kind != JAVA_NAME)
    refuse(run, run->at);
  return take(run);
}

static void descend(struct run *run) {
  if (++run->depth > DEPTH_LIMIT)
    fail(run, run->at, "this is nested more deeply than Weft follows");
}

/* Turns effects off unless the condition holds. True if it did, and resume() must undo that. */
static bool skip_unless(struct run *run, bool condition) {
  const bool skips = run->flow == FLOW_RUNS && !condition;
  run->flow = skips ? FLOW_SKIPS : run->flow;
  return skips;
}

static void resume(struct run *run, bool has_skipped) {
  run->flow = has_skipped ? FLOW_RUNS : run->flow;
}

/* ---- Variables and calls ---- */

static void declare(struct run *run, const char *name, int32_t value) {
  APPEND(run->java->diagnostics->arena, &run->java->variables, (struct java_variable){name, value});
}

static int32_t *variable_named(struct run *run, const struct java_token *name) {
  const struct java *java = run->java;
  for (size_t index = java->variables.count; index--;)
    if ((index >= run->frame || index < java->global_count) &&
        is_word(name, java->variables.items[index].name))
      return &java->variables.items[index].value;
  if (run->at->kind == JAVA_NAME || is_word(run->at, "[") || strchr(name->text, '.') ||
      is_word(name, "double") || is_word(name, "float") || is_word(name, "long"))
    refuse(run, name);
  fail(run, name, "there is no variable '%s'", name->text);
}

static bool accept_type(struct run *run) {
  accept(run, "final");
  return accept(run, "int") || accept(run, "boolean");
}

/* `function` is its name, where it is defined. */
static int32_t enter(struct run *run, const struct java_token *name,
                     const struct java_token *function, const int32_t *arguments, int count) {
  const struct java_token *after = run->at;
  const size_t outer = run->frame;
  int wanted = 0;
  run->frame = run->java->variables.count;
  for (run->at = function + 2; !accept(run, ")"); wanted++) {
    if ((wanted && !accept(run, ",")) || !accept_type(run))
      refuse(run, run->at);
    declare(run, take_name(run)->text, wanted < count ? arguments[wanted] : 0);
  }
  if (wanted != count)
    fail(run, name, "'%s' takes %s", name->text,
         counted(run->java->diagnostics->arena, wanted, "argument"));
  if (!is_word(function - 1, "int") && !is_word(function - 1, "boolean"))
    refuse(run, function - 1);
  run_statement(run);
  if (run->flow != FLOW_RETURNS)
    fail(run, function, "'%s' ends without returning a value", function->text);
  run->java->variables.count = run->frame;
  run->at = after, run->frame = outer, run->flow = FLOW_RUNS;
  return run->returned;
}

static int32_t run_call(struct run *run, const struct java_token *name) {
  const struct java_token *function = map_find_name(&run->java->functions, name->text);
  const bool is_least = is_word(name, "Math.min"), is_absolute = is_word(name, "Math.abs");
  if (is_word(name, "for"))
    fail(run, name, "a range is a number of trips, not the header of a loop");
  if (!function && !is_least && !is_absolute && !is_word(name, "Math.max")) {
    if (strchr(name->text, '.') || is_word(name, "switch"))
      refuse(run, name);
    fail(run, name, "there is no function '%s'", name->text);
  }
  int32_t arguments[ARGUMENT_LIMIT] = {0};
  int count = 0;
  for (; !accept(run, ")"); count++) {
    if (count == ARGUMENT_LIMIT || (count && !accept(run, ",")))
      refuse(run, run->at);
    arguments[count] = run_expression(run);
  }
  if (function)
    return run->flow == FLOW_RUNS ? enter(run, name, function, arguments, count) : 0;
  if (count != (is_absolute ? 1 : 2))
    refuse(run, name);
  if (is_absolute)
    arguments[1] = (int32_t)-(int64_t)arguments[0];
  return arguments[(arguments[0] < arguments[1]) != is_least];
}

/* ---- Expressions ---- */

/* The operator may have the = of an assignment after it. The caller wraps the result to 32 bits. */
static int64_t operate(struct run *run, const struct java_token *token, int64_t left,
                       int64_t right) {
  const char first = token->text[0], second = token->text[1];
  if ((first == '/' || first == '%') && !right && run->flow == FLOW_RUNS)
    fail(run, token, "this divides by zero");
  switch (first) {
  case '+':
    return left + right;
  case '-':
    return left - right;
  case '*':
    return left * right;
  case '/':
    return right ? left / right : 0;
  case '%':
    return right ? left % right : 0;
  case '^':
    return left ^ right;
  case '&':
    return second == '&' ? left && right : left & right;
  case '|':
    return second == '|' ? left || right : left | right;
  case '<':
    return second == '<' ? (int64_t)((uint32_t)left << (right & 31))
                         : left < right + (second == '=');
  case '>':
    return second != '>' ? left > right - (second == '=')
                         : (token->text[2] == '>' ? (uint32_t)left : left) >> (right & 31);
  case '!':
    return left != right;
  default:
    return second ? left == right : right;
  }
}

static int32_t assign(struct run *run, const struct java_token *name,
                      const struct java_token *operation, int32_t old, int32_t operand) {
  const int32_t value = (int32_t)operate(run, operation, old, operand);
  if (run->flow == FLOW_RUNS)
    *variable_named(run, name) = value;
  return value;
}

static bool is_increment(const struct java_token *token) {
  return is_word(token, "++") || is_word(token, "--");
}

static int32_t run_name(struct run *run, const struct java_token *name) {
  if (is_word(name, "true") || is_word(name, "false"))
    return is_word(name, "true");
  if (accept(run, "("))
    return run_call(run, name);
  const int32_t value = *variable_named(run, name);
  if (is_increment(run->at))
    assign(run, name, take(run), value, 1);
  if (!run->at->assigns)
    return value;
  const struct java_token *operation = take(run);
  return assign(run, name, operation, value, run_expression(run));
}

static int32_t run_operand(struct run *run) {
  descend(run);
  const struct java_token *token = take(run);
  int32_t value = token->value;
  if (token->kind == JAVA_NAME) {
    value = run_name(run, token);
  } else if (is_word(token, "(")) {
    const bool is_cast = accept(run, "int");
    value = is_cast ? 0 : run_expression(run);
    expect(run, ")");
    value = is_cast ? run_operand(run) : value;
  } else if (is_increment(token)) {
    const struct java_token *name = take_name(run);
    value = assign(run, name, token, *variable_named(run, name), 1);
  } else if (is_word(token, "-") || is_word(token, "+")) {
    value = (int32_t)operate(run, token, 0, run_operand(run));
  } else if (is_word(token, "!") || is_word(token, "~")) {
    value = run_operand(run);
    value = is_word(token, "!") ? !value : ~value;
  } else if (token->kind != JAVA_NUMBER) {
    refuse(run, token);
  }
  run->depth--;
  return value;
}

static int32_t run_binary(struct run *run, int least_precedence) {
  int32_t left = run_operand(run);
  while (run->at->precedence >= least_precedence) {
    const struct java_token *operation = take(run);
    const bool skips = skip_unless(run, !is_word(operation, left ? "||" : "&&"));
    const int32_t right = run_binary(run, operation->precedence + 1);
    resume(run, skips);
    left = (int32_t)operate(run, operation, left, right);
  }
  return left;
}

static int32_t run_expression_if(struct run *run, bool condition) {
  const bool skips = skip_unless(run, condition);
  descend(run);
  const int32_t value = run_expression(run);
  run->depth--;
  resume(run, skips);
  return value;
}

static int32_t run_expression(struct run *run) {
  const int32_t condition = run_binary(run, 1);
  if (!accept(run, "?"))
    return condition;
  const int32_t first = run_expression_if(run, condition);
  expect(run, ":");
  const int32_t second = run_expression_if(run, !condition);
  return condition ? first : second;
}

/* ---- Statements ---- */

/* A declaration, or expressions, or nothing; then the ending. */
static void run_list(struct run *run, const char *ending) {
  const bool declares = accept_type(run);
  if (accept(run, ending))
    return;
  do {
    const char *name = declares ? take_name(run)->text : NULL;
    const int32_t value = !declares || accept(run, "=") ? run_expression(run) : 0;
    if (declares)
      declare(run, name, value);
  } while (accept(run, ","));
  expect(run, ending);
}

static void run_statement_if(struct run *run, bool condition) {
  const bool skips = skip_unless(run, condition);
  run_statement(run);
  resume(run, skips);
}

static bool run_condition(struct run *run) {
  expect(run, "(");
  const bool holds = run_expression(run);
  expect(run, ")");
  return holds;
}

static void run_if(struct run *run) {
  const bool holds = run_condition(run);
  run_statement_if(run, holds);
  if (accept(run, "else"))
    run_statement_if(run, !holds);
}

/* Whether the loop goes on after this trip. */
static bool run_trip(struct run *run, bool holds) {
  const bool is_live = run->flow == FLOW_RUNS && holds;
  run_statement_if(run, holds);
  const enum flow flow = run->flow;
  resume(run, is_live && flow != FLOW_RETURNS);
  return is_live && (flow == FLOW_RUNS || flow == FLOW_CONTINUES);
}

static void run_while(struct run *run) {
  const struct java_token *start = run->at;
  while (run_trip(run, run_condition(run)))
    run->at = start;
}

static void run_do(struct run *run) {
  for (const struct java_token *start = run->at;; run->at = start) {
    const bool goes_on = run_trip(run, true);
    expect(run, "while");
    const bool holds = run_expression_if(run, goes_on);
    expect(run, ";");
    if (!goes_on || !holds)
      return;
  }
}

static void run_for(struct run *run) {
  const size_t outer = run->java->variables.count;
  expect(run, "(");
  run_list(run, ";");
  for (const struct java_token *test = run->at;; run->at = test) {
    const bool holds = is_word(run->at, ";") || run_expression(run);
    expect(run, ";");
    const struct java_token *update = run->at;
    const bool skips = skip_unless(run, false);
    run_list(run, ")");
    resume(run, skips);
    if (!run_trip(run, holds))
      break;
    run->at = update;
    run_list(run, ")");
  }
  run->java->variables.count = outer;
}

static void run_block(struct run *run) {
  const size_t outer = run->java->variables.count;
  while (!accept(run, "}"))
    run_statement(run);
  run->java->variables.count = outer;
}

static void run_jump(struct run *run) {
  const struct java_token *word = run->at - 1;
  const int32_t value = is_word(word, "return") ? run_expression(run) : 0;
  expect(run, ";");
  if (run->flow != FLOW_RUNS)
    return;
  run->returned = value;
  run->flow = is_word(word, "return")  ? FLOW_RETURNS
              : is_word(word, "break") ? FLOW_BREAKS
                                       : FLOW_CONTINUES;
}

static void run_statement(struct run *run) {
  static const struct {
    const char *word;
    void (*run)(struct run *run);
  } forms[] = {{"{", run_block},    {"if", run_if},        {"while", run_while},
               {"do", run_do},      {"for", run_for},      {"return", run_jump},
               {"break", run_jump}, {"continue", run_jump}};
  size_t index = 0;
  while (index < COUNT(forms) && !accept(run, forms[index].word))
    index++;
  descend(run);
  if (index < COUNT(forms))
    forms[index].run(run);
  else
    run_list(run, ";");
  run->depth--;
}

/* ---- Entries ---- */

static void define_function(struct run *run) {
  while (!is_word(run->at + (run->at->kind != JAVA_END), "("))
    take(run);
  const struct java_token *name = take_name(run);
  void **slot = map_name_slot(run->java->diagnostics->arena, &run->java->functions, name->text);
  if (*slot || name == map_find_address(&run->java->tokens, name->passage))
    fail(run, name, "'%s' is defined twice, or has no type", name->text);
  *slot = (void *)name;
  while (!accept(run, "{"))
    take(run);
  for (int open = 1; open; take(run))
    open += is_word(run->at, "{") - is_word(run->at, "}");
}

static void define_functions(struct run *run) {
  while (run->at->kind != JAVA_END)
    define_function(run);
}

static void run_whole_expression(struct run *run) {
  run->returned = run_expression(run);
  if (run->at->kind != JAVA_END)
    refuse(run, run->at);
}

static bool attempt(struct run *run, const struct xml_text *source, void (*work)(struct run *)) {
  struct java *java = run->java;
  void **tokens = map_address_slot(java->diagnostics->arena, &java->tokens, source);
  if (!*tokens)
    *tokens = (void *)split_java(java->diagnostics->arena, source);
  run->at = *tokens;
  run->step_limit = java->steps < FILE_STEPS ? java->steps + EXPRESSION_STEPS : 0;
  if (setjmp(run->failure))
    return false;
  work(run);
  return true;
}

bool define_java_functions(struct java *java, const struct xml_text *source) {
  return attempt(&(struct run){.java = java}, source, define_functions);
}

bool evaluate_java(struct java *java, const struct xml_text *expression, int32_t *value) {
  struct run run = {.java = java};
  const bool has_value = attempt(&run, expression, run_whole_expression);
  *value = run.returned;
  return has_value;
}
