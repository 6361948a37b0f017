/* What the files that walk calls of the library share. */
#ifndef ANALYZER_PIPELINE_WALK_LIBRARY_H
#define ANALYZER_PIPELINE_WALK_LIBRARY_H

#include "analyzer/pipeline/walk/walker.h"

/* library.c */
const struct type *type_of_argument(const struct call_site *site, size_t index);
const struct formula *size_of_call(struct walker *walker, const struct call_site *site);
void vouch_for_size(struct walker *walker, const struct quantity *address,
                    const struct formula *size);
const struct quantity *maybe_null(struct walker *walker, const struct quantity *pointer);

/* formats.c */
bool may_print_errno(const struct walker *walker, const struct call_site *site);
bool may_scan_wide_text(const struct walker *walker, const struct call_site *site);
/* What %n may store. */
void write_counts(struct walker *walker, const struct call_site *site);

/* streams.c */
void use_any_stream(struct walker *walker, bool reads);
void use_descriptor(struct walker *walker, const struct quantity *descriptor, bool reads);
void use_state(struct walker *walker, const struct call_site *site);
const struct quantity *read_errno(struct walker *walker, const struct call_site *site);

/* strings.c: behaviours */
const struct quantity *find_in_string(struct walker *walker, const struct call_site *site);
const struct quantity *measure_string(struct walker *walker, const struct call_site *site);
const struct quantity *parse_number(struct walker *walker, const struct call_site *site);
const struct quantity *tokenise(struct walker *walker, const struct call_site *site);
const struct quantity *separate(struct walker *walker, const struct call_site *site);
const struct quantity *put_string(struct walker *walker, const struct call_site *site);
const struct quantity *read_into_buffer(struct walker *walker, const struct call_site *site);
const struct quantity *read_one_line(struct walker *walker, const struct call_site *site);
const struct quantity *scan_items(struct walker *walker, const struct call_site *site);
const struct quantity *grow_line(struct walker *walker, const struct call_site *site);

#endif
