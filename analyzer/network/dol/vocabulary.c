#include "analyzer/network/dol/vocabulary.h"

#include "analyzer/base/map.h"
#include "analyzer/base/suggestion.h"

enum { WORD_LIMIT = 5, ANY_NUMBER = -1 };

static const struct rule {
  const char *parent, *tag;
  int count; /* in each parent */
  const char *required[WORD_LIMIT], *optional[WORD_LIMIT];
} RULES[] = {
    {"processnetwork", "process", ANY_NUMBER, {"name"}, {"basename", "range"}},
    {"processnetwork",
     "sw_channel",
     ANY_NUMBER,
     {"name", "size"},
     {"type", "tokensize", "basename", "range"}},
    {"processnetwork", "connection", ANY_NUMBER, {0}, {"name", "basename", "range"}},
    {"process", "port", ANY_NUMBER, {"name", "type"}, {"basename", "range"}},
    {"process", "source", 1, {"location"}, {"type"}},
    {"sw_channel", "port", 2, {"name", "type"}, {"basename", "range"}},
    {"connection", "origin", 1, {"name"}, {"basename", "range"}},
    {"connection", "target", 1, {"name"}, {"basename", "range"}},
    {"origin", "port", 1, {"name"}, {"type", "basename", "range"}},
    {"target", "port", 1, {"name"}, {"type", "basename", "range"}},
};

struct inspection {
  struct diagnostics *diagnostics;
  struct map seen; /* by offset: an iterator's copies have the same attributes */
};

static bool check_attributes(struct inspection *inspection, const struct element *element,
                             const struct rule *rule) {
  struct diagnostics *diagnostics = inspection->diagnostics;
  void **seen = map_slot(diagnostics->arena, &inspection->seen, &element->place.offset,
                         sizeof element->place.offset);
  if (*seen)
    return true;
  *seen = inspection;
  struct strings known = {0};
  for (const char *const *word = rule->required; *word; word++)
    APPEND(diagnostics->arena, &known, *word);
  for (const char *const *word = rule->optional; *word; word++)
    APPEND(diagnostics->arena, &known, *word);
  EACH (attribute, element->attributes)
    if (!has_string(&known, attribute->name))
      diagnose(diagnostics, SEVERITY_WARNING, attribute->value.place, "'%s' is ignored in <%s>%s",
               attribute->name, element->tag,
               hint_among(diagnostics->arena, attribute->name, &known));
  for (const char *const *word = rule->required; *word; word++)
    if (!require_attribute(diagnostics, element, *word))
      return false;
  return true;
}

static const struct rule *find_rule(struct diagnostics *diagnostics, const struct element *parent,
                                    const struct element *child) {
  for (const struct rule *rule = RULES; rule < RULES + COUNT(RULES); rule++)
    if (equal(rule->parent, parent->tag) && equal(rule->tag, child->tag))
      return rule;
  struct strings tags = {0};
  APPEND(diagnostics->arena, &tags, "iterator");
  APPEND(diagnostics->arena, &tags, "append");
  for (const struct rule *rule = RULES; rule < RULES + COUNT(RULES); rule++)
    if (equal(rule->parent, parent->tag))
      APPEND(diagnostics->arena, &tags, rule->tag);
  diagnose(diagnostics, SEVERITY_ERROR, child->place, "<%s> does not belong in <%s>%s", child->tag,
           parent->tag, hint_among(diagnostics->arena, child->tag, &tags));
  return NULL;
}

static bool check_children(struct inspection *inspection, const struct element *parent) {
  int counts[COUNT(RULES)] = {0};
  EACH (each, parent->children) {
    const struct element *child = *each;
    if (equal(child->tag, "configuration") || equal(child->tag, "profiling"))
      continue;
    const struct rule *rule = find_rule(inspection->diagnostics, parent, child);
    if (!rule || !check_attributes(inspection, child, rule) || !check_children(inspection, child))
      return false;
    counts[rule - RULES]++;
  }
  for (const struct rule *rule = RULES; rule < RULES + COUNT(RULES); rule++)
    if (rule->count != ANY_NUMBER && counts[rule - RULES] != rule->count &&
        equal(rule->parent, parent->tag)) {
      diagnose(inspection->diagnostics, SEVERITY_ERROR, parent->place,
               "<%s> needs %d <%s>, and has %d", parent->tag, rule->count, rule->tag,
               counts[rule - RULES]);
      return false;
    }
  return true;
}

bool check_vocabulary(struct diagnostics *diagnostics, const struct element *root) {
  return check_children(&(struct inspection){.diagnostics = diagnostics}, root);
}
