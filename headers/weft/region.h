/* What a generated region asks of libweft around its pixel work.
 *
 * A region changes nothing that the program can see until its last weft_execute(). Up to then any
 * function here may answer false, having recorded why; the region returns at once, and the
 * original statements run. */
#ifndef WEFT_REGION_H
#define WEFT_REGION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One for each region, static, and zero but for its name. */
struct weft_region {
  const char *name;
  struct weft_tally *tally; /* libweft's counters, made when the region is first reached */
};

/* One execution of a region, on one thread. It owns everything that the region allocates. */
struct weft_run;

/* NULL, with a fallback counted, if the region is switched off or `obstacle` gives a reason. */
struct weft_run *weft_enter(struct weft_region *region, const char *file, int line,
                            const char *obstacle);

/* Counts the run and frees it. errno is as weft_enter() found it. Returns `ran`. */
bool weft_leave(struct weft_run *run, bool ran);

/* Records why the region gives up, and returns false. */
bool weft_fall_back(struct weft_run *run, const char *reason);

/* ---- Claims: the analysis took differently named things to be different; these test it. ---- */

/* Images that meet in an operation share a size and a depth. Both start as zero; the first claim
 * sets them, and later claims must agree. */
struct weft_size {
  int32_t width, height;
};

/* When the original statements touch an image, in operations counted from 1; 0 is never. Two images
 * may overlap if only one is written, and the other is not read after that first write. */
struct weft_image_use {
  const char *name;
  uint32_t first_write, last_read;
};

/* The image is valid, has this shape, and overlaps no other claim in a way that matters. `use` is
 * static and identifies the claim, which may be made again. */
bool weft_claim_image(struct weft_run *run, const struct weft_image_use *use, const void *image,
                      struct weft_size *size, uint32_t *depth);

/* freia_common_create_data() accepts these arguments, and they give this shape. */
bool weft_claim_temporary(struct weft_run *run, uint32_t bpp, uint32_t width, uint32_t height,
                          struct weft_size *size, uint32_t *depth);

/* A new image that outlives the region, unless that gives up after all. NULL without memory. */
void *weft_create(struct weft_run *run, uint32_t bpp, uint32_t width, uint32_t height);

struct weft_memory_use {
  const char *name;
  bool written;
};

/* `base` is not null, and if its bytes `from` up to `to` overlap another claim (an image's pixels
 * or descriptor too) neither is written. Claims with the same `use` count as one. */
bool weft_claim_memory(struct weft_run *run, const struct weft_memory_use *use, const void *base,
                       ptrdiff_t from, ptrdiff_t to);

/* ---- The program's scalars. Bits count from the lowest of the byte at `base`. ---- */

typedef void *weft_address;

/* An lvalue, at any alignment and whatever type the memory was declared with. */
// NOLINTBEGIN(bugprone-macro-parentheses): `type` is one
#define WEFT_AT(type, address)                                                                     \
  (*__extension__({                                                                                \
    typedef type __attribute__((__may_alias__, __aligned__(1))) weft_loose;                        \
    (weft_loose *)(address);                                                                       \
  }))
// NOLINTEND(bugprone-macro-parentheses)

uint64_t weft_read_bits(const void *base, ptrdiff_t first, int count);
void weft_write_bits(const void *base, ptrdiff_t first, int count, uint64_t value);

/* Values for the guard to assign where no address can be passed. They belong to the calling
 * thread, and last until its next region. */
enum { WEFT_RESULT_LIMIT = 64 };
union weft_result {
  long integer;
  double real;
  const void *pointer;
};
union weft_result *weft_results(void);
long weft_integer(int index);
double weft_real(int index);
void *weft_pointer(int index);

/* Whether two spellings of a macro's expansion are the same, white space outside quotes aside. */
int weft_same_tokens(const char *first, const char *second);

#endif
