/* What loads and stores need of contacts.c. */
#ifndef ANALYZER_PIPELINE_WALK_CONTACTS_H
#define ANALYZER_PIPELINE_WALK_CONTACTS_H

#include "analyzer/pipeline/walk/walker.h"

struct byte_range range_at(struct walker *walker, const struct quantity *address,
                           const struct formula *size);
struct hull hull_at(struct walker *walker, const struct quantity *address,
                    const struct formula *size, const struct resource *resource);
void add_cell(struct walker *walker, const struct quantity *address, const struct type *type,
              const struct quantity *value);
/* The length of a string that starts a resource. Without a maker, that of any that a call made. */
const struct formula *string_in(const struct walker *walker, const struct resource *resource,
                                const struct resource *maker);
const struct resource *string_around(struct walker *walker, const struct quantity *pointer);
bool is_ever_written(const struct resource *resource, struct hull hull);

#endif
