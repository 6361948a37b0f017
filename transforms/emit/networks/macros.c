/* A block runs as the user wrote it. Between its two inserted lines, the name of each process is a
 * macro that calls its *starter* instead, which hands the arguments to libweft.
 *
 * A macro cannot define another, so the header stacks each definition with push_macro, and the two
 * lines pop it into force and out again. */
#include "transforms/emit/networks/networks.h"
#include "transforms/outline/spelling.h"

#include <string.h>

/* ---- Starters. They are in the user's file, which has the types and the static functions. ---- */

/* The type of a pointer may name another parameter, so it goes as void *. */
static const char *formal_type(struct arena *arena, const struct formal *formal) {
  return is_data_pointer(formal->type) ? "const volatile void *"
                                       : format(arena, "__typeof__(%s) ", formal->spelling);
}

static const char *bound_text(struct arena *arena, const struct bound *bound) {
  if (bound->kind != BOUND_OPERATION)
    return bound->kind == BOUND_NUMBER ? format(arena, "%ldL", bound->number)
                                       : format(arena, "(long)weft_%ld", bound->number + 1);
  const char *left = bound_text(arena, bound->left), *right = bound_text(arena, bound->right);
  if (bound->operation >= OPERATOR_EQUAL)
    return format(arena, "weft_%s_bound(%s, %s)",
                  bound->operation == OPERATOR_LESS ? "lesser" : "greater", left, right);
  return format(arena, "(%s %c %s)", left, "+-*"[bound->operation - OPERATOR_ADD], right);
}

const char *ends_text(struct arena *arena, unsigned ends) {
  static const char *const names[] = {"WEFT_READ_END", "WEFT_WRITE_END"};
  return bits_text(arena, ends, names, COUNT(names));
}

static void print_port_set(struct text *text, const struct process_kind *kind,
                           const struct port_set *set) {
  const struct type *type = kind->declaration->formals.items[set->parameter].type;
  if (!set->ends || (set->is_direct && is_aggregate(type)))
    return;
  text_line(text, "weft_give_bytes(weft_instance, %sweft_%d, %s, %s, %s);",
            set->is_direct || is_aggregate(type) ? "&" : "", set->parameter + 1,
            set->is_direct ? "0" : bound_text(text->arena, set->bytes.low),
            set->is_direct ? "sizeof(void *) - 1" : bound_text(text->arena, set->bytes.high),
            ends_text(text->arena, set->ends));
}

static void print_reach(struct text *text, const struct process_kind *kind,
                        const struct port_set *set) {
  struct arena *arena = text->arena;
  const unsigned ends = set->ends & ~kind->unbounded_ends;
  if (!ends)
    return;
  const bool is_whole = set->global
                            ? set->is_direct
                            : is_aggregate(kind->declaration->formals.items[set->parameter].type);
  text_line(text, "weft_give_bytes(weft_instance, %s%s, %s, %s, %s | WEFT_AS_STRAY);",
            is_whole ? "&" : "",
            set->global ? set->global->name : format(arena, "weft_%d", set->parameter + 1),
            bound_text(arena, set->bytes.low), bound_text(arena, set->bytes.high),
            ends_text(arena, ends));
}

const char *traits_text(struct arena *arena, unsigned traits) {
  static const char *const names[] = {"WEFT_OWN_THREAD", "WEFT_NO_EFFECTS", "WEFT_PRINTS",
                                      "WEFT_ENDS_WHEN_STARVED"};
  return bits_text(arena, traits, names, COUNT(names));
}

