/* The interface of a process in ETH Zurich's Distributed Operation Layer. See doc/networks.md. */
#ifndef WEFT_DOL_H
#define WEFT_DOL_H

#include <weft/network.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): DOL's sources name these tags
typedef struct _local_states *LocalState;
typedef struct _process DOLProcess;
typedef void (*ProcessInit)(DOLProcess *);
typedef int (*ProcessFire)(DOLProcess *);
typedef void *WPTR;

struct _process {
  LocalState local; /* starts as zeros */
  ProcessInit init;
  ProcessFire fire;
  WPTR wptr; /* the runtime's */
};
// NOLINTEND(bugprone-reserved-identifier)

/* A port is its name in the XML: a string, or an integer in place of the pointer. */
#define WEFT_DOL_PORT(port, p) weft_dol_port(p, (const void *)(port), __FILE__, __LINE__)

/* These wait until all `len` bytes have moved, and return `len`. */
#define DOL_read(port, buf, len, p)                                                                \
  weft_dol_read(WEFT_DOL_PORT(port, p), buf, len, __FILE__, __LINE__)
#define DOL_write(port, buf, len, p)                                                               \
  weft_dol_write(WEFT_DOL_PORT(port, p), buf, len, __FILE__, __LINE__)

/* Whether `len` bytes wait, or are free. */
#define DOL_rtest(port, len, p) weft_dol_rtest(WEFT_DOL_PORT(port, p), len, __FILE__, __LINE__)
#define DOL_wtest(port, len, p) weft_dol_wtest(WEFT_DOL_PORT(port, p), len, __FILE__, __LINE__)

/* Windows on a channel's own bytes. `ptr` is the address of a pointer; the result is the number of
 * bytes granted, which may be under `len`. */
#define DOL_reserve(port, ptr, len, p)                                                             \
  weft_dol_reserve(WEFT_DOL_PORT(port, p), ptr, len, __FILE__, __LINE__)
#define DOL_release(port, p) weft_dol_release(WEFT_DOL_PORT(port, p), __FILE__, __LINE__)
#define DOL_capture(port, ptr, len, p)                                                             \
  weft_dol_capture(WEFT_DOL_PORT(port, p), ptr, len, __FILE__, __LINE__)
#define DOL_consume(port, p) weft_dol_consume(WEFT_DOL_PORT(port, p), __FILE__, __LINE__)

/* The process is not fired again. */
#define DOL_detach(p) weft_dol_detach(p)

/* These need the process to be called `p`. After the dimensions come an index and a range for each.
 */
#define CREATEPORTVAR(name) void *name /* NOLINT(bugprone-macro-parentheses): a declaration */
#define CREATEPORT(name, base, ...)                                                                \
  ((name) = weft_dol_indexed_port(p, (const void *)(base), __VA_ARGS__))
#define GETINDEX(dimension) weft_dol_index(p, dimension)

weft_channel *weft_dol_port(DOLProcess *, const void *weft_port, const char *weft_file,
                            int weft_line);
void *weft_dol_indexed_port(DOLProcess *, const void *weft_base, int weft_dimensions, ...);
int weft_dol_index(DOLProcess *, int weft_dimension);
void weft_dol_detach(DOLProcess *);
int weft_dol_read(weft_channel *, void *weft_data, int weft_size, const char *weft_file,
                  int weft_line);
int weft_dol_write(weft_channel *, const void *weft_data, int weft_size, const char *weft_file,
                   int weft_line);
int weft_dol_rtest(weft_channel *, int weft_size, const char *weft_file, int weft_line);
int weft_dol_wtest(weft_channel *, int weft_size, const char *weft_file, int weft_line);
unsigned weft_dol_reserve(weft_channel *, void *weft_pointer, int weft_size, const char *weft_file,
                          int weft_line);
unsigned weft_dol_capture(weft_channel *, void *weft_pointer, int weft_size, const char *weft_file,
                          int weft_line);
void weft_dol_release(weft_channel *, const char *weft_file, int weft_line);
void weft_dol_consume(weft_channel *, const char *weft_file, int weft_line);

#ifdef __cplusplus
}
#endif

#endif
