/* weft report: what Weft finds, on one page. */
#include "transforms/cli/inputs.h"
#include "transforms/cli/output.h"
#include "transforms/report/unicode.h"

#include <libxml/entities.h>

int run_report(struct invocation *invocation) {
  struct inputs inputs = {0};
  if (!load_inputs(invocation, &inputs) ||
      !translate_inputs(invocation, &inputs, available_cores()))
    return STATUS_ERROR;
  struct text page = {.arena = invocation->arena};
  text_print(&page, "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>Weft report</title>\n");
  EACH (diagnostic, invocation->diagnostics) {
    xmlChar *message =
        xmlEncodeSpecialChars(NULL, BAD_CAST as_unicode(invocation->arena, diagnostic->message));
    text_print(&page, "<p>%s</p>\n", (const char *)message);
    xmlFree(message);
  }
  return deliver(invocation, page.bytes, page.length) ? STATUS_FINE : STATUS_ERROR;
}
