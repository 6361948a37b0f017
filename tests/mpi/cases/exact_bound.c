/* The bytes that fill a channel exactly go through, and one more is a deadlock.
 * away: 4
 * prints: 100000
 * status: 1
 * says: exact_bound.c:31: deadlock in this network
 * says: exact_bound.c:13: fill waits to write 100001 bytes to 'bytes' (full, capacity 100000),
 * which says: common.h:22: drain waits to read 4 bytes from 'done' (empty), which fill writes */
#include "tests/networks/cases/common.h"

#pragma weft process
static void fill(weft_channel *bytes, weft_channel *done, size_t size) { /* moves */
  static const char zeros[1 << 17];
  weft_write(bytes, zeros, size);
  put(done, 0);
}

#pragma weft process
static void drain(weft_channel *bytes, weft_channel *done, weft_channel *out) { /* moves */
  int count;
  get(done, &count);
  for (char byte; weft_read(bytes, &byte, 1);)
    count++;
  put(out, count);
}

enum { CAPACITY = 100000 };

int main(void) {
  for (size_t size = CAPACITY; size <= CAPACITY + 1; size++) {
#pragma weft network
    {
      weft_channel *bytes = weft_open("bytes", CAPACITY), *done = weft_open("done", 4);
      weft_channel *out = weft_open("out", 4);
      fill(bytes, done, size);
      drain(bytes, done, out);
      print_sum(out);
    }
  }
  return 0;
}
