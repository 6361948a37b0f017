/* CUDA's vector types, with its alignments. */
#ifndef STANDIN_VECTORS_CUH
#define STANDIN_VECTORS_CUH

#define STANDIN_PAIR(name, Item)                                                                   \
  struct alignas(2 * sizeof(Item)) name##2 {                                                       \
    Item x, y;                                                                                     \
  };                                                                                               \
  inline name##2 make_##name##2(Item x, Item y) {                                                  \
    return {x, y};                                                                                 \
  }

#define STANDIN_VECTORS(name, Item)                                                                \
  STANDIN_PAIR(name, Item)                                                                         \
  struct alignas(4 * sizeof(Item)) name##4 {                                                       \
    Item x, y, z, w;                                                                               \
  };                                                                                               \
  inline name##4 make_##name##4(Item x, Item y, Item z, Item w) {                                  \
    return {x, y, z, w};                                                                           \
  }

STANDIN_VECTORS(char, signed char)
STANDIN_VECTORS(uchar, unsigned char)
STANDIN_VECTORS(short, short)
STANDIN_VECTORS(ushort, unsigned short)
STANDIN_VECTORS(int, int)
STANDIN_VECTORS(uint, unsigned)
STANDIN_VECTORS(float, float)
STANDIN_PAIR(longlong, long long)
STANDIN_PAIR(ulonglong, unsigned long long)
STANDIN_PAIR(double, double)

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1)
      : x(across), y(down), z(deep) {}
};

#endif
