/* Loading libclang takes as long as compiling a small file. So bin/weft has this file in place of
 * the translator, and hands the whole command to libexec/weft-translate once it needs that. */
#include "transforms/report/graph.h"
#include "transforms/rewrite/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void translate(struct arena *arena, struct translations *translations,
               const struct request *request) {
  (void)translations;
  const char *programs = folder_of(arena, real_path(arena, "/proc/self/exe"));
  const char *translator = format(arena, "%s../libexec/weft-translate", programs);
  execv(translator, request->crew.command);
  fprintf(stderr, "weft: error: cannot run %s: %s\n", translator, strerror(errno));
  exit(2);
}

bool print_graphs(FILE *stream, const struct translations *translations, enum graph_format form,
                  enum graph_moment moment) {
  (void)stream, (void)translations, (void)form, (void)moment;
  internal_error("graphs are printed only after a translation");
}
