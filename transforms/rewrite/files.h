/* Whole files, and their names. */
#ifndef TRANSFORMS_REWRITE_FILES_H
#define TRANSFORMS_REWRITE_FILES_H

#include "analyzer/base/diagnostic.h"

/* NULL, with errno set, unless `path` is a regular file that can be read. A NUL follows the
 * bytes. */
const struct file *read_file(struct arena *arena, const char *path);
/* A file that is only in memory so far. */
const struct file *make_file(struct arena *arena, const char *path, const char *bytes, size_t size);
/* Opens file->path as fopen() would, and writes it in place. False, with errno set. */
bool write_file(const struct file *file, const char *mode);

/* The names in a folder, sorted, but for . and .. ; false, with errno set. */
bool list_folder(struct arena *arena, const char *path, struct strings *names);

/* For files of any size, a chunk at a time. */
enum { CHUNK_SIZE = 1 << 16 };
/* False, with errno set. */
bool write_all(int descriptor, const char *bytes, size_t size);
/* Closes a descriptor unless it is -1, and makes it so. errno is kept. */
void close_descriptor(int *descriptor);

/* NULL stands for no file. */
bool same_bytes(const struct file *first, const struct file *second);
/* Whether two names lead to one file that exists. */
bool same_file(const char *first, const char *second);
/* Whether Weft wrote this NAME.weft.h, NAME.weft.c or NAME.weft.cu. */
bool is_generated(const struct file *file);
/* Whether it is an object or an archive that has this symbol. */
bool object_names(const char *path, const char *symbol);

/* Reports "cannot VERB PATH" with errno's reason, and returns false. */
bool file_error(struct diagnostics *diagnostics, const char *verb, const char *path);

const char *base_name(const char *path);
/* What precedes the base name: it is empty, or ends with a slash. */
const char *folder_of(struct arena *arena, const char *path);
const char *without_suffix(struct arena *arena, const char *path);
/* A path that is spelt as from `folder`, which is empty or ends with a slash, as seen from here. */
const char *path_from(struct arena *arena, const char *folder, const char *path);
/* The real path; relative, if it leads to something below the current folder. */
const char *short_path(struct arena *arena, const char *path);
/* The same, but if the last part is a link, that keeps its own name. */
const char *short_path_of_link(struct arena *arena, const char *path);
/* Absolute and free of links, as far as the path exists. */
const char *real_path(struct arena *arena, const char *path);

#endif
