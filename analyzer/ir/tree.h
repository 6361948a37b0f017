/* A small typed tree of C. Every conversion but the load of an lvalue is explicit; `p->f` and
 * `a[i]` are spelt with `*`; labels are statements of their own. What the tree does not model is
 * kept as an opaque node around the parts that it does. */
#ifndef ANALYZER_IR_TREE_H
#define ANALYZER_IR_TREE_H

#include "analyzer/base/diagnostic.h"
#include "analyzer/base/map.h"
#include "analyzer/ir/clauses.h"
#include "analyzer/ir/type.h"

enum operator_kind {
  OPERATOR_NONE,
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_REMAINDER,
  OPERATOR_SHIFT_LEFT,
  OPERATOR_SHIFT_RIGHT,
  OPERATOR_AND,
  OPERATOR_OR,
  OPERATOR_XOR,
  OPERATOR_EQUAL, /* the comparisons start here, each next to its opposite */
  OPERATOR_UNEQUAL,
  OPERATOR_LESS,
  OPERATOR_AT_LEAST,
  OPERATOR_GREATER,
  OPERATOR_AT_MOST,
};

enum storage { STORAGE_AUTOMATIC, STORAGE_PARAMETER, STORAGE_STATIC, STORAGE_EXTERNAL };

struct variable {
  const char *name;
  const struct type *type;
  enum storage storage;
  struct place place;
  const struct unit *unit;
  const struct function *function;      /* NULL at file scope */
  const struct statement *declaration;  /* of a local */
  const struct expression *initializer; /* or NULL */
  const char *spelling;  /* of a local's type; of its elements' if its length is variable */
  int64_t declared_size; /* in bytes, of a parameter written as an array; else 0 */
  bool is_register, is_thread_local;
  bool is_from_system;    /* as for a function */
  bool is_declared_early; /* at file scope in a header, so before the functions of the main file */
  int64_t alignment;      /* that an attribute asks for, or 0; a page if that is no plain number */
  bool has_hidden_uses;   /* an attribute such as cleanup, weak or section lets unseen code at it */
  bool is_assigned;       /* by name, somewhere in its unit */
};

struct variables {
  LIST(const struct variable *);
};

enum expression_kind {
  EXPRESSION_INTEGER,
  EXPRESSION_REAL,
  EXPRESSION_VARIABLE,
  EXPRESSION_FUNCTION,
  EXPRESSION_DEREFERENCE,
  EXPRESSION_MEMBER,
  EXPRESSION_LITERAL, /* a compound literal: its variable, and its initializer as the operand */
  EXPRESSION_ADDRESS, /* also an array or a function that decays */
  EXPRESSION_CONVERT,
  EXPRESSION_NEGATE,
  EXPRESSION_COMPLEMENT,
  EXPRESSION_NOT,
  EXPRESSION_BINARY,
  EXPRESSION_ASSIGN, /* with an operator, a compound assignment; ++ and -- too */
  EXPRESSION_AND,
  EXPRESSION_OR,
  EXPRESSION_CONDITIONAL,
  EXPRESSION_COMMA,
  EXPRESSION_CALL,   /* the callee, then the arguments */
  EXPRESSION_BRACES, /* an initializer: a scalar or a struct for each of `parts`; the rest is 0 */
  EXPRESSION_BLOCK,  /* a statement expression */
  EXPRESSION_TEXT,   /* a string */
  EXPRESSION_OPAQUE,
};

struct expressions {
  LIST(const struct expression *);
};

struct expression {
  enum expression_kind kind;
  const struct type *type;
  struct place place;
  struct expressions operands;
  union {
    int64_t integer;
    double real;
    const struct variable *variable;
    const struct function *function;
    struct field member;
    struct fields parts;
    const struct statement *block;
    const char *text; /* up to its first NUL; NULL if it is wide */
    struct {
      enum operator_kind operator_kind;
      bool is_postfix;
    };
  };
};

enum statement_kind {
  STATEMENT_EXPRESSION, /* or empty */
  STATEMENT_DECLARATION,
  STATEMENT_BLOCK,
  STATEMENT_IF,     /* children: then, and else if there is one */
  STATEMENT_LOOP,   /* children: the start of a `for` if there is one, then the body */
  STATEMENT_SWITCH, /* child: the body */
  STATEMENT_CASE,
  STATEMENT_LABEL,
  STATEMENT_GOTO, /* also break and continue, by `jump` */
  STATEMENT_RETURN,
  STATEMENT_OPAQUE,
};

enum jump { JUMP_NONE, JUMP_BREAK, JUMP_CONTINUE, JUMP_GOTO, JUMP_RETURN };

/* The pragma that stands just before a statement. */
enum marking {
  MARKING_NONE,
  MARKING_HINT,    /* the compiler's own, which does not change the meaning */
  MARKING_FOREIGN, /* OpenMP's, say */
  MARKING_OFF,
};

struct statements {
  LIST(const struct statement *);
};

/* Where a line can be inserted. Two cuts with the same `arm` are under the same #if. */
struct cut {
  bool exists;
  size_t offset, arm;
};

struct statement {
  enum statement_kind kind;
  struct place place;
  size_t end; /* the offset after its last byte */
  const struct statement *parent;
  int number, last; /* in preorder: it holds the statements from `number` to `last` */
  enum marking marking;
  const struct clauses *task;  /* or NULL */
  const struct clauses *stage; /* of the stage that starts with it, or NULL */
  const char *title;           /* the Simulink block that its comment names, or NULL */
  bool has_tasks;              /* it follows `#pragma weft tasks` */
  bool is_network;             /* it follows `#pragma weft network` */
  bool is_pipeline;            /* it follows `#pragma weft pipeline` */
  struct cut before, after;
  const struct expression *expression; /* the value or condition, or NULL */
  struct statements children;
  union {
    struct {
      struct variables variables;
      bool declares_more; /* a type, a function or an extern variable */
    } declaration;
    struct {
      const struct expression *step;
      bool tests_first;
    } loop;
    struct statements cases; /* of a switch */
    struct {
      bool is_default;
      int64_t low, high;
    } match;
    struct {
      enum jump kind;
      const struct statement *target; /* the label, loop or switch */
    } jump;
    const char *label;
    bool is_unwritten; /* a block made to hold a label and its statement */
  };
};

