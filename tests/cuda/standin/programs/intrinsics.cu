/* Worked examples of the intrinsics. With nvcc and a GPU, this checks the examples themselves. */
#include "common.cuh"

#define EQUAL(value, expected) (*wrong_line = (value) == (expected) ? *wrong_line : __LINE__)

static __device__ void check_bits(int *wrong_line) {
  EQUAL(__byte_perm(0x33221100, 0x77665544, 0x7403), 0x77440033U);
  EQUAL(__funnelshift_l(0x89abcdef, 0x01234567, 40), 0x23456789U);
  EQUAL(__funnelshift_r(0x89abcdef, 0x01234567, 8), 0x6789abcdU);
  EQUAL(__funnelshift_r(1, 2, 32), 1U);
  EQUAL(__funnelshift_rc(1, 2, 40), 2U);
  EQUAL(__funnelshift_lc(1, 2, 40), 1U);
  EQUAL(__clz(0) + __clz(1), 63);
  EQUAL(__popc(0xf0f1), 9);
  EQUAL(__brev(0x00000013), 0xc8000000U);
  EQUAL(__umulhi(0xffffffff, 16), 15U);
  EQUAL(min(-1, 1U), 1U);
}

static __device__ void check_parts(int *wrong_line) {
  const unsigned a = 0xff80017f, b = 0x0180ff02;
  EQUAL(__vadd4(a, b), 0x00000081U);
  EQUAL(__vaddus4(a, b), 0xffffff81U);
  EQUAL(__vaddss4(a, b), 0x0080007fU);
  EQUAL(__vsub4(a, b), 0xfe00027dU);
  EQUAL(__vsubus4(a, b), 0xfe00007dU);
  EQUAL(__vminu4(a, b), 0x01800102U);
  EQUAL(__vmaxs4(a, b), 0x0180017fU);
  EQUAL(__vcmpgtu4(a, b), 0xff0000ffU);
  EQUAL(__vcmpges4(a, b), 0x00ffffffU);
  EQUAL(__vseteq4(a, b), 0x00010000U);
  EQUAL(__vavgu4(a, b), 0x80808041U);
  EQUAL(__vabsss4(a), 0x017f017fU);
  EQUAL(__vsadu4(a, b), 254U + 254 + 125);
  EQUAL(__dp4a(a, b, 1U), 1U + 255 + 16384 + 255 + 254);
  EQUAL(__dp4a((int)a, (int)b, 1), 1 - 1 + 16384 - 1 + 254);
  EQUAL(__dp2a_lo(a, b, 1U), 1U + 0x017f * 2 + 0xff80 * 255);
  EQUAL(__vadd2(a, b), 0x01000081U);
  EQUAL(__vmins2(a, b), 0xff80ff02U);
  EQUAL(__vcmplts2(a, b), 0xffff0000U);
  EQUAL(__vsubss2(0x80007fff, 0x0001ffff), 0x80007fffU);
}

static __device__ void check_reals(int *wrong_line, float zero) {
  EQUAL(__float_as_uint(__fdiv_rn(zero, zero)), 0x7fffffffU);
  EQUAL(__float_as_uint(__fsqrt_rn(zero - 1)), 0x7fffffffU);
  EQUAL(__float_as_uint(__fadd_rn(__uint_as_float(0xffc00001), zero)), 0x7fffffffU);
  EQUAL(__double_as_longlong(__ddiv_rn(zero, zero)), (long long)0xfff8000000000000);
  EQUAL(__dsqrt_rn(zero + 6.25), 2.5);
  EQUAL(sizeof sqrt(zero), sizeof(float)); // NOLINT(performance-type-promotion-in-math-fn)
}

static __global__ void check_all(int *wrong_line, float zero) {
  check_bits(wrong_line);
  check_parts(wrong_line);
  check_reals(wrong_line, zero);
}

int main() {
  int *const wrong_line = zeroed<int>(1);
  CHECK(launch(check_all, 1, 1, nullptr, wrong_line, 0.0F));
  if (fetch(wrong_line))
    fprintf(stderr, "wrong: line %d\n", fetch(wrong_line));
  return fetch(wrong_line) != 0;
}
