/* The start of a network on the pool, with its instruments if it has any. */
#include "transforms/emit/networks/networks.h"
#include "transforms/emit/cpu/cpu.h"
#include "transforms/network/profiling.h"

/* Returns the argument for weft_profile_network(). */
static const char *print_instruments(struct text *text, const struct network *network) {
  struct arena *arena = text->arena;
  text_line(text, "static const struct weft_estimate estimates[] = {");
  EACH (estimate, *network->estimates)
    text_line(text, "{%d, %s, %s, %.6g},", estimate->weft_process,
              estimate->weft_from ? c_literal(arena, estimate->weft_from) : "NULL",
              estimate->weft_to ? c_literal(arena, estimate->weft_to) : "NULL",
              estimate->weft_work);
  text_line(text, "{0}");
  text_line(text, "};");
  text_line(
      text,
      "static const struct weft_instruments instruments = {%s, \"%s\", %.6g, %zu, estimates};",
      c_literal(arena, network->name), network->key, network->estimates->expected_calls,
      network->estimates->count);
  return "&instruments";
}

const char *print_start_on_pool(struct text *body, const struct network *network) {
  const char *begin = print_beginning(body, network, false);
  if (network->estimates)
    begin = format(body->arena, "weft_profile_network(%s, %s)", begin,
                   print_instruments(body, network));
  text_line(body, "return %s;", begin);
  return includes_of_beginning(body->arena,
                               network->estimates ? "#include <weft/profile.h>\n" : "");
}