/* A parameter, as the first declaration of its function has it. */
struct formal {
  const struct type *type;
  const char *spelling; /* of the type */
};

struct function {
  const char *name;
  const char *symbol; /* what the linker calls it, if C++ mangles its name; otherwise NULL */
  const struct type *result;
  struct place place; /* of the definition's first token */
  struct cut before;
  const struct unit *unit;
  struct variables parameters, locals;
  struct {
    LIST(struct formal);
  } formals;
  struct place declared;        /* where it is first named */
  const struct statement *body; /* NULL if it is only declared */
  struct statements statements; /* by number */
  struct strings other_names;   /* of the types and enumerators that it declares */
  bool is_static, is_variadic;
  bool is_from_system; /* first declared by the compiler, the system's headers or Weft's */
  bool is_replaceable; /* weak, so that another may be linked */
  bool is_constructor; /* it runs before main() */
  bool is_destructor;
  bool is_off;
  bool has_tasks;    /* it follows `#pragma weft tasks` */
  bool is_process;   /* a declaration of it follows `#pragma weft process` */
  bool is_irregular; /* control may move in ways that the tree does not show */
  bool has_cleanup;  /* of a variable, so that unseen code runs wherever a scope is left */
  bool never_returns;
  bool is_noreturn; /* it is declared so, and may leave by longjmp() */
  size_t mentions;  /* in its unit, as a callee or otherwise */
};

struct span {
  size_t begin, end;
};

struct unit {
  const struct file *file;
  struct {
    LIST(struct function *);
  } functions;                     /* the definitions, those of the user's headers too */
  struct map definitions, globals; /* functions and file-scope variables, by name */
  struct variables initialized;    /* those at file scope that have an initializer */
  struct {
    LIST(struct span);
  } skipped;                /* text of the main file that the preprocessor left out */
  struct cut after_headers; /* before its first function, or else its last variable */
  struct strings dependencies;
  bool is_c89; /* declarations may not follow statements */
  bool is_cpp; /* the compiler takes it for C++, though it holds only what C has */
  bool is_64_bit;
  bool wraps_signed; /* signed overflow is defined, as by -fwrapv */
  bool has_pragmas;  /* of Weft's */
  bool uses_library; /* it names a function of FREIA's */
  bool is_library;   /* Weft's own composed operations */
  struct source *source;
};

/* The units that are known to be linked together. */
struct program {
  LIST(const struct unit *);
};

const struct expression *operand(const struct expression *expression, size_t index);
/* Without the conversions around it. */
const struct expression *unconverted(const struct expression *expression);
/* The function that a call names, or NULL if it calls through a pointer. */
const struct function *callee(const struct expression *call);
/* The variable that an lvalue is part of, or NULL if it is reached through a pointer. */
const struct variable *host_variable(const struct expression *lvalue);

/* The string that a pointer is made of on the spot, or NULL. */
const struct expression *literal_text(const struct expression *pointer);
bool names_bit_field(const struct expression *lvalue);
bool is_argument_list(const struct type *type);

bool holds(const struct statement *outer, const struct statement *inner);
const struct statement *last_child(const struct statement *statement);
/* What gives a statement expression its value, or NULL. */
const struct expression *block_value(const struct statement *block);

bool is_local(const struct variable *variable);
/* Each file has its own declaration of an external variable. */
bool is_same_global(const struct variable *first, const struct variable *second);
/* The variable as a function's own file declares it ahead of that function; or NULL. */
const struct variable *global_before(const struct function *function,
                                     const struct variable *variable);
/* Whether a function has a variable, a type or an enumerator of this name, in any scope. */
bool declares_name(const struct function *function, const char *name);

/* Visits expressions, parents first, and stops with true when the visitor answers true. */
typedef bool expression_visitor(const struct expression *expression, void *context);
bool any_subexpression(const struct expression *expression, expression_visitor *visit,
                       void *context);
/* Those of the statement itself, without its children's. */
bool any_own_expression(const struct statement *statement, expression_visitor *visit,
                        void *context);
bool any_expression(const struct statement *statement, expression_visitor *visit, void *context);
/* Those of every function and initializer. */
bool any_in_unit(const struct unit *unit, expression_visitor *visit, void *context);
bool any_in_program(const struct program *program, expression_visitor *visit, void *context);
/* Two visitors. */
bool is_any_call(const struct expression *expression, void *unused);
bool names_variable(const struct expression *expression, void *variable);
bool expression_mentions(const struct expression *expression, const struct variable *variable);
bool mentions(const struct statement *statement, const struct variable *variable);

/* The name of the function or variable that an expression is, if another file of the user's or
 * FREIA has to define it; otherwise NULL. */
const char *imported_name(const struct expression *expression);

/* The one definition that a declaration surely refers to, or NULL. */
const struct function *function_definition(const struct program *program,
                                           const struct function *function);
/* Whether it has main(), and every function of the user's that it names. */
bool is_wholly_seen(const struct program *program);
const struct variable *variable_definition(const struct program *program,
                                           const struct variable *variable);
/* That of the function which a call names. */
const struct function *called_definition(const struct program *program,
                                         const struct expression *call);

#endif
