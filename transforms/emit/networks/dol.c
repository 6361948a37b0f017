#include "transforms/emit/networks/dol.h"

#include "analyzer/source/parse.h"
#include "transforms/emit/networks/networks.h"
#include "transforms/rewrite/dol.h"
#include "transforms/rewrite/files.h"

/* ---- Wrappers ---- */

/* Returns the function's name, or a null pointer if the kind stays on rank 0. */
static const char *print_packer(struct text *text, const struct packer *packer,
                                const struct process_kind *kind, const char *state_type) {
  if (!can_move(kind))
    return "0";
  const char *name = format(text->arena, "weft_packer_of_%s", kind->name);
  text_print(text, "\n%s", packer->include);
  text_line(text, "static void %s(struct weft_process *weft_instance) {", name);
  packer->print_packing(text, kind);
  packer->print_state_packing(text, kind, state_type);
  text_line(text, "}");
  return name;
}

static const char *code_of_kinds(struct arena *arena, const struct emitter *emitter,
                                 const struct dol_application *application,
                                 const struct dol_source *source) {
  struct text text = {.arena = arena};
  text_line(&text, "#include <weft/dol_tables.h>");
  EACH (each, application->kinds) {
    const char *name = (*each)->kind.name;
    const char *type = (*each)->state_type ? (*each)->state_type : "char";
    if ((*each)->source != source)
      continue;
    const char *packer = print_packer(&text, emitter->packer, &(*each)->kind, type);
    text_line(&text, "\nextern const struct weft_dol_code weft_code_of_%s;", name);
    text_line(&text, "const struct weft_dol_code weft_code_of_%s = {", name);
    text_line(&text, "%s_init, %s_fire, sizeof(%s), __alignof__(%s), %s", name, name, type, type,
              packer);
    text_line(&text, "};");
  }
  return text_string(&text);
}

static struct translation *untranslated(struct arena *arena, const struct dol_source *source,
                                        const struct strings *given, const char *stem) {
  struct strings flags = {0};
  EACH (flag, *given)
    APPEND(arena, &flags, *flag);
  if (source->is_cpp)
    APPEND(arena, &flags, CPP_FLAG);
  return NEW(arena, struct translation, .file = source->file, .flags = flags,
             .stem = format(arena, "%s" REGIONS_SUFFIX, stem), .is_named = true);
}

/* Each is named after the first kind in it, since sources may share a base name. */
static void add_wrappers(struct arena *arena, const struct emitter *emitter,
                         const struct dol_application *application,
                         struct translation *translation) {
  struct map wrapped = {0};
  EACH (kind, application->kinds) {
    const struct dol_source *source = (*kind)->source;
    const char *stem = format(arena, "%s.%s", translation->stem, (*kind)->kind.name);
    void **slot = map_address_slot(arena, &wrapped, source);
    if (!*slot)
      APPEND(arena, &translation->wrappers,
             (struct wrapper){format(arena, "%s.weft.%s", stem, source->is_cpp ? "cc" : "c"),
                              source->location, code_of_kinds(arena, emitter, application, source),
                              untranslated(arena, source, &translation->flags, stem)});
    *slot = arena;
  }
}

/* ---- Tables. Those that may be empty end with a row that is not counted. ---- */

static void print_kinds(struct text *text, const struct dol_application *application) {
  EACH (kind, application->kinds)
    text_line(text, "extern const struct weft_dol_code weft_code_of_%s;", (*kind)->kind.name);
  text_line(text, "\nstatic const struct weft_dol_kind weft_kinds[] = {");
  EACH (each, application->kinds) {
    const struct process_kind *kind = &(*each)->kind;
    text_line(text, "{%s, &weft_code_of_%s, %ld, %s},", c_literal(text->arena, kind->name),
              kind->name, kind->conduct->frame_size, traits_text(text->arena, kind->traits));
  }
  text_line(text, "};");
}