static void print_starter(struct text *text, const struct packer *packer,
                          const struct process_kind *kind) {
  struct arena *arena = text->arena;
  const char *name = kind->name;
  struct text parameters = {.arena = arena}, values = {.arena = arena}, uses = {.arena = arena};
  if (can_move(kind))
    packer->declare_lenders(text, kind);
  text_line(text, "struct weft_arguments_of_%s {", name);
  EACH (formal, kind->declaration->formals) {
    const long number = formal - kind->declaration->formals.items + 1;
    const bool is_pointer = formal->type->kind == TYPE_POINTER;
    text_line(text, "%sweft_%ld;", is_pointer ? "void *" : formal_type(arena, formal), number);
    text_print(&parameters, ", %sweft_%ld", formal_type(arena, formal), number);
    text_print(&values, "%sweft_%ld, ", is_pointer ? "(void *)(unsigned long)" : "", number);
    text_join(&uses, ", ", "weft_all->weft_%ld", number);
  }
  text_line(text, "char weft_end;");
  text_line(text, "};");
  text_line(text, "static void weft_run_of_%s(void *weft_memory) {", name);
  text_line(text,
            "struct weft_arguments_of_%s *weft_all = (struct weft_arguments_of_%s *)weft_memory;",
            name, name);
  text_line(text, "(void)weft_all;");
  text_line(text, "__extension__ (void)%s(%s);", name, text_string(&uses));
  text_line(text, "}");
  text_line(text,
            "static __inline__ void weft_starter_of_%s(const char *weft_file, int weft_line%s) {",
            name, text_string(&parameters));
  text_line(text, "static const struct weft_process_kind weft_kind = {");
  text_line(text, "%s, weft_run_of_%s, sizeof(struct weft_arguments_of_%s), %ld, %s, %u",
            c_literal(arena, name), name, name, kind->conduct->frame_size,
            traits_text(arena, kind->traits), kind->stray_ends);
  text_line(text, "};");
  text_line(text, "__extension__ struct weft_arguments_of_%s weft_all = {%s0};", name,
            text_string(&values));
  text_line(text, "struct weft_process *weft_instance = weft_add_process(&weft_kind, &weft_all, "
                  "weft_file, weft_line);");
  text_line(text, "(void)weft_instance;");
  EACH (set, kind->port_sets)
    print_port_set(text, kind, set);
  EACH (set, kind->reach)
    print_reach(text, kind, set);
  if (can_move(kind))
    packer->print_packing(text, kind);
  text_line(text, "}");
}

static void print_continued(struct text *text, const char *head, const char *lines) {
  text_print(text, "#define %s", head);
  for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
    text_print(text, " \\\n  %.*s", (int)strcspn(line, "\n"), line);
  text_print(text, "\n");
}

/* ---- Lines ---- */

static void insert_site(struct arena *arena, const struct named_site *named,
                        struct insertions *insertions) {
  const struct site *site = named->site;
  const char *line = site->function->unit->file->bytes + site->begin.offset;
  const int width = (int)strspn(line, " \t");
  const bool is_outside = site->is_outside;
  insert_line(
      arena, insertions,
      (struct insertion){site->begin.offset, format(arena, "%.*s%s%s_begin(); " GUARD_MARK, width,
                                                    line, is_outside ? "{ " : "", named->name)},
      !is_outside);
  insert_line(
      arena, insertions,
      (struct insertion){site->end.offset, format(arena, "%.*s%s_end();%s " GUARD_MARK, width, line,
                                                  named->name, is_outside ? " }" : "")},
      is_outside);
}

/* ---- The header ---- */

struct site_printer {
  struct arena *arena;
  struct text same, other; /* under the same conditions, and under others */
  struct text early;       /* starters that the header itself defines */
  struct map started;
  size_t include;
  struct insertions *insertions;
  const struct packer *packer;
};

/* An argument with braces may have commas, but C89 has neither those nor variadic macros. */
static void stack_definition(struct text *text, const struct process_kind *kind) {
  const char *name = kind->name;
  const size_t count = kind->declaration->formals.count;
  const bool is_variadic = count && !kind->declaration->unit->is_c89;
  struct text names = {.arena = text->arena};
  for (size_t number = 1; number <= count; number++)
    text_join(&names, ", ", "weft_%zu", number);
  const char *arguments = is_variadic ? "__VA_ARGS__" : text_string(&names);
  text_line(text, "#pragma push_macro(\"%s\")\n#undef %s", name, name);
  text_line(text, "#define %s(%s) (weft_is_building() \\", name, is_variadic ? "..." : arguments);
  text_line(text, "  ? weft_starter_of_%s(__FILE__, __LINE__%s%s) : (void)(%s)(%s))", name,
            count ? ", " : "", arguments, name, arguments);
  text_line(text, "#pragma push_macro(\"%s\")\n#undef %s", name, name);
}

