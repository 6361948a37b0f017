/* The shapes of loop that Simulink generates, on column-major images of 48 rows and 64 columns.
 * options: --tasks map --tasks planes --tasks transpose --tasks index_in_temporary
 * options: --tasks offset_table --tasks running_index --tasks row_copy --tasks scatter
 * options: --tasks float_sum --tasks peak_search --tasks edges */
#include "tests/tasks/rtwtypes.h"
#include "tests/tasks/support.h"

#include <math.h>

static struct {
  real32_T image[3072], colour[9216];
} m_U;

static struct {
  real32_T out[3072], colour[9216], total;
  int32_T peak;
  boolean_T edge[3072];
} m_Y;

static struct {
  real32_T gradient[3072];
  int32_T off[5];
} m_DW = {.off = {-48, -1, 0, 1, 48}};

static struct {
  real_T where[3072];
  real32_T upper, lower;
} m_P = {.upper = 0.75F, .lower = -0.5F};

static const struct {
  real32_T w[5];
} m_ConstP = {{0.1F, 0.2F, 0.4F, 0.2F, 0.1F}};

static void map(void) {
  int32_T k;
  real32_T u0;
  for (k = 0; k < 3072; k++) { /* split */
    u0 = 1.5F * m_U.image[k];
    if (u0 > m_P.upper) {
      u0 = m_P.upper;
    } else if (u0 < m_P.lower) {
      u0 = m_P.lower;
    }
    m_Y.out[k] = (real32_T)sqrt(fabs(u0 * 0.1));
  }
}

static void planes(void) {
  int32_T k;
  for (k = 0; k < 3072; k++) { /* split */
    m_Y.colour[k] = m_U.colour[k] + m_U.colour[k + 3072];
  }
  for (k = 0; k < 3072; k++) { /* split */
    m_Y.colour[k + 3072] = m_Y.colour[3071 - k] * 0.5F;
  }
  for (k = 0; k < 3072; k++) { /* split */
    m_Y.colour[k + 6144] = m_Y.colour[k] + m_Y.colour[k + 3072];
  }
}

static void transpose(void) {
  int32_T r, c;
  for (r = 0; r < 48; r++) { /* split */
    for (c = 0; c < 64; c++) {
      m_Y.out[r + 48 * c] = m_U.image[c + (r << 6)];
    }
  }
}

static void index_in_temporary(void) {
  int32_T r, c, p;
  for (c = 0; c < 64; c++) { /* split */
    for (r = 0; r < 48; r++) {
      p = (int32_T)(48 * c) + r;
      m_Y.out[p] = m_Y.out[p] * 0.5F + m_U.image[p];
    }
  }
}

static void offset_table(void) {
  int32_T r, c, p, t;
  real32_T s;
  for (c = 1; c < 63; c++) { /* split */
    for (r = 1; r < 47; r++) {
      p = 48 * c + r;
      s = 0.0F;
      for (t = 0; t < 5; t++) {
        s += m_U.image[p + m_DW.off[t]] * m_ConstP.w[t];
      }
      m_Y.out[p] = s;
    }
  }
}

static void running_index(void) {
  int32_T r, c, n;
  n = 0;
  for (c = 0; c < 60; c++) { /* split */
    for (r = 0; r < 40; r++) {
      m_Y.out[n] = m_U.image[(c + 2) * 48 + r + 4];
      n++;
    }
  }
}

static void row_copy(void) {
  int32_T c, n;
  n = 0;
  for (c = 0; c < 48; c++) { /* split */
    memcpy(&m_Y.out[n], &m_U.image[c << 6], 40U * sizeof(real32_T));
    n += 40;
  }
}

static void scatter(void) {
  int32_T k;
  for (k = 0; k < 3072; k++) { /* serial */
    m_Y.out[(int32_T)m_P.where[k] - 1] = m_U.image[k];
  }
}

static void float_sum(void) {
  int32_T k;
  real32_T total;
  total = 0.0F;
  for (k = 0; k < 3072; k++) { /* serial */
    total += m_Y.out[k];
  }
  m_Y.total = total;
}

static void peak_search(void) {
  int32_T k;
  boolean_T exitg1;
  k = 0;
  exitg1 = 0;
  while ((!exitg1) && (k < 3072)) { /* serial */
    if (m_U.image[k] > 0.998F) {
      exitg1 = 1;
    } else {
      k++;
    }
  }
  m_Y.peak = k;
}

/* Interior, borders, a corner, a sum for the threshold, then thinning. */
static void edges(void) {
  int32_T r, c, p;
  real32_T d, threshold;
  memset(&m_Y.edge[0], 0, 3072U * sizeof(boolean_T));
  for (c = 1; c < 63; c++) { /* split */
    for (r = 0; r < 48; r++) {
      d = m_U.image[48 * (c + 1) + r] - m_U.image[48 * (c - 1) + r];
      m_DW.gradient[48 * c + r] = d * d;
    }
  }
  for (r = 1; r < 48; r++) { /* split */
    m_DW.gradient[r] = m_U.image[r + 48] * m_U.image[r + 48];
    m_DW.gradient[r + 3024] = m_U.image[r + 2976] * m_U.image[r + 2976];
  }
  m_DW.gradient[0] = m_U.image[49];
  m_DW.gradient[3024] = m_U.image[2977];
  threshold = 0.0F;
  for (p = 0; p < 3072; p++) { /* serial */
    threshold += m_DW.gradient[p] * 0.000325F;
  }
  for (p = 48; p < 3024; p++) { /* split */
    d = m_DW.gradient[p];
    m_Y.edge[p] = (boolean_T)((d > threshold) && (d >= m_DW.gradient[p - 48]));
  }
}

#define STEP(function) (function(), show(#function, &m_Y, sizeof m_Y))

int main(void) {
  for (uint32_t step = 0; step < 4; step++) {
    fill_floats(m_U.image, 3072, step);
    fill_floats(m_U.colour, 9216, step + 10);
    for (int k = 0; k < 3072; k++)
      m_P.where[k] = k * k % 1001 + 1;
    m_P.upper -= 0.125F;
    STEP(map);
    STEP(planes);
    STEP(transpose);
    STEP(index_in_temporary);
    STEP(offset_table);
    STEP(running_index);
    STEP(row_copy);
    STEP(scatter);
    STEP(float_sum);
    STEP(peak_search);
    STEP(edges);
    SHOW(m_DW);
  }
}