static void print_channels(struct text *text, const struct network *network) {
  text_line(text, "static const struct weft_dol_channel weft_channels[] = {");
  EACH (channel, network->channels)
    text_line(text, "{%s, %ld},", c_literal(text->arena, channel->name), channel->capacity);
  text_line(text, "{0, 0}");
  text_line(text, "};");
}

/* Counting lines from the top for each process would take too long in a flattened file. */
static size_t line_after(struct place *known, size_t *line, struct place place) {
  const char *bytes = place.file->bytes;
  for (; known->offset < place.offset; known->offset++)
    *line += bytes[known->offset] == '\n';
  while (known->offset > place.offset)
    *line -= bytes[--known->offset] == '\n';
  return *line;
}

static void print_processes(struct text *text, const struct network *network) {
  struct place known = {0};
  size_t line = 1;
  text_line(text, "static const struct weft_dol_process weft_processes[] = {");
  EACH (process, network->processes)
    text_line(text, "{%s, %d, %zu, %zu, %zu},", c_literal(text->arena, process->name),
              ((const struct dol_kind *)process->kind)->number,
              line_after(&known, &line, process->place), process->ports.count,
              process->indices.count);
  text_line(text, "};");
}

static void print_connections(struct text *text, const struct network *network) {
  text_line(text, "static const struct weft_dol_connection weft_connections[] = {");
  EACH (process, network->processes)
    EACH (port, process->ports) {
      const struct channel *channel = &network->channels.items[port->channel];
      const long number = process - network->processes.items;
      text_line(text, "{%s, %d, %s},", c_literal(text->arena, port->name), port->channel,
                ends_text(text->arena, (channel->reader == number ? WEFT_READ_END : 0) |
                                           (channel->writer == number ? WEFT_WRITE_END : 0)));
    }
  text_line(text, "{0, 0, 0}");
  text_line(text, "};");
}

static void print_indices(struct text *text, const struct network *network) {
  struct text indices = {.arena = text->arena};
  EACH (process, network->processes)
    EACH (index, process->indices)
      text_flow(&indices, ", ", "\n  ", format(text->arena, "%d", *index));
  text_flow(&indices, ", ", "\n  ", "0");
  text_line(text, "static const int weft_indices[] = {%s};", text_string(&indices));
}

static void print_main(struct text *text, const struct dol_application *application,
                       const char *entry) {
  const struct network *network = application->network;
  text_line(text, "\nint main(void) {");
  text_line(text, "static const struct weft_dol_application application = {");
  text_line(text, "%s, %zu, %zu, %zu,",
            c_literal(text->arena, base_name(network->place.file->path)), application->kinds.count,
            network->channels.count, network->processes.count);
  text_line(text, "weft_kinds, weft_channels, weft_processes, weft_connections, weft_indices");
  text_line(text, "};");
  text_line(text, "weft_dol_run(&application, %s(application.weft_file, %zu, 0));", entry,
            line_number(network->place));
  text_line(text, "return 0;");
  text_line(text, "}");
}

void emit_dol(struct arena *arena, const struct emitter *emitter,
              const struct dol_application *application, struct translation *translation) {
  struct network *network = application->network;
  struct named_site site = {&(struct site){.network = network}, .name = "weft_main_1"};
  struct region_code code = emit_network_entry(arena, emitter, &site, &(struct strings){0});
  struct text text = {.arena = arena};
  text_line(&text, "%s\n#include <weft/dol_tables.h>\n", code.functions);
  print_kinds(&text, application);
  print_channels(&text, network);
  print_processes(&text, network);
  print_connections(&text, network);
  print_indices(&text, network);
  print_main(&text, application, site.symbol);
  text_print(&text, "%s", emitter->code_ending ? emitter->code_ending : "");
  code.functions = text_string(&text);
  struct region_codes codes = {0};
  APPEND(arena, &codes, code);
  translation->code = emit_code_file(arena, translation->stem, &codes);
  add_wrappers(arena, emitter, application, translation);
}
