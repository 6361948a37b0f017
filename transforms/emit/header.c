#include "transforms/emit/header.h"

#include "analyzer/eval/sequence.h"
#include "analyzer/source/written.h"

/* Each is a macro around the file's obstacle. */
static const struct {
  const char *macro, *failure, *subject, *regions;
} NEEDS[NEED_COUNT] = {
    [NEEDS_ASSERTIONS] = {"weft_with_assertions", "defined(NDEBUG)", "defined(NDEBUG)",
                          "hold an assertion"},
    [NEEDS_EXACT_REALS] = {"weft_with_exact_reals",
                           "defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || \\\n"
                           "    defined(__RECIPROCAL_MATH__) || __FINITE_MATH_ONLY__",
                           "-ffast-math", "compute with reals"}};

const char *fingerprint_name(struct arena *arena, const struct configuration *configuration) {
  return format(arena, "weft_source_%016lx", configuration->fingerprint);
}

const char *assertions_name(struct arena *arena, const struct configuration *configuration) {
  return format(arena, "%s_asserts", fingerprint_name(arena, configuration));
}

static const char *differs(struct arena *arena, const char *what) {
  return c_literal(arena, format(arena, "rewritten under other flags: %s", what));
}

static void print_spellings(struct text *text, const struct configuration *configuration) {
  print_suspension(text, &configuration->suspended);
  EACH (spelling, configuration->spellings)
    text_line(text, "if (!weft_same_tokens(weft_spell((%s)), %s)) return %s;", spelling->use,
              c_literal(text->arena, spelling->expansion), differs(text->arena, spelling->use));
  print_restoration(text, &configuration->suspended);
}

/* The tests that the preprocessor cannot make. */
static void print_test_function(struct text *text, const struct header *header) {
  const struct configuration *configuration = header->configuration;
  if (configuration->spellings.count) {
    text_line(text,
              "#define weft_quote(weft_1) #weft_1\n#define weft_spell(weft_1) weft_quote(weft_1)");
    text_line(text, "int weft_same_tokens(const char *, const char *);");
  }
  EACH (name, header->linked_helpers)
    text_line(text, "__attribute__((__weakref__(\"__wrap_%s\"))) static void weft_wrap_%s(void);",
              *name, *name);
  text_line(text, "static __inline__ const char *weft_obstacle(void) {");
  print_spellings(text, configuration);
  EACH (constant, configuration->constants)
    text_line(text, "if ((long)(%s) != %ld) return %s;", constant->expression, constant->value,
              differs(text->arena, constant->subject));
  EACH (name, header->linked_helpers)
    text_line(text, "if (weft_wrap_%s) return \"the link wraps %s\";", *name, *name);
  text_line(text, "return 0;");
  text_line(text, "}");
}

/* Defines weft_obstacle as why the regions must not run, or as null. */
static void print_tests(struct text *text, const struct header *header) {
  const struct configuration *configuration = header->configuration;
  struct arena *arena = text->arena;
  text_line(text, "#if __SIZEOF_LONG__ != 8 || __SIZEOF_POINTER__ != 8");
  text_line(text, "#define weft_obstacle() \"rewritten for a 64-bit target\"");
  EACH (condition, configuration->conditions) {
    text_line(text, condition->holds ? "#elif !(%s)" : "#elif %s", condition->text);
    text_line(text, "#define weft_obstacle() %s", differs(arena, condition->subject));
  }
  text_line(text, "#else\n#define weft_same_conditions");
  if (configuration->spellings.count || configuration->constants.count ||
      header->linked_helpers.count)
    print_test_function(text, header);
  else
    text_line(text, "#define weft_obstacle() ((const char *)0)");
  text_line(text, "#endif");
  text_line(text, "#ifndef weft_same_conditions");
  text_line(text, "#pragma message(\"weft: regions fall back: \" weft_obstacle())\n#endif");
}

static void print_needs(struct text *text, const struct guards *guards) {
  for (enum need need = 0; need < NEED_COUNT; need++) {
    bool is_felt = false;
    EACH (guard, *guards)
      is_felt |= guard->needs[need];
    if (!is_felt)
      continue;
    const char *reason = differs(text->arena, NEEDS[need].subject);
    text_line(text, "#if %s", NEEDS[need].failure);
    text_line(text, "#pragma message(\"weft: regions that %s fall back: \" %s)",
              NEEDS[need].regions, reason);
    text_line(text, "#define %s(weft_1) %s", NEEDS[need].macro, reason);
    text_line(text, "#else\n#define %s(weft_1) weft_1\n#endif", NEEDS[need].macro);
  }
}

static const char *obstacle_text(struct arena *arena, const struct guard *guard) {
  const char *obstacle = "weft_obstacle()";
  for (enum need need = 0; need < NEED_COUNT; need++)
    if (guard->needs[need])
      obstacle = format(arena, "%s(%s)", NEEDS[need].macro, obstacle);
  return obstacle;
}

static void print_export(struct text *text, const char *name, const char *value) {
  text_line(text, "__attribute__((__weak__, __visibility__(\"default\"))) int %s(void);", name);
  text_line(text, "int %s(void) { return %s; }", name, value);
}

