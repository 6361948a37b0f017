/* Old generated code: plain C in a .cpp file, with CRLF line ends.
 * options: --tasks m_step
 * text: crlf */
#include "tests/tasks/rtwtypes.h"
#include "tests/tasks/support.h"

typedef struct {
  uint8_T In1[4096];
} ExternalInputs_m;

typedef struct {
  real32_T Out1[4096];
  uint32_T Out2;
} ExternalOutputs_m;

ExternalInputs_m rtU;
ExternalOutputs_m rtY;

void m_step(void)
{
  {
    int32_T i;
    uint32_T accumulator;

    /* Sum: '<Root>/Total' */
    accumulator = 0U;
    for (i = 0; i < 4096; i++) { /* split */
      accumulator += (uint32_T)rtU.In1[i];
    }

    rtY.Out2 = accumulator;

    /* Product: '<Root>/Share' incorporates:
     *  Inport: '<Root>/In1'
     */
    for (i = 0; i < 4096; i++) { /* split */
      rtY.Out1[i] = (real32_T)rtU.In1[i] / (real32_T)accumulator;
    }
  }
}

int main(void)
{
  uint32_T step;
  for (step = 0; step < 3; step++) {
    fill_bytes(rtU.In1, 4096, step);
    m_step();
    SHOW(rtY);
  }

  return 0;
}
