/* Reusable functions, a reentrant model, a referenced model, and a step in two halves.
 * options: --tasks reusable_step --tasks reentrant_step --tasks referenced --tasks grt_step */
#include "tests/tasks/rtwtypes.h"
#include "tests/tasks/support.h"

typedef struct {
  real_T squares[4096];
} B_Blur_T;

typedef struct {
  real_T red[4096], green[4096];
} Signals_T;

typedef struct {
  real_T gain;
} P_T;

typedef struct {
  Signals_T *inputs, *outputs;
  B_Blur_T *dwork;
  P_T *defaultParam;
} RT_MODEL_T;

static Signals_T m_U, m_Y;
static P_T m_P = {0.5};

static struct {
  B_Blur_T blur0, blur1;
  real_T r[4096], g[4096];
} m_B;

static void m_Blur(const real_T rtu_src[4096], real_T rty_dst[4096], B_Blur_T *localB) {
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    localB->squares[k] = rtu_src[k] * rtu_src[k];
  }
  for (k = 1; k < 4095; k++) { /* split */
    rty_dst[k] = (localB->squares[k - 1] + localB->squares[k + 1]) * 0.5;
  }
}

static void reusable_step(void) {
  m_Blur(m_U.red, m_B.r, &m_B.blur0);
  m_Blur((const real_T *)&m_U.green[0], &m_B.g[0], &m_B.blur1);
  m_Blur(m_B.g, m_Y.green, &m_B.blur0);
}

/* falls back: overlap */
static void reentrant_step(RT_MODEL_T *const rtM) {
  Signals_T *rtU = (Signals_T *)rtM->inputs;
  Signals_T *rtY = (Signals_T *)rtM->outputs;
  B_Blur_T *rtDW = rtM->dwork;
  P_T *rtP = rtM->defaultParam;
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    rtY->red[k] = rtP->gain * rtU->red[4095 - k] + rtDW->squares[k];
  }
  for (k = 0; k < 4096; k++) { /* split */
    rtDW->squares[k] = rtU->green[k] * rtP->gain;
  }
}

static void referenced(const real_T rtu_in[4096], const real_T *rtu_gain, real_T rty_out[4096]) {
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    rty_out[k] = *rtu_gain * rtu_in[k];
  }
}

static void m_output(int tid) {
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.red[k] = m_U.red[k] + m_B.r[4095 - k];
  }
  (void)tid;
}

static void m_update(int tid) {
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    m_B.r[k] = m_U.green[k];
  }
  (void)tid;
}

static void grt_step(void) {
  m_output(0);
  m_update(0);
}

#define STEP(call) ((call), show(#call, &m_Y, sizeof m_Y), SHOW(m_B), SHOW(m_U))

int main(void) {
  RT_MODEL_T apart = {&m_U, &m_Y, &m_B.blur1, &m_P}, in_place = {&m_U, &m_U, &m_B.blur1, &m_P};
  for (uint32_t step = 0; step < 4; step++) {
    fill_doubles(m_U.red, 4096, step);
    fill_doubles(m_U.green, 4096, step + 10);
    m_P.gain += 0.1;
    STEP(reusable_step());
    STEP(reentrant_step(&apart));
    STEP(reentrant_step(&in_place));
    STEP(referenced(m_U.red, &m_P.gain, m_Y.green));
    STEP(grt_step());
  }
}
