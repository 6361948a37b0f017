/* What the files of this folder share while they read one unit. */
#ifndef ANALYZER_SOURCE_CLANG_H
#define ANALYZER_SOURCE_CLANG_H

#include "analyzer/ir/tree.h"
#include "analyzer/source/pragma_words.h"

#include <clang-c/Index.h>

enum token_role {
  TOKEN_CODE,
  TOKEN_COMMENT,
  TOKEN_DIRECTIVE, /* any token of a directive's line */
  TOKEN_SKIPPED,
};

struct token {
  const char *spelling;
  size_t begin, end;
  size_t arm; /* the offset of the innermost #if, #elif or #else around it, plus 1 */
  enum token_role role;
  bool is_name;
  bool starts_line; /* the first of its logical line, comments included */
};

struct tokens {
  LIST(struct token);
};

struct directive {
  const char *name; /* "if", "define" */
  struct place place;
  struct tokens words; /* after the name, without comments */
  bool is_skipped;
};

/* One of the user's files: the main file, or a header that is not the system's or Weft's. */
struct user_file {
  const struct file *file;
  const struct user_file *includer; /* the nearest of the user's; NULL for the main file */
  size_t included_at;
  struct tokens tokens;
  struct {
    LIST(struct directive);
  } directives;
  struct map expansions;   /* the offset of a macro's use -> its span */
  struct map markings;     /* the offset of a token -> the pragma before it */
  struct map task_pragmas; /* likewise for those of tasks and networks, which are no markings */
};

struct macro {
  const char *name;
  struct strings body;
  int parameter_count;         /* negative if it is like an object */
  bool from_flags;             /* this definition, or one that it replaced */
  bool from_user, from_header; /* from one of the user's files; and not from the main one */
  bool is_redefined;
  const struct macro *earlier; /* the definition that it replaced */
};

/* Words, and those in the user's macros that they name, and so on. Start with {.arena = arena}. */
struct reached {
  struct arena *arena;
  struct strings words;
  struct map seen;
  size_t limit;        /* on the words; 0 for none */
  bool takes_replaced; /* the earlier definitions of a macro count too */
};

struct fact {
  const char *expression, *subject;
  bool needs_headers;
};

/* What outlives libclang's unit. */
struct source {
  struct arena *arena;
  struct strings arguments;
  struct {
    LIST(struct user_file *);
  } files;           /* the main file is first */
  struct map macros; /* by name: the last definition */
  struct strings users_macros;
  struct strings clause_words; /* the names in the clauses of tasks */
  struct map system_functions; /* by name: those that the code uses */
  struct {
    LIST(struct fact);
  } facts;
  const char *own_option; /* see written.h */
};

struct pragma {
  enum marking marking;
  struct place place;
  bool is_attached;
};

/* What follows `#pragma`, on one line, with spaces for comments and quotes. */
struct pragma_text {
  const char *bytes;
  struct place place; /* of the whole pragma */
  size_t origin;      /* the offset of `bytes` in that file, */
  bool is_verbatim;   /* unless they come from a macro's body */
};

struct written_range {
  struct phrase brackets, start, length; /* the last two may be empty */
};

struct written_section {
  struct phrase all;
  struct {
    LIST(struct written_range);
  } ranges;
  bool is_read, is_written;
};

struct task_pragma {
  struct pragma_text text;
  enum pragma_word word;
  struct clauses clauses; /* without those that hold expressions, which are: */
  struct {
    LIST(struct written_section);
  } sections;
  struct phrase cost, replicas;
  const char *spelling;         /* of the word */
  struct strings fitting;       /* if that is unknown: the words that could stand there */
  struct task_pragma *other;    /* before the same token */
  const struct function *taker; /* the latest that it was found in */
};

/* A statement whose clauses hold expressions. */
struct written_task {
  const struct task_pragma *pragma;
  const struct function *function;
  const struct statement *statement;
  struct clauses *clauses;
  bool is_read;
};

/* From `begin` on, the bytes of a file's copy stand for those from `origin` on in the file. */
struct excerpt {
  size_t begin, origin;
  bool is_added;
};

