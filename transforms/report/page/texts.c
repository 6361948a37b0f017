/* The sources, the messages about them, and the diff. */
#include "transforms/report/json.h"
#include "transforms/report/page/page.h"
#include "transforms/rewrite/diff.h"
#include "transforms/rewrite/files.h"

#include <string.h>

void add_source(struct page *page, const struct file *file) {
  if (!file || has_string(&page->sources, file->path))
    return;
  APPEND(page->arena, &page->sources, file->path);
  /* Line numbers count the lines of an earlier rewrite, which the analysis did not see. */
  const struct file *stored = file->hidden_lines.count ? read_file(page->arena, file->path) : file;
  if (stored)
    add_finding(page, "sources",
                json_pack("{ss so}", "path", as_unicode(page->arena, file->path), "text",
                          bytes_as_json(page->arena, stored->bytes, stored->size)));
}

static const char *fate_word(const struct diagnostic *diagnostic) {
  static const char *const words[] = {
      [FATE_UNSAID] = NULL, [FATE_REWRITTEN] = "rewritten", [FATE_LEFT_ALONE] = "left"};
  return words[diagnostic->severity == SEVERITY_UNMET ? FATE_LEFT_ALONE : diagnostic->fate];
}

/* A note goes with the message before it, unless it tells of a fate of its own. */
void add_messages(struct page *page, const struct diagnostics *diagnostics) {
  struct arena *arena = page->arena;
  json_t *notes = NULL;
  EACH (each, *diagnostics) {
    json_t *message = json_pack(
        "{ss ss* so s[]}", "severity", severity_word(each->severity), "fate", fate_word(each),
        "text", bytes_as_json(arena, each->message, strlen(each->message)), "notes");
    add_source(page, each->place.file);
    with_place(arena, message, each->place);
    if (notes && each->severity == SEVERITY_NOTE && each->fate == FATE_UNSAID) {
      json_array_append_new(notes, message);
    } else {
      notes = json_object_get(message, "notes");
      add_finding(page, "messages", message);
    }
  }
}

static json_t *hunk_as_json(struct arena *arena, const struct hunk *hunk) {
  struct text signs = {.arena = arena}, lines = {.arena = arena};
  for (const struct diff_row *row = hunk->first; row <= hunk->last; row++) {
    const struct diff_line *line = row->line;
    text_append(&signs, &row->sign, 1);
    text_append(&lines, line->bytes, line->size - (line->bytes[line->size - 1] == '\n'));
    text_append(&lines, "\n", 1);
  }
  return json_pack("{sI sI ss so}", "before", (json_int_t)hunk->first->before + 1, "after",
                   (json_int_t)hunk->first->after + 1, "signs", text_string(&signs), "text",
                   bytes_as_json(arena, lines.bytes, lines.length));
}

void add_changes(struct page *page, const struct changes *changes) {
  EACH (change, *changes) {
    const struct hunks hunks = find_hunks(page->arena, change);
    json_t *list = json_array();
    EACH (hunk, hunks)
      json_array_append_new(list, hunk_as_json(page->arena, hunk));
    add_finding(page, "changes",
                json_pack("{ss sb so}", "path", as_unicode(page->arena, change->path), "generated",
                          change->generated, "hunks", list));
  }
}
