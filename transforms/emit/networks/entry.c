/* The function in NAME.weft.c by which a block begins its network. */
#include "transforms/emit/networks/networks.h"

/* Weak, so that two files may each have the very same one. */
struct region_code emit_network_entry(struct arena *arena, const struct emitter *emitter,
                                      struct named_site *site, const struct strings *fingerprints) {
  struct text body = {.arena = arena, .depth = 1}, text = {.arena = arena};
  EACH (name, *fingerprints)
    text_line(&body, "if (!%s || !%s()) obstacle = \"a process's file has changed\";", *name,
              *name);
  const char *includes = emitter->print_network_start(&body, site->site->network);
  site->symbol = format(arena, "%s_%016lx", site->name, fingerprint(body.bytes, body.length));
  text_line(&text, "%s", includes);
  declare_fingerprints(&text, fingerprints);
  text_line(&text,
            "__attribute__((__weak__)) struct weft_network *%s(const char *, int, const char *);",
            site->symbol);
  text_print(&text,
             "struct weft_network *%s(const char *file, int line, const char *obstacle) {\n%s}\n",
             site->symbol, text_string(&body));
  return (struct region_code){.guard = {.name = site->name, .run.function = site->site->function},
                              .description = format(arena, "%s: a process network", site->name),
                              .functions = text_string(&text),
                              .is_network = true};
}
