/* How a region reads the program's scalars, and hands values back. */
#include <limits.h>
#include <weft/region.h>

/* The part of a run of bits that lies in one byte. */
struct piece {
  ptrdiff_t byte;
  int shift, count;
  unsigned mask;
};

static struct piece piece_at(ptrdiff_t bit, int remaining) {
  const int shift = (int)(bit & (CHAR_BIT - 1));
  const int count = remaining < CHAR_BIT - shift ? remaining : CHAR_BIT - shift;
  return (struct piece){(bit - shift) / CHAR_BIT, shift, count, ((1U << count) - 1) << shift};
}

uint64_t weft_read_bits(const void *base, ptrdiff_t first, int count) {
  const unsigned char *const bytes = base;
  uint64_t value = 0;
  for (int done = 0; done < count;) {
    const struct piece piece = piece_at(first + done, count - done);
    value |= (uint64_t)((bytes[piece.byte] & piece.mask) >> piece.shift) << done;
    done += piece.count;
  }
  return value;
}

void weft_write_bits(const void *base, ptrdiff_t first, int count, uint64_t value) {
  unsigned char *const bytes = (unsigned char *)base;
  for (int done = 0; done < count;) {
    const struct piece piece = piece_at(first + done, count - done);
    const unsigned kept = piece.count == CHAR_BIT ? 0 : bytes[piece.byte] & ~piece.mask;
    bytes[piece.byte] = (unsigned char)(kept | (value >> done << piece.shift & piece.mask));
    done += piece.count;
  }
}

static _Thread_local union weft_result results[WEFT_RESULT_LIMIT];

union weft_result *weft_results(void) {
  return results;
}

long weft_integer(int index) {
  return results[index].integer;
}

double weft_real(int index) {
  return results[index].real;
}

void *weft_pointer(int index) {
  return (void *)results[index].pointer;
}
