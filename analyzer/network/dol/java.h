/* DOL's expressions and functions: the part of Java that has only int and boolean. */
#ifndef ANALYZER_NETWORK_DOL_JAVA_H
#define ANALYZER_NETWORK_DOL_JAVA_H

#include "analyzer/base/map.h"
#include "analyzer/network/dol/xml.h"

struct java_variable {
  const char *name;
  int32_t value;
};

/* Start with the diagnostics. */
struct java {
  struct diagnostics *diagnostics;
  struct {
    LIST(struct java_variable);
  } variables;         /* the innermost last */
  size_t global_count; /* how many of the first are seen inside functions */
  struct map functions, tokens;
  int64_t steps;
};

/* Both are false after an error, and keep the passage. Bodies are read when they are called. */
bool define_java_functions(struct java *java, const struct xml_text *source);
bool evaluate_java(struct java *java, const struct xml_text *expression, int32_t *value);

#endif