struct excerpts {
  LIST(struct excerpt);
};

struct reader {
  struct arena *arena;
  struct diagnostics *diagnostics;
  CXTranslationUnit clang;
  struct unit *unit;
  const char *include_folder;
  struct map files, handles; /* struct file, by path and by CXFile */
  struct map user_files;     /* by struct file */
  struct map types, declarations;
  struct strings weak_names, aliased_names;
  struct {
    LIST(struct pragma *);
  } off_pragmas;
  struct {
    LIST(struct task_pragma *);
  } task_pragmas;
  struct {
    LIST(struct written_task);
  } written_tasks;
  struct map linked_variables; /* by name: those that are not local to a function */
  struct map excerpts;         /* by struct file, if `clang` holds copies of the files */
  bool is_in_static_initializer;

  /* In a function: */
  struct function *function;
  struct statement *statement; /* the innermost */
  struct map labels;
};

struct cursors {
  LIST(CXCursor);
};

/* session.c */
struct session {
  CXIndex index;
  CXTranslationUnit clang; /* NULL if nothing could be parsed */
};
struct session open_session(const struct source *source, const char *path, const char *bytes,
                            size_t size);
struct unsaved_files {
  LIST(struct CXUnsavedFile);
};
/* The first is the main file. */
struct session open_copies(const struct source *source, struct unsaved_files copies);
void close_session(struct session session);
const char *take_string(struct arena *arena, CXString string);
const char *cursor_name(struct arena *arena, CXCursor cursor);
const char *spelling_of_type(struct arena *arena, CXType type);
struct cursors children_of(struct arena *arena, CXCursor cursor);
/* The declarations at file scope, those in `extern "C"` too, and what the preprocessor recorded. */
struct cursors top_cursors(struct arena *arena, CXTranslationUnit clang);
const struct file *file_of(struct reader *reader, CXFile file);
/* Where the outermost macro is used, if there is one. */
struct place expansion_place(struct reader *reader, CXSourceLocation location);
/* The same, but for a macro's argument where that is written. */
struct place written_place(struct reader *reader, CXSourceLocation location);
struct place start_of(struct reader *reader, CXCursor cursor);
/* Whether only a copy of the file has the text there. */
bool is_added(struct reader *reader, CXSourceLocation location);

/* tokens.c */
void read_user_file(struct reader *reader, CXFile handle);
struct tokens tokenize(struct reader *reader, CXSourceRange range);
void note_expansion(struct reader *reader, CXCursor expansion);
const struct user_file *main_file(const struct unit *unit);
struct user_file *user_file_at(const struct reader *reader, struct place place);
/* The index of the first token that starts at or after `offset`. */
size_t token_at(const struct user_file *file, size_t offset);
/* The same, for a token that reaches the compiler. */
size_t code_at(const struct user_file *file, size_t offset);
size_t next_code(const struct user_file *file, size_t index);
bool spells(const struct user_file *file, size_t index, const char *spelling);
const struct span *expansion_at(const struct user_file *file, size_t offset);
/* Whether it is an #if or the like; a #define or an #undef. */
bool opens_group(const struct directive *directive);
bool changes_macro(const struct directive *directive);

/* macros.c */
void read_macro(struct reader *reader, CXCursor definition);
/* Whether there is such a macro, and the user's files or flags define it. */
bool is_users(const struct macro *macro);
void reach_word(const struct source *source, struct reached *reached, const char *word);
bool has_reached(const struct reached *reached, const char *word);

/* facts.c */
void read_facts(struct reader *reader, const struct cursors *top);

/* options.c */
void read_own_option(const struct unit *unit);

/* attributes.c */
void read_weak_names(struct reader *reader, const struct cursors *top);
/* Here, or where it is first declared. */
bool is_declared_with(struct reader *reader, CXCursor declaration, const char *attribute);
bool has_hidden_uses(struct reader *reader, CXCursor declaration, const char *name);
int64_t stated_alignment(struct reader *reader, CXCursor declaration);
bool is_noreturn(struct reader *reader, CXCursor declaration);

