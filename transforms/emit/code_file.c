#include "transforms/emit/code_file.h"

#include "transforms/outline/spelling.h"

#include <string.h>

void declare_fingerprints(struct text *text, const struct strings *names) {
  EACH (name, *names)
    text_line(text, "__attribute__((__weak__)) int %s(void);\n", *name);
}

void test_fingerprints(struct text *text, const struct strings *names) {
  EACH (name, *names)
    text_line(text,
              "if (!%s || !%s()) return weft_fall_back(run, \"a helper's file has changed\");",
              *name, *name);
}

static const char *separator_before(size_t index) {
  return index % 3 ? ", " : ",\n    ";
}

const char *parameter_list(struct arena *arena, const struct guard *guard,
                           const struct strings *names) {
  struct text list = {.arena = arena};
  for (size_t index = 0; index < names->count; index++)
    text_print(&list, "%s%s %s", separator_before(index),
               type_name(guard->arguments.items[index].type), names->items[index]);
  return text_string(&list);
}

void print_result(struct text *text, size_t number, const struct type *type, const char *value) {
  text_line(text, "weft_results()[%zu].%s = %s%s;", number, result_member(type),
            type->kind == TYPE_INTEGER ? "(long)" : "", value);
}

/* Weak, so that two files may each have the very same region. */
void finish_region_code(struct region_code *code, struct text *functions,
                        const struct strings *names, const char *preamble) {
  struct arena *arena = functions->arena;
  struct guard *guard = &code->guard;
  struct text types = {.arena = arena}, arguments = {.arena = arena};
  for (size_t index = 0; index < names->count; index++) {
    text_print(&types, ", %s", type_name(guard->arguments.items[index].type));
    text_print(&arguments, "%s%s", separator_before(index), names->items[index]);
  }
  const char *all =
      format(arena, "%s%s%s", code->kernels ? code->kernels : "", text_string(functions), preamble);
  guard->symbol = format(arena, "%s_%016lx", guard->name, fingerprint(all, strlen(all)));
  text_line(functions, "__attribute__((__weak__)) int %s(const char *, int, const char *%s);",
            guard->symbol, text_string(&types));
  text_line(functions, "int %s(const char *file, int line, const char *obstacle%s) {",
            guard->symbol, parameter_list(arena, guard, names));
  text_line(functions, "static struct weft_region region = {%s, NULL};",
            c_literal(arena, guard->name));
  text_print(functions, "%s", preamble);
  text_line(functions, "struct weft_run *const run = weft_enter(&region, file, line, obstacle);");
  text_line(functions, "return run && weft_leave(run, %s_body(run%s));", guard->name,
            text_string(&arguments));
  text_line(functions, "}");
  code->functions = text_string(functions);
}

/* The tasks come last, since their header sets the compiler's options for what follows. */
const char *emit_code_file(struct arena *arena, const char *stem,
                           const struct region_codes *codes) {
  struct text text = {.arena = arena}, kernels = {.arena = arena};
  struct text functions = {.arena = arena}, tasks = {.arena = arena}, networks = {.arena = arena};
  text_line(&text, BANNER_LINE);
  EACH (code, *codes) {
    text_print(&text, "\n/* %s */\n", code->description);
    text_print(&kernels, "%s", code->kernels ? code->kernels : "");
    text_print(code->is_network ? &networks
               : code->kernels  ? &functions
                                : &tasks,
               "\n%s", code->functions);
  }
  if (kernels.length) {
    text_print(&text, "\n#include <weft/variant.h>\n\n");
    text_print(
        &text,
        "#ifdef WEFT_VARIANT /* the pixel loops, once for each instruction set and depth */\n\n");
    text_print(&text, "%s#include \"%s.weft.c\"\n#else\n", text_string(&kernels), stem);
  } else if (functions.length) {
    text_print(&text, "\n#include <weft/stage.h>\n");
  }
  text_print(&text, "%s%s%s%s%s", text_string(&functions), text_string(&networks),
             tasks.length ? "\n#include <weft/pieces.h>\n" : "", text_string(&tasks),
             kernels.length ? "\n#endif\n" : "");
  return text_string(&text);
}

const char *emit_device_file(struct arena *arena, const char *opening,
                             const struct region_codes *codes) {
  struct text regions = {.arena = arena};
  EACH (code, *codes)
    if (code->device_code)
      text_print(&regions, "\n/* ---- %s ---- */\n\n%s", code->guard.name, code->device_code);
  return regions.length ? format(arena, BANNER_LINE "\n\n%s%s", opening, text_string(&regions))
                        : NULL;
}