static void print_fingerprints(struct text *text, const struct configuration *configuration) {
  text_line(text, "\n/* Regions in other files have this file's helpers in them. */");
  print_export(text, fingerprint_name(text->arena, configuration), "!weft_obstacle()");
  if (!configuration->leaves_assertions)
    return;
  text_line(text, "#ifndef NDEBUG");
  print_export(text, assertions_name(text->arena, configuration), "1");
  text_line(text, "#endif");
}

/* Under other conditions the arguments may not even be declared, so they are dropped. The call is
 * then plainly false, or the compiler would warn of what the guard skips. */
static void print_region(struct text *text, const struct guard *guard) {
  struct text types = {.arena = text->arena}, names = {.arena = text->arena};
  struct text values = {.arena = text->arena}, zeros = {.arena = text->arena};
  for (size_t index = 0; index < guard->arguments.count; index++) {
    const struct type *own = guard->arguments.items[index].type;
    const char *type =
        own->is_bool && guard->run.function->unit->is_cpp ? "bool" : builtin_name(own);
    text_print(&types, ", %s", type);
    text_join(&names, ", ", "weft_%zu", index + 1);
    /* A plain cast of a pointer to const would draw -Wcast-qual. */
    text_print(&values, ", (%s)%s(weft_%zu)", type, ends_with(type, "*") ? "(unsigned long)" : "",
               index + 1);
    text_print(&zeros, ", 0");
  }
  const char *start =
      format(text->arena, "#define %s(%s) \\\n  (%s(__FILE__, __LINE__, %s", guard->name,
             text_string(&names), guard->symbol, obstacle_text(text->arena, guard));
  if (guard->starter) {
    text_line(text, "\nstruct weft_network *%s(const char *, int, const char *);", guard->starter);
    text_line(text,
              "#ifdef weft_same_conditions\nstatic int %s(const char *, int, const char *%s);",
              guard->symbol, text_string(&types));
    text_line(
        text,
        "%s%s))\n#else\n#define %s(%s) (%s(__FILE__, __LINE__, weft_obstacle()) && 0)\n#endif",
        start, text_string(&values), guard->name, text_string(&names), guard->starter);
    return;
  }
  text_line(text, "\nint %s(const char *, int, const char *%s);", guard->symbol,
            text_string(&types));
  text_line(text, "#ifdef weft_same_conditions\n%s%s))\n#else\n%s%s) && 0)\n#endif", start,
            text_string(&values), start, text_string(&zeros));
}

static void print_continuation_macro(struct text *text, const struct guards *guards) {
  EACH (guard, *guards)
    if (names_conditional_text(guard)) {
      text_line(text, "#ifdef weft_same_conditions\n#define weft_then(weft_1) weft_1");
      text_line(text, "#else\n#define weft_then(weft_1) ;\n#endif");
      return;
    }
}

/* Two of gcc's optional warnings object to guards, which under -Werror would stop the build. */
static void print_exemptions(struct text *text, const struct guards *guards) {
  struct strings warnings = {0};
  EACH (guard, *guards) {
    if (keeps_scope(guard->run))
      add_string(text->arena, &warnings, "jump-misses-init");
    if (guard->hands_back_pointer)
      add_string(text->arena, &warnings, "c++-compat");
  }
  EACH (warning, warnings)
    text_line(text, "#ifndef __clang__\n#pragma GCC diagnostic ignored \"-W%s\"\n#endif", *warning);
}

/* A pipeline's stages need what the file declares before them, so the header is included again
 * there. Under the same conditions, it is reached as often as Weft has seen. */
static void print_inclusions(struct text *text, const struct strings *inclusions) {
  text_line(text, "\n#ifdef weft_same_conditions\n#pragma GCC system_header");
  text_line(text, "#include <weft/pipeline.h>\n#define weft_source_file __BASE_FILE__");
  EACH (code, *inclusions) {
    const long number = code - inclusions->items + 1;
    text_line(text, "#%s !defined weft_inclusion_%ld\n#define weft_inclusion_%ld",
              number > 1 ? "elif" : "if", number, number);
    text_print(text, "%s", *code);
  }
  text_line(text, "#endif\n#endif");
}

const char *emit_header(struct arena *arena, const struct header *header) {
  struct text text = {.arena = arena};
  text_line(&text, BANNER_LINE);
  text_line(&text, "#ifndef weft_header_included\n#define weft_header_included");
  text_line(&text, "#pragma GCC system_header\n");
  if (header->is_cpp)
    text_line(&text, "#ifdef __cplusplus\nextern \"C\" {\n#endif");
  text_line(&text,
            "/* Under other flags the source may mean something else, and runs as it is. */");
  print_tests(&text, header);
  print_needs(&text, &header->guards);
  if (header->is_relied_on)
    print_fingerprints(&text, header->configuration);
  if (header->guards.count)
    text_line(&text, "\nlong weft_integer(int);\ndouble weft_real(int);\nvoid *weft_pointer(int);");
  print_exemptions(&text, &header->guards);
  print_continuation_macro(&text, &header->guards);
  EACH (guard, header->guards)
    print_region(&text, guard);
  text_print(&text, "%s", header->networks ? header->networks : "");
  text_print(&text, "%s", header->loans ? header->loans : "");
  if (header->is_cpp)
    text_line(&text, "#ifdef __cplusplus\n}\n#endif");
  text_line(&text, "\n#endif");
  if (header->inclusions.count)
    print_inclusions(&text, &header->inclusions);
  return text_string(&text);
}
