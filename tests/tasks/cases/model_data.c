/* Where generated code keeps its data, and how it reuses it.
 * options: --tasks field_paths --tasks reused_temporaries --tasks counters_in_fields
 * options: --tasks three_channels --tasks scratch_with_history --tasks model_data.c:labelled */
#include "tests/tasks/rtwtypes.h"
#include "tests/tasks/support.h"

typedef struct {
  real_T img[4096];
} B_Eye_T;

static struct {
  real_T red[4096], green[4096], blue[4096], a, b;
} m_U;

static struct {
  real_T red[4096], green[4096], blue[4096], p, q;
} m_Y;

static struct {
  B_Eye_T left, right;
  real_T scratch[4096], t;
  int32_T k, c;
} m_B;

static struct {
  real_T padded[4098];
} m_DW;

/* Each loop reads backwards what would be its own output, if a struct were one place. */
static void field_paths(void) {
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    m_B.left.img[k] = m_U.red[k] + 0.5 * m_B.right.img[4095 - k];
  }
  for (k = 0; k < 4096; k++) { /* split */
    m_B.right.img[k] = m_U.green[k] - 0.5 * m_B.left.img[4095 - k];
  }
}

static void reused_temporaries(void) {
  int32_T k;
  real_T rtb_t;
  rtb_t = m_U.a * 3.0;
  m_Y.p = rtb_t + 1.0;
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.red[k] = m_U.red[k] * rtb_t;
  }
  rtb_t = m_U.b * 7.0;
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.green[k] = m_U.green[k] * rtb_t;
  }
  for (k = 0; k < 4096; k++) { /* split */
    if (m_U.blue[k] > 0.0) {
      rtb_t = m_U.blue[k];
    } else {
      rtb_t = m_U.red[k];
    }
    m_Y.blue[k] = rtb_t * rtb_t;
  }
  m_Y.q = rtb_t - 2.0;
}

static void counters_in_fields(void) {
  for (m_B.k = 0; m_B.k < 4096; m_B.k++) { /* split */
    m_Y.red[m_B.k] = m_U.red[m_B.k] * 2;
  }
  for (m_B.c = 0; m_B.c < 64; m_B.c++) { /* split */
    for (m_B.k = 0; m_B.k < 64; m_B.k++) {
      m_B.t = m_U.green[(m_B.k << 6) + m_B.c];
      m_Y.green[(m_B.c << 6) + m_B.k] = m_B.t * m_B.t;
    }
  }
}

/* Split loops keep every core busy, and are better off with the one array.
 * never says: is renamed */
static void three_channels(void) {
  int32_T k;
  memcpy(&m_B.scratch[0], &m_U.red[0], sizeof(real_T) << 12U);
  for (k = 1; k < 4095; k++) { /* split */
    m_Y.red[k] = m_B.scratch[k - 1] + m_B.scratch[k + 1];
  }
  memcpy(&m_B.scratch[0], &m_U.green[0], 4096U * sizeof(real_T));
  for (k = 1; k < 4095; k++) { /* split */
    m_Y.green[k] = m_B.scratch[k - 1] + m_B.scratch[k + 1];
  }
  memset(&m_B.scratch[0], 0, 4096U * sizeof(real_T));
  for (k = 0; k < 2048; k++) { /* split */
    m_B.scratch[k << 1] = m_U.blue[k];
  }
  for (k = 1; k < 4095; k++) { /* split */
    m_Y.blue[k] = m_B.scratch[k - 1] + m_B.scratch[k + 1];
  }
}

/* No use overwrites the two ends, which come from the step before. */
static void scratch_with_history(void) {
  int32_T k;
  memcpy(&m_DW.padded[1], &m_U.red[0], 4096U * sizeof(real_T));
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.red[k] = m_DW.padded[k] - m_DW.padded[k + 2];
  }
  m_DW.padded[0] = m_Y.red[4095];
  memcpy(&m_DW.padded[1], &m_U.green[0], 4096U * sizeof(real_T));
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.green[k] = m_DW.padded[k] - m_DW.padded[k + 2];
  }
  m_DW.padded[4097] = m_Y.green[0];
}

/* says: Mix
 * says: Trim */
static void labelled(void) {
  int32_T k;

  /* Outputs for Atomic SubSystem: '<Root>/Left' */
  /* Sum: '<S4>/Mix' incorporates:
   *  Gain: '<S4>/Half'
   *  Inport: '<Root>/red'
   */
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.red[k] = 0.5 * m_U.red[k] + m_B.left.img[k];
  }

  /* End of Sum: '<S4>/Mix' */
  /* End of Outputs for SubSystem: '<Root>/Left' */

  /* S-Function (svipcrop): '<S5>/Trim  "edge" \ 100%s ' */
  for (k = 0; k < 4000; k++) { /* split */
    /* '<S5>:1:12' */
    m_Y.green[k] = m_U.green[k + 48];
  }

  /* Outputs for Atomic SubSystem: '<Root>/Left' */
  /* Gain: '<S4>/Level' */
  m_Y.p = 2.0 * m_Y.red[17];

  /* End of Outputs for SubSystem: '<Root>/Left' */
}

#define STEP(function) (function(), show(#function, &m_Y, sizeof m_Y), SHOW(m_B), SHOW(m_DW))

int main(void) {
  for (uint32_t step = 0; step < 4; step++) {
    fill_doubles(m_U.red, 4096, step);
    fill_doubles(m_U.green, 4096, step + 10);
    fill_doubles(m_U.blue, 4096, step + 20);
    m_U.a = m_U.red[5];
    m_U.b = m_U.red[6];
    STEP(field_paths);
    STEP(reused_temporaries);
    STEP(counters_in_fields);
    STEP(three_channels);
    STEP(scratch_with_history);
    STEP(labelled);
  }
}
