/* Moves vectors. Every access to memory is one whole aligned quad; a vector that lies across two is
 * cut from them in registers. */
#ifndef WEFT_CUDA_QUADS_CUH
#define WEFT_CUDA_QUADS_CUH

#include <weft/cuda/primitives.cuh>

template <int bits> WEFT_INLINE uint4 weft_quad_of(const weft_simd<bits> &value, bool is_lower) {
  const uint32_t *const words = value.words;
  return is_lower ? make_uint4(words[4], words[5], words[6], words[7])
                  : make_uint4(words[0], words[1], words[2], words[3]);
}

template <int bits> WEFT_INLINE weft_simd<bits> weft_join(uint4 upper, uint4 lower) {
  return {{upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w}};
}

/* The quad that starts `shift` bytes after the one that `quad_at(0)` gives. It selects rather than
 * indexes, so that a shift known only at run time needs no local memory. */
template <class function> WEFT_INLINE uint4 weft_shifted_quad(int shift, function quad_at) {
  const int across = shift >> 4, bits = 8 * (shift & 3);
  const uint4 near = quad_at(across), far = shift & 15 ? quad_at(across + 1) : near;
  const uint4 halves = shift & 8 ? make_uint4(near.z, near.w, far.x, far.y) : near;
  const uint32_t fifth = shift & 8 ? far.z : far.x, sixth = shift & 8 ? far.w : far.y;
  const uint4 words = shift & 4 ? make_uint4(halves.y, halves.z, halves.w, fifth) : halves;
  return make_uint4(__funnelshift_r(words.x, words.y, bits),
                    __funnelshift_r(words.y, words.z, bits),
                    __funnelshift_r(words.z, words.w, bits),
                    __funnelshift_r(words.w, shift & 4 ? sixth : fifth, bits));
}

/* The mask of a word's first `count` bytes. */
WEFT_INLINE uint32_t weft_first_bytes(int count) {
  return (uint32_t)((UINT64_C(1) << 8 * min(max(count, 0), 4)) - 1);
}

/* Some rows of a frame. */
template <int bits> struct weft_area {
  typedef weft_simd<bits> vector;
  int pitch, width;
  weft_rows rows;

  WEFT_MEMBER bool has_row(int y) const {
    return y >= rows.first && y < rows.end;
  }

  WEFT_MEMBER bool has_quad(int column, int y) const {
    return column >= 0 && column < pitch / WEFT_QUAD_BYTES && has_row(y);
  }

  WEFT_MEMBER size_t offset_of(int column, int y) const {
    return (size_t)y * pitch + column * WEFT_QUAD_BYTES;
  }

  WEFT_MEMBER uint4 load_quad(const unsigned char *pixels, int column, int y) const {
    return has_quad(column, y) ? __ldg((const uint4 *)(pixels + offset_of(column, y)))
                               : make_uint4(0, 0, 0, 0);
  }

  /* The vector `right` pixels from that of a column. Lanes outside the area hold anything. */
  WEFT_MEMBER vector load(const unsigned char *pixels, int column, int y, int right = 0) const {
    const auto load_row = [&](int row) {
      return weft_shifted_quad(right * vector::bytes,
                               [&](int across) { return load_quad(pixels, column + across, row); });
    };
    return weft_join<bits>(load_row(y), load_row(y + 1));
  }

  /* The mask of the lanes of that vector that are inside the area. */
  WEFT_MEMBER vector inside(int column, int y, int right = 0) const {
    const int start = column * WEFT_QUAD_BYTES + right * vector::bytes;
    vector mask;
    WEFT_UNROLLED for (int index = 0; index < WEFT_QUAD_WORDS; index++) {
      const int byte = start + 4 * index;
      const uint32_t word =
          weft_first_bytes(width * vector::bytes - byte) & ~weft_first_bytes(-byte);
      mask.words[index] = has_row(y) ? word : 0;
      mask.words[index + WEFT_QUAD_WORDS] = has_row(y + 1) ? word : 0;
    }
    return mask;
  }
};

/* What kernels that take a pixel at a time need. */
template <int bits> struct weft_depth;
template <> struct weft_depth<8> {
  typedef uint8_t pixel;
};
template <> struct weft_depth<16> {
  typedef int16_t pixel;
};
template <> struct weft_depth<32> {
  typedef int32_t pixel;
};
template <int bits> using weft_pixel = typename weft_depth<bits>::pixel;

template <int bits>
WEFT_INLINE weft_pixel<bits> *weft_row_of(const unsigned char *pixels, int pitch, int y) {
  return (weft_pixel<bits> *)(pixels + (size_t)y * pitch);
}

#endif
