/* State between steps: delays, rates, and subsystems that do not always run.
 * options: --tasks unit_delays --tasks rates --tasks enabled --tasks chart */
#include "tests/tasks/rtwtypes.h"
#include "tests/tasks/support.h"

static struct {
  real32_T x[4096];
  boolean_T enable;
} m_U;

static struct {
  real32_T y[4096], z[4096], held[4096], level;
} m_Y;

static struct {
  real32_T fast[4096], slow[4096], gated[4096];
} m_B;

static struct {
  real32_T Prev_DSTATE[4096], Level_DSTATE;
  uint8_T is_c1_m;
} m_DW;

static struct tag_RTM {
  struct {
    struct {
      uint8_T TID[2];
    } TaskCounters;
  } Timing;
} m_M_;

static struct tag_RTM *const m_M = &m_M_;

static void unit_delays(void) {
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.y[k] = m_U.x[k] + m_DW.Prev_DSTATE[4095 - k] * m_DW.Level_DSTATE;
  }
  for (k = 0; k < 4095; k++) { /* split */
    m_Y.z[k] = m_DW.Prev_DSTATE[k + 1] + 0.5F * m_Y.z[k];
  }

  /* Update for UnitDelay: '<Root>/Level' */
  m_DW.Level_DSTATE = m_U.x[0];

  /* Update for UnitDelay: '<Root>/Prev' */
  memcpy(&m_DW.Prev_DSTATE[0], &m_U.x[0], sizeof(real32_T) << 12U);
  m_Y.level = m_DW.Level_DSTATE + m_DW.Prev_DSTATE[9];
}

static void rate_scheduler(void) {
  (m_M->Timing.TaskCounters.TID[1])++;
  if ((m_M->Timing.TaskCounters.TID[1]) > 2) {
    m_M->Timing.TaskCounters.TID[1] = 0;
  }
}

static void rates(void) {
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    m_B.fast[k] = m_U.x[k] * 3.0F;
  }
  if (m_M->Timing.TaskCounters.TID[1] == 0) {
    for (k = 0; k < 4096; k++) { /* split */
      m_B.slow[k] = m_B.fast[4095 - k];
    }
  }
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.y[k] = m_B.fast[k] - m_B.slow[k];
  }
  if (m_M->Timing.TaskCounters.TID[1] == 0) {
    memcpy(&m_Y.held[0], &m_Y.y[0], 4096U * sizeof(real32_T));
  }
  rate_scheduler();
}

static void enabled(void) {
  int32_T k;
  if (m_U.enable) {
    for (k = 0; k < 4096; k++) { /* split */
      m_B.gated[k] = m_U.x[k] + 0.25F * m_B.gated[k];
    }
    for (k = 0; k < 4096; k++) { /* split */
      m_Y.y[k] = m_B.gated[4095 - k];
    }
  }
}

static void chart(void) {
  int32_T k;
  switch (m_DW.is_c1_m) {
  case 0:
    m_DW.is_c1_m = 1U;
    break;
  case 1:
    for (k = 0; k < 4096; k++) { /* split */
      m_B.gated[k] = -m_U.x[k];
    }
    m_DW.is_c1_m = 2U;
    break;
  default:
    if (m_U.x[1] > 0.0F) {
      m_DW.is_c1_m = 0U;
    }
    break;
  }
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.held[k] += m_B.gated[k];
  }
}

#define STEP(function) (function(), show(#function, &m_Y, sizeof m_Y), SHOW(m_B), SHOW(m_DW))

int main(void) {
  for (uint32_t step = 0; step < 12; step++) {
    fill_floats(m_U.x, 4096, step * 977);
    m_U.enable = step % 4 != 2;
    STEP(unit_delays);
    STEP(rates);
    STEP(enabled);
    STEP(chart);
    SHOW(m_M_);
  }
}
