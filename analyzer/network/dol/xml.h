/* An XML file as a tree of elements, each with its place. */
#ifndef ANALYZER_NETWORK_DOL_XML_H
#define ANALYZER_NETWORK_DOL_XML_H

#include "analyzer/base/diagnostic.h"

/* Text with its escapes resolved, and where it starts. */
struct xml_text {
  const char *text;
  struct place place;
};

struct attribute {
  const char *name;      /* less any prefix: xsi:type is "type" */
  struct xml_text value; /* less the spaces around it */
};

struct element {
  const char *tag; /* less any prefix */
  struct place place;
  struct xml_text content;
  struct {
    LIST(struct attribute);
  } attributes;
  struct {
    LIST(const struct element *);
  } children;
  /* Flattening gives these to an element that has a name: */
  const char *name, *basename; /* with and without what is appended */
  struct {
    LIST(int);
  } indices; /* what is appended */
};

/* The root, in the diagnostics' arena, or NULL after an error. It reads nothing but this file. */
const struct element *parse_xml(struct diagnostics *diagnostics, const struct file *file);

/* NULL if it is absent. */
const struct xml_text *find_attribute(const struct element *element, const char *name);
/* The same, but with an error if it is absent or empty. */
const struct xml_text *require_attribute(struct diagnostics *diagnostics,
                                         const struct element *element, const char *name);
/* The first one with this tag, or NULL. */
const struct element *find_child(const struct element *element, const char *tag);

/* Where a byte of the passage's text is written. */
struct place place_in_passage(struct xml_text passage, size_t index);

#endif
