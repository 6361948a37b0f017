/* NPP's calls on whole 8-bit images, in the default stream. */
#ifndef TESTS_BENCH_GPU_NPP_OPERATORS_CUH
#define TESTS_BENCH_GPU_NPP_OPERATORS_CUH

#include "resident.cuh"

#include <npp.h>
#include <string.h>

using image = freia_data2d *;

static int attribute(cudaDeviceAttr which) {
  int value;
  CHECKED(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

static NppStreamContext make_context() {
  NppStreamContext made = {};
  made.nMultiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
  made.nMaxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  made.nMaxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
  made.nSharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  made.nCudaDevAttrComputeCapabilityMajor = attribute(cudaDevAttrComputeCapabilityMajor);
  made.nCudaDevAttrComputeCapabilityMinor = attribute(cudaDevAttrComputeCapabilityMinor);
  return made;
}

static const NppStreamContext &context() {
  static const NppStreamContext kept = make_context();
  return kept;
}

/* A positive status is a warning, which leaves it to the check of the results. */
#define NPP(function, ...)                                                                         \
  do {                                                                                             \
    clock_start_kernel(nullptr);                                                                   \
    require(function(__VA_ARGS__, context()) >= NPP_SUCCESS, #function, "it fails");               \
    clock_stop_kernel(nullptr);                                                                    \
  } while (false)

/* Two arguments: the pixels, and the bytes of a row. */
#define ROWS(of) (Npp8u *)pixels_of(of), (int)(of)->width
#define WIDE_ROWS(of) (Npp16s *)pixels_of(of), 2 * (int)(of)->width

static NppiSize size_of(image of) {
  return {(int)of->width, (int)of->height};
}

/* ---- Windows. Repeating the border is the same as leaving out what lies beyond it. ---- */

static void filter_at_once(bool dilates, image out, image in, int across, int down) {
  const auto filter = dilates ? nppiFilterMaxBorder_8u_C1R_Ctx : nppiFilterMinBorder_8u_C1R_Ctx;
  const NppiSize window = {2 * across + 1, 2 * down + 1};
  const NppiPoint corner = {0, 0}, centre = {across, down};
  NPP(filter, ROWS(in), size_of(in), corner, ROWS(out), size_of(out), window, centre,
      NPP_BORDER_REPLICATE);
}

static void take_step(bool dilates, image out, image in) {
  const auto step = dilates ? nppiDilate3x3Border_8u_C1R_Ctx : nppiErode3x3Border_8u_C1R_Ctx;
  const NppiPoint corner = {0, 0};
  NPP(step, ROWS(in), size_of(in), corner, ROWS(out), size_of(out), NPP_BORDER_REPLICATE);
}

/* Which is fastest depends on the GPU and the size, so the script tries each. */
static bool is_method(const char *name) {
  static const char *const method = getenv("NPP_METHOD");
  return method && strcmp(method, name) == 0;
}

/* The reaches are counted from the centre. `out` may not be `in`. */
static void filter(bool dilates, image out, image in, int across, int down) {
  const image spare = resident_create(8, in->width, in->height);
  if (across == down && (is_method("steps") || (across == 1 && !is_method("whole")))) {
    for (int left = across; left > 0; in = left-- % 2 ? out : spare)
      take_step(dilates, left % 2 ? out : spare, in);
  } else if (is_method("whole") || !across || !down) {
    filter_at_once(dilates, out, in, across, down);
  } else {
    filter_at_once(dilates, spare, in, across, 0);
    filter_at_once(dilates, out, spare, 0, down);
  }
  resident_destruct(spare);
}

static void erode(image out, image in, int across, int down) {
  filter(false, out, in, across, down);
}

static void dilate(image out, image in, int across, int down) {
  filter(true, out, in, across, down);
}

/* ---- Pointwise operations ---- */

static void difference(image out, image a, image b) {
  NPP(nppiAbsDiff_8u_C1R_Ctx, ROWS(a), ROWS(b), ROWS(out), size_of(out));
}

static void compare(image out, image a, NppCmpOp relation, Npp8u constant) {
  NPP(nppiCompareC_8u_C1R_Ctx, ROWS(a), constant, ROWS(out), size_of(out), relation);
}

static void lower_to(image out, image a) {
  NPP(nppiMinEvery_8u_C1IR_Ctx, ROWS(a), ROWS(out), size_of(out));
}

/* ---- Measures. They stay on the GPU until all can come back in one copy. ---- */

struct measures {
  Npp64s volumes[16];
  Npp8u minimum;
};

static measures *device_measures() {
  static measures *kept;
  if (!kept)
    CHECKED(cudaMalloc(&kept, sizeof *kept));
  return kept;
}

static measures fetch_measures() {
  measures fetched;
  CHECKED(cudaMemcpy(&fetched, device_measures(), sizeof fetched, cudaMemcpyDeviceToHost));
  return fetched;
}

/* The type of the size has changed between versions of NPP. */
template <class Size>
static Npp8u *scratch_for(NppStatus ask(NppiSize, Size *, NppStreamContext), image in) {
  Size size;
  require(ask(size_of(in), &size, context()) >= NPP_SUCCESS, "NPP", "no size for its scratch");
  Npp8u *scratch;
  CHECKED(cudaMalloc(&scratch, size));
  return scratch;
}

static void measure_volume(image in, int place) {
  static Npp8u *const scratch = scratch_for(nppiSumGetBufferHostSize_8u64s_C1R_Ctx, in);
  NPP(nppiSum_8u64s_C1R_Ctx, ROWS(in), size_of(in), scratch, &device_measures()->volumes[place]);
}

static void measure_minimum(image in) {
  static Npp8u *const scratch = scratch_for(nppiMinGetBufferHostSize_8u_C1R_Ctx, in);
  NPP(nppiMin_8u_C1R_Ctx, ROWS(in), size_of(in), scratch, &device_measures()->minimum);
}

#endif
