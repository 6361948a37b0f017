/* A stand-in for the calls of NPP that tests/bench/gpu makes, over the stand-in toolkit. It follows
 * NPP's manual, and so shows only that the peer computes the right thing if NPP does. */
#ifndef TESTS_CUDA_NPP_H
#define TESTS_CUDA_NPP_H

#include <cuda_runtime.h>

using Npp8u = unsigned char;
using Npp16s = short;
using Npp64s = long long;

enum NppStatus { NPP_ERROR = -2, NPP_SUCCESS = 0 };
enum NppCmpOp { NPP_CMP_LESS_EQ, NPP_CMP_GREATER_EQ, NPP_CMP_GREATER };
enum NppiBorderType { NPP_BORDER_REPLICATE };

struct NppiSize {
  int width, height;
};

struct NppiPoint {
  int x, y;
};

struct NppStreamContext {
  int nMultiProcessorCount, nMaxThreadsPerMultiProcessor, nMaxThreadsPerBlock, nSharedMemPerBlock;
  int nCudaDevAttrComputeCapabilityMajor, nCudaDevAttrComputeCapabilityMinor;
};

/* Only NPP needs a device's attributes. */
enum cudaDeviceAttr {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrMaxThreadsPerMultiProcessor,
  cudaDevAttrMaxThreadsPerBlock,
  cudaDevAttrMaxSharedMemoryPerBlock,
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrComputeCapabilityMinor,
};

static cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int) {
  *value = 1;
  return cudaSuccess;
}

template <class Work> static __global__ void visit_pixels(NppiSize size, Work work) {
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      work(x, y);
}

template <class Work> static NppStatus each_pixel(NppiSize size, Work work) {
  void *arguments[] = {&size, &work};
  return cudaLaunchKernel(visit_pixels<Work>, dim3(1), dim3(1), arguments) ? NPP_ERROR
                                                                           : NPP_SUCCESS;
}

/* An image is two parameters, and AT is its pixel at x and y. */
#define IMAGE(Pixel, name) Pixel *name, int name##_step
#define AT(name) name[y * (name##_step / sizeof *name) + x]
#define EACH_PIXEL(...) return each_pixel(size, [=](int x, int y) { __VA_ARGS__; })

template <bool dilates>
static NppStatus filter_window(IMAGE(const Npp8u, in), NppiSize whole, NppiPoint offset,
                               IMAGE(Npp8u, out), NppiSize size, NppiSize window, NppiPoint anchor,
                               NppiBorderType, NppStreamContext) {
  return each_pixel(size, [=](int x, int y) {
    int best = AT(in);
    for (int tap = 0; tap < window.width * window.height; tap++) {
      const int column = min(max(offset.x + x - anchor.x + tap % window.width, 0), whole.width - 1);
      const int row = min(max(offset.y + y - anchor.y + tap / window.width, 0), whole.height - 1);
      const int value = in[(row - offset.y) * in_step + column - offset.x];
      best = dilates ? max(best, value) : min(best, value);
    }
    AT(out) = best;
  });
}

template <bool dilates>
static NppStatus filter_square(IMAGE(const Npp8u, in), NppiSize whole, NppiPoint offset,
                               IMAGE(Npp8u, out), NppiSize size, NppiBorderType border,
                               NppStreamContext context) {
  return filter_window<dilates>(in, in_step, whole, offset, out, out_step, size, {3, 3}, {1, 1},
                                border, context);
}

constexpr auto nppiFilterMinBorder_8u_C1R_Ctx = filter_window<false>;
constexpr auto nppiFilterMaxBorder_8u_C1R_Ctx = filter_window<true>;
constexpr auto nppiErode3x3Border_8u_C1R_Ctx = filter_square<false>;
constexpr auto nppiDilate3x3Border_8u_C1R_Ctx = filter_square<true>;

static Npp8u mark_if(int a, NppCmpOp relation, int b) {
  return (relation == NPP_CMP_LESS_EQ   ? a <= b
          : relation == NPP_CMP_GREATER ? a > b
                                        : a >= b) *
         255;
}

static NppStatus nppiCompare_8u_C1R_Ctx(IMAGE(const Npp8u, a), IMAGE(const Npp8u, b),
                                        IMAGE(Npp8u, out), NppiSize size, NppCmpOp relation,
                                        NppStreamContext) {
  EACH_PIXEL(AT(out) = mark_if(AT(a), relation, AT(b)));
}

static NppStatus nppiCompareC_8u_C1R_Ctx(IMAGE(const Npp8u, a), Npp8u constant, IMAGE(Npp8u, out),
                                         NppiSize size, NppCmpOp relation, NppStreamContext) {
  EACH_PIXEL(AT(out) = mark_if(AT(a), relation, constant));
}

static NppStatus nppiAbsDiff_8u_C1R_Ctx(IMAGE(const Npp8u, a), IMAGE(const Npp8u, b),
                                        IMAGE(Npp8u, out), NppiSize size, NppStreamContext) {
  EACH_PIXEL(AT(out) = max(AT(a) - AT(b), AT(b) - AT(a)));
}

static NppStatus nppiMinEvery_8u_C1IR_Ctx(IMAGE(const Npp8u, a), IMAGE(Npp8u, out), NppiSize size,
                                          NppStreamContext) {
  EACH_PIXEL(AT(out) = min(AT(out), AT(a)));
}

static NppStatus nppiCopy_8u_C1MR_Ctx(IMAGE(const Npp8u, a), IMAGE(Npp8u, out), NppiSize size,
                                      IMAGE(const Npp8u, mask), NppStreamContext) {
  EACH_PIXEL(AT(out) = AT(mask) ? AT(a) : AT(out));
}

static NppStatus nppiConvert_16s8u_C1R_Ctx(IMAGE(const Npp16s, a), IMAGE(Npp8u, out), NppiSize size,
                                           NppStreamContext) {
  EACH_PIXEL(AT(out) = min(max(AT(a), 0), 255));
}

static NppStatus nppiConvert_8u16s_C1R_Ctx(IMAGE(const Npp8u, a), IMAGE(Npp16s, out), NppiSize size,
                                           NppStreamContext) {
  EACH_PIXEL(AT(out) = AT(a));
}

static NppStatus nppiSum_8u64s_C1R_Ctx(IMAGE(const Npp8u, a), NppiSize size, Npp8u *, Npp64s *sum,
                                       NppStreamContext) {
  EACH_PIXEL(*sum = AT(a) + (x || y ? *sum : 0));
}

static NppStatus nppiMin_8u_C1R_Ctx(IMAGE(const Npp8u, a), NppiSize size, Npp8u *, Npp8u *least,
                                    NppStreamContext) {
  EACH_PIXEL(*least = x || y ? min(*least, AT(a)) : AT(a));
}

static NppStatus scratch_size(NppiSize, size_t *size, NppStreamContext) {
  *size = 1;
  return NPP_SUCCESS;
}

constexpr auto nppiSumGetBufferHostSize_8u64s_C1R_Ctx = scratch_size;
constexpr auto nppiMinGetBufferHostSize_8u_C1R_Ctx = scratch_size;

#endif