/* A process that is declared after the header gets its starter from a line of its own. */
static void print_starters(struct site_printer *printer, const struct named_site *named) {
  const struct function *function = named->site->function;
  struct text late = {.arena = printer->arena};
  EACH (kind, named->site->kinds) {
    void **slot = map_address_slot(printer->arena, &printer->started, *kind);
    if (!*slot)
      print_starter(function->before.offset == printer->include ? &printer->early : &late,
                    printer->packer, *kind);
    *slot = printer;
  }
  if (!late.length)
    return;
  const char *macro = format(printer->arena, "%s_processes", named->name);
  print_continued(&printer->same, macro, text_string(&late));
  text_line(&printer->other, "#define %s", macro);
  insert_line(
      printer->arena, printer->insertions,
      (struct insertion){function->before.offset, format(printer->arena, "%s " GUARD_MARK, macro)},
      false);
}

/* A run names the block's own line, as the commands do, rather than the inserted one. */
static const char *entry_call(struct arena *arena, const struct named_site *named) {
  const struct place block = named->site->network->place;
  const long distance = (long)original_line((struct place){block.file, named->site->begin.offset}) -
                        (long)original_line(block);
  return format(arena, "%s(__FILE__, __LINE__ - %ld, weft_obstacle())", named->symbol, distance);
}

/* The cleanup awaits the processes if a jump leaves the block. */
static void print_site(struct site_printer *printer, const struct named_site *named) {
  struct arena *arena = printer->arena;
  struct text pops = {.arena = arena};
  EACH (kind, named->site->kinds) {
    stack_definition(&printer->same, *kind);
    text_line(&pops, "_Pragma(\"pop_macro(\\\"%s\\\")\")", (*kind)->name);
  }
  const char *call = named->symbol ? entry_call(arena, named) : NULL;
  const char *begin = "struct weft_unused", *end = "(void)0";
  text_line(
      &printer->other, "#define %s_begin() %s\n#define %s_end() %s", named->name,
      named->symbol
          ? format(arena, "__attribute__((__unused__)) struct weft_network *weft_none = %s", call)
          : begin,
      named->name, end);
  if (named->symbol) {
    begin = format(
        arena,
        "struct weft_network *weft_own __attribute__((__cleanup__(weft_end_network))) =\n  %s",
        call);
    end = "weft_end_network(&weft_own)";
  }
  print_continued(&printer->same, format(arena, "%s_begin()", named->name),
                  format(arena, "%s%s\n", text_string(&pops), begin));
  print_continued(&printer->same, format(arena, "%s_end()", named->name),
                  format(arena, "%s%s\n", text_string(&pops), end));
}

static bool has_traveller(const struct named_sites *sites) {
  EACH (named, *sites)
    EACH (kind, named->site->kinds)
      if (can_move(*kind))
        return true;
  return false;
}

const char *emit_sites(struct arena *arena, const struct emitter *emitter,
                       const struct named_sites *sites, size_t include,
                       struct insertions *insertions) {
  const struct text empty = {.arena = arena};
  struct site_printer printer = {arena, empty,   empty,      empty,
                                 {0},   include, insertions, emitter->packer};
  struct text text = empty;
  text_line(&text, "\n#include <weft/processes.h>");
  if (has_traveller(sites))
    text_print(&text, "%s", emitter->packer->include);
  EACH (named, *sites) {
    if (named->symbol)
      text_line(&text, "struct weft_network *%s(const char *, int, const char *);", named->symbol);
    print_starters(&printer, named);
    print_site(&printer, named);
    insert_site(arena, named, insertions);
  }
  text_print(&text, "\n#ifdef weft_same_conditions\n%s%s#else\n%s#endif\n",
             text_string(&printer.early), text_string(&printer.same), text_string(&printer.other));
  return text_string(&text);
}
