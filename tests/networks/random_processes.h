/* The processes that random networks are made of. network_interpreter.py says the same in Python.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/network.h>

enum { LARGEST = 16, WAYS = 3 };

/* In bytes, but for `rounds`, of which a negative number means no limit. */
struct rates {
  int one, many[WAYS], rounds, delay;
};

struct digest {
  uint32_t count, hash;
};

static uint32_t absorb(uint32_t hash, const unsigned char *bytes, int size) {
  for (int index = 0; index < size; index++)
    hash = (hash ^ bytes[index]) * 16777619U;
  return hash;
}

static void emit(weft_channel *out, uint32_t *hash, int size) {
  unsigned char bytes[LARGEST];
  for (int index = 0; index < size; index++) {
    *hash = *hash * 1664525U + 1013904223U;
    bytes[index] = (unsigned char)(*hash >> 24);
  }
  weft_write(out, bytes, (size_t)size);
}

static int receive(weft_channel *in, uint32_t *hash, int size) {
  unsigned char bytes[LARGEST];
  if (!weft_read(in, bytes, (size_t)size))
    return 0;
  *hash = absorb(*hash, bytes, size);
  return 1;
}

#pragma weft process
static void source(weft_channel *out, struct rates rates) {
  uint32_t hash = (uint32_t)rates.rounds;
  for (int round = 0; round < rates.rounds; round++)
    emit(out, &hash, rates.one);
}

#pragma weft process
static void endless(weft_channel *out, struct rates rates) {
  for (uint32_t hash = 0;;)
    emit(out, &hash, rates.one);
}

#pragma weft process
static void convert(weft_channel *in, weft_channel *out, struct rates rates) {
  uint32_t hash = 0;
  for (int left = rates.rounds; left && receive(in, &hash, rates.one); left -= left > 0)
    emit(out, &hash, rates.many[0]);
}

/* The last output gets `delay` bytes ahead of the others. */
#pragma weft process
static void split(weft_channel *in, weft_channel *outs[], int count, struct rates rates) {
  uint32_t hash = 0;
  emit(outs[count - 1], &hash, rates.delay);
  while (receive(in, &hash, rates.one))
    for (int way = 0; way < count; way++)
      emit(outs[way], &hash, rates.many[way]);
}

#pragma weft process
static void route(weft_channel *in, weft_channel *outs[], int count, struct rates rates) {
  for (uint32_t hash = 0; receive(in, &hash, rates.one);)
    for (int way = 0; way < count; way++)
      if (hash >> (8 + way) & 1)
        emit(outs[way], &hash, rates.many[way]);
}

#pragma weft process
static void join(weft_channel *ins[], int count, weft_channel *out, struct rates rates) {
  for (uint32_t hash = 0;; emit(out, &hash, rates.one))
    for (int way = 0; way < count; way++)
      if (!receive(ins[way], &hash, rates.many[way]))
        return;
}

/* Sends a count with each burst: before it, or with a `delay` after it. */
#pragma weft process
static void announce(weft_channel *in, weft_channel *counts, weft_channel *items,
                     struct rates rates) {
  uint32_t hash = 0;
  for (int count = 1; receive(in, &hash, rates.one); count = (count + 1) % 4) {
    if (!rates.delay)
      weft_write(counts, &count, sizeof count);
    for (int item = 0; item < count; item++)
      emit(items, &hash, rates.many[0]);
    if (rates.delay)
      weft_write(counts, &count, sizeof count);
  }
}

#pragma weft process
static void obey(weft_channel *counts, weft_channel *items, weft_channel *out, struct rates rates) {
  uint32_t hash = 0;
  for (int count; weft_read(counts, &count, sizeof count); emit(out, &hash, rates.one))
    for (int item = 0; item < count; item++)
      if (!receive(items, &hash, rates.many[0]))
        return;
}

#pragma weft process
static void sink(weft_channel *in, struct rates rates, struct digest *result) {
  struct digest digest = {0, 0};
  for (int left = rates.rounds; left && receive(in, &digest.hash, rates.one); left -= left > 0)
    digest.count++;
  *result = digest;
}
