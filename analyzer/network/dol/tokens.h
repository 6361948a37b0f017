/* The words of a piece of Java. */
#ifndef ANALYZER_NETWORK_DOL_TOKENS_H
#define ANALYZER_NETWORK_DOL_TOKENS_H

#include "analyzer/network/dol/xml.h"

enum java_token_kind { JAVA_END, JAVA_NAME, JAVA_NUMBER, JAVA_OTHER };

struct java_token {
  enum java_token_kind kind;
  const char *text; /* a name includes its dots, as in Math.abs */
  const struct xml_text *passage;
  size_t index;   /* in the passage's text */
  int32_t value;  /* of a number */
  int precedence; /* of a binary operator, from 1 for || up; otherwise 0 */
  bool assigns;   /* it is =, += or the like */
};

/* An array that ends with JAVA_END. A number that is no int is JAVA_OTHER. */
const struct java_token *split_java(struct arena *arena, const struct xml_text *passage);

#endif
