#include "transforms/report/page/page.h"

#include "transforms/report/json.h"

#include <libxml/encoding.h>
#include <stdlib.h>
#include <string.h>

static const char SLOT[] = "@FINDINGS@";

struct page open_page(struct arena *arena, char *const *command) {
  struct page page = {.arena = arena,
                      .findings = json_pack("{ss s[] s[] s[] s[] s[] s[] s[] s[]}", "weft",
                                            WEFT_VERSION, "arguments", "inputs", "sources",
                                            "messages", "changes", "images", "tasks", "networks")};
  for (char *const *word = command + 1; *word; word++)
    add_finding(&page, "arguments", text_as_json(arena, *word));
  return page;
}

void add_finding(struct page *page, const char *list, json_t *finding) {
  json_array_append_new(json_object_get(page->findings, list), finding);
}

json_t *bytes_as_json(struct arena *arena, const char *bytes, size_t size) {
  int taken = (int)size, made = 2 * taken + 1;
  unsigned char *characters = arena_allocate(arena, (size_t)made);
  isolat1ToUTF8(characters, &made, (const unsigned char *)bytes, &taken);
  return json_stringn((const char *)characters, (size_t)made);
}

/* Only a `<` could end the element that holds the JSON, and one can stand only in a string. */
static void print_inert(struct text *text, const char *json) {
  for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
    text_append(text, json, (size_t)(bracket - json));
    text_print(text, "\\u003c");
  }
  text_print(text, "%s", json);
}

const char *close_page(struct page *page, const struct file *blank) {
  char *json = json_dumps(page->findings, JSON_COMPACT | JSON_REAL_PRECISION(10));
  const char *slot = strstr(blank->bytes, SLOT);
  struct text text = {.arena = page->arena};
  if (slot) {
    text_append(&text, blank->bytes, (size_t)(slot - blank->bytes));
    print_inert(&text, json);
    text_print(&text, "%s", slot + strlen(SLOT));
  }
  free(json);
  json_decref(page->findings);
  return slot ? text_string(&text) : NULL;
}
