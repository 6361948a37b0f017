/* Reads the JSON files that users type, field by field. Only the first fault is reported, an
 * unknown field is one, and a null is as good as no field. */
#ifndef ANALYZER_BASE_FIELDS_H
#define ANALYZER_BASE_FIELDS_H

#include "analyzer/base/json.h"
#include "analyzer/base/suggestion.h"

struct sheet {
  struct diagnostics *diagnostics;
  struct arena *arena;
  const char *path;
  const char *owner; /* starts a message, and says which part of the file this is */
  json_t *object;
  bool *has_failed; /* the whole file's */
};

/* The file's outermost object, which the caller releases. Without `fields` it may have any. */
struct sheet open_sheet(struct diagnostics *diagnostics, const struct file *file,
                        const struct strings *fields);
/* The object in a field; an empty sheet if there is none. */
struct sheet inner_sheet(const struct sheet *outer, const char *field,
                         const struct strings *fields);
/* Sets `item` to that object of a list. False if there is none, or after a fault. */
bool list_item(const struct sheet *outer, const char *list, size_t index,
               const struct strings *fields, struct sheet *item);

/* Returns false. */
PRINTF_LIKE(2) bool fail_sheet(const struct sheet *sheet, const char *pattern, ...);

/* These give `usual`, false or NULL if the field is missing. */
json_t *field_of(const struct sheet *sheet, const char *field);
int64_t read_whole(const struct sheet *sheet, const char *field, int64_t least, int64_t most,
                   int64_t usual);
double read_real(const struct sheet *sheet, const char *field, double least, double usual);
bool read_flag(const struct sheet *sheet, const char *field);
const char *read_word(const struct sheet *sheet, const char *field);
/* It is a fault if that is missing. */
const char *read_name(const struct sheet *sheet);

#endif
