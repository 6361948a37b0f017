#ifndef TRANSFORMS_REPORT_UNICODE_H
#define TRANSFORMS_REPORT_UNICODE_H

#include "analyzer/base/json.h"

/* Paths and names need not be printable UTF-8, which JSON and SVG must be. Others are quoted. */
const char *as_unicode(struct arena *arena, const char *bytes);

#endif
