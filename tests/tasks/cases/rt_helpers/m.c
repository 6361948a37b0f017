/* A loop calls generated helpers in another file, which read globals that are set at start-up.
 * options: --tasks m_step */
#include "rt_nonfinite.h"
#include "tests/tasks/support.h"

static struct {
  real_T base[4096], exponent[4096];
} m_U;

static struct {
  real_T power[4096];
  int32_T invalid;
} m_Y;

static void m_step(void) {
  int32_T k;
  for (k = 0; k < 4096; k++) { /* split */
    m_Y.power[k] = rt_powd_snf(m_U.base[k] * 2.0, m_U.exponent[k]);
  }
  m_Y.invalid = 0;
  for (k = 0; k < 4096; k++) { /* split */
    if (rtIsNaN(m_Y.power[k])) {
      m_Y.invalid++;
    }
  }
}

int main(void) {
  rt_InitInfAndNaN();
  for (uint32_t step = 0; step < 3; step++) {
    fill_doubles(m_U.base, 4096, step);
    fill_doubles(m_U.exponent, 4096, step + 10);
    for (int k = 0; k < 4096; k += 7)
      m_U.exponent[k] = k % 3 == 0 ? rtInf : k % 3 == 1 ? rtNaN : 2.0;
    m_step();
    SHOW(m_Y);
    PRINT(m_Y.invalid);
  }
}
