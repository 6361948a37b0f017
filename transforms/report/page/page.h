/* The page of `weft report`. Weft writes its findings into it as JSON, and the page's own script
 * draws them; script/findings.d.ts has their shape. */
#ifndef TRANSFORMS_REPORT_PAGE_PAGE_H
#define TRANSFORMS_REPORT_PAGE_PAGE_H

#include "analyzer/network/check.h"
#include "transforms/image/rewriting.h"
#include "transforms/network/prediction.h"
#include "transforms/rewrite/changes.h"
#include "transforms/translate.h"

#include <jansson.h>

struct page {
  struct arena *arena;
  json_t *findings;
  struct strings sources; /* the paths of the files that it holds */
};

/* ---- page.c ---- */

/* `command` is as the user typed it. */
struct page open_page(struct arena *arena, char *const *command);
/* `blank` is the page without findings. NULL if that has no place for them. */
const char *close_page(struct page *page, const struct file *blank);

/* Takes the reference. */
void add_finding(struct page *page, const char *list, json_t *finding);
/* A text that need not be UTF-8, as a string with a character for each byte. */
json_t *bytes_as_json(struct arena *arena, const char *bytes, size_t size);

/* ---- texts.c ---- */

/* The page holds each file that it points into. NULL is no file. */
void add_source(struct page *page, const struct file *file);
void add_messages(struct page *page, const struct diagnostics *diagnostics);
void add_changes(struct page *page, const struct changes *changes);

/* ---- models.c ---- */

/* Each file with its image regions and task graphs, but not its networks. */
void add_translations(struct page *page, const struct translations *translations);
void add_bare_graph(struct page *page, const struct file *file, const struct solution *solution);
/* The network is the prediction's, whose rehearsal may have failed. */
void add_network(struct page *page, const struct prediction *prediction,
                 const struct network_check *check);

#endif
