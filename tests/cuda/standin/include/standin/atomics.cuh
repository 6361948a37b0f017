/* Atomics, for exactly the types that CUDA has. One thread runs at a time, so they are plain. */
#ifndef STANDIN_ATOMICS_CUH
#define STANDIN_ATOMICS_CUH

#include "device.cuh"

#define STANDIN_ATOMIC(name, Value, result, ...)                                                   \
  STANDIN_UNCHECKED inline Value name(Value *address, __VA_ARGS__) {                               \
    standin::note_atomic(address, sizeof(Value));                                                  \
    const Value old = *address;                                                                    \
    *address = (Value)(result);                                                                    \
    return old;                                                                                    \
  }
#define STANDIN_UPDATE(name, Value, result) STANDIN_ATOMIC(name, Value, result, Value value)
#define STANDIN_SWAP(Value)                                                                        \
  STANDIN_ATOMIC(atomicCAS, Value, old == expected ? value : old, Value expected, Value value)

#define STANDIN_THREE_TYPES(name, result)                                                          \
  STANDIN_UPDATE(name, int, result)                                                                \
  STANDIN_UPDATE(name, unsigned, result)                                                           \
  STANDIN_UPDATE(name, unsigned long long, result)
#define STANDIN_FOUR_TYPES(name, result)                                                           \
  STANDIN_THREE_TYPES(name, result)                                                                \
  STANDIN_UPDATE(name, long long, result)

STANDIN_THREE_TYPES(atomicAdd, (unsigned long long)old + value)
STANDIN_UPDATE(atomicAdd, float, old + value)
STANDIN_UPDATE(atomicAdd, double, old + value)
STANDIN_UPDATE(atomicSub, int, (unsigned)old - value)
STANDIN_UPDATE(atomicSub, unsigned, old - value)
STANDIN_UPDATE(atomicInc, unsigned, old >= value ? 0 : old + 1)
STANDIN_UPDATE(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
STANDIN_THREE_TYPES(atomicExch, value)
STANDIN_UPDATE(atomicExch, float, value)
STANDIN_FOUR_TYPES(atomicMin, value < old ? value : old)
STANDIN_FOUR_TYPES(atomicMax, value > old ? value : old)
STANDIN_FOUR_TYPES(atomicAnd, (old & value))
STANDIN_FOUR_TYPES(atomicOr, old | value)
STANDIN_FOUR_TYPES(atomicXor, old ^ value)
STANDIN_SWAP(unsigned short)
STANDIN_SWAP(int)
STANDIN_SWAP(unsigned)
STANDIN_SWAP(unsigned long long)

#endif