/* cuts.c */
size_t statement_end(struct reader *reader, CXCursor cursor);
struct cut cut_before_definition(const struct reader *reader, struct place place);
void find_cuts(struct reader *reader, struct function *function);

/* pragmas.c */
void read_pragmas(struct reader *reader, struct user_file *file);
enum marking take_marking(struct reader *reader, struct place place);
void report_loose_pragmas(struct reader *reader);

/* task_pragmas.c */
struct place place_in_pragma(const struct pragma_text *text, const char *at);
/* `next_offset` is that of the token which follows it. */
void add_task_pragma(struct reader *reader, struct user_file *file, struct pragma_text text,
                     const char *word, size_t next_offset);
/* The offset of the first before a token; without any, the token's own. */
size_t start_of_task_pragmas(const struct reader *reader, struct place place);
/* Whether it stands before a declaration of the function, at this place. */
bool take_function_pragma(struct reader *reader, const struct function *function,
                          struct place place, enum pragma_word word);
void take_task_pragmas(struct reader *reader, struct place place, struct statement *statement);
void report_loose_task_pragmas(struct reader *reader);

/* clauses.c, sections.c, titles.c */
const char *name_end(const char *at);
void read_clauses(struct reader *reader, struct task_pragma *pragma, const char *start);
/* Completes the clauses of the written tasks, once every function is lowered. */
void read_sections(struct reader *reader);
const char *title_before(struct reader *reader, struct place place);

/* dialect.c, for C++. Each check reports the first thing that is not C. */
bool has_syntax_of_c(struct reader *reader, const struct cursors *top);
void check_meaning_of_c(struct reader *reader);
/* NULL unless C++ mangles it. */
const char *mangled_name(struct reader *reader, CXCursor declaration);
/* sqrtf for the library's sqrt(float). NULL for an overload that C has no equal of. */
const char *name_in_c(struct reader *reader, CXCursor function);
void adapt_arguments(struct reader *reader, struct expression *call, CXCursor cursor);
/* A struct without an initializer has this for one. */
bool is_default_construction(struct reader *reader, CXCursor cursor);
/* NULL unless the call is one that copies a struct. */
const struct expression *lower_struct_copy(struct reader *reader, CXCursor call);

/* types.c */
const struct type *lower_type(struct reader *reader, CXType type);
/* As for a parameter: an array or a function becomes a pointer. */
const struct type *decayed(struct reader *reader, const struct type *type);

/* declarations.c */
bool is_from_system(struct reader *reader, CXCursor declaration);
struct variable *lower_variable(struct reader *reader, CXCursor declaration);
void define_variable(struct reader *reader, CXCursor declaration);
struct function *lower_function(struct reader *reader, CXCursor declaration);
void declare_function(struct reader *reader, CXCursor declaration);
void define_function(struct reader *reader, CXCursor definition);

/* expressions.c, initializers.c, statements.c */
struct expression *new_expression(struct reader *reader, enum expression_kind kind,
                                  CXCursor cursor);
const struct expression *lower_expression(struct reader *reader, CXCursor cursor);
void note_assignment(const struct expression *lvalue);
/* Everything under a cursor that could read, write or jump. */
const struct expression *lower_opaque(struct reader *reader, CXCursor cursor);
/* A constant expression of a real type, as its value. */
const struct expression *lower_real(struct reader *reader, CXCursor cursor);
bool constant_integer(CXCursor cursor, int64_t *value);
const struct expression *lower_braces(struct reader *reader, CXCursor list);
const struct expression *lower_initializer(struct reader *reader, CXCursor initializer,
                                           const struct variable *variable);
const struct statement *lower_statement(struct reader *reader, CXCursor cursor);
/* It starts with the parameters whose lengths have effects, as in `int values[next()]`. */
const struct statement *lower_function_body(struct reader *reader, CXCursor body,
                                            const struct cursors *acting_parameters);
void resolve_gotos(struct reader *reader);
#endif
