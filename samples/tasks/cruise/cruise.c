/* File: cruise.c
 *
 * Model 'cruise' is a speed controller and its vehicle, at 100 Hz, with a reference that moves at
 * 10 Hz. A step takes far less time than waking a thread does.
 */
#include "cruise.h"

#include <string.h>

/* Block signals (auto storage) */
B_cruise_T cruise_B;

/* Block states (auto storage) */
DW_cruise_T cruise_DW;

/* External inputs (root inport signals with auto storage) */
ExtU_cruise_T cruise_U;

/* External outputs (root outports fed by signals with auto storage) */
ExtY_cruise_T cruise_Y;

/* Real-time model */
static RT_MODEL_cruise_T cruise_M_;
RT_MODEL_cruise_T *const cruise_M = &cruise_M_;

static real_T look1_binlc(real_T u0, const real_T bp0[], const real_T table[], uint32_T maxIndex) {
  uint32_T iLeft;
  uint32_T iRght;
  uint32_T bpIdx;
  real_T frac;

  /* Lookup 1-D: binary search, linear interpolation, clipped at both ends */
  if (u0 <= bp0[0U]) {
    iLeft = 0U;
    frac = 0.0;
  } else if (u0 < bp0[maxIndex]) {
    iLeft = 0U;
    iRght = maxIndex;
    while (iRght - iLeft > 1U) {
      bpIdx = (iRght + iLeft) >> 1U;
      if (u0 < bp0[bpIdx]) {
        iRght = bpIdx;
      } else {
        iLeft = bpIdx;
      }
    }

    frac = (u0 - bp0[iLeft]) / (bp0[iLeft + 1U] - bp0[iLeft]);
  } else {
    iLeft = maxIndex - 1U;
    frac = 1.0;
  }

  return (table[iLeft + 1U] - table[iLeft]) * frac + table[iLeft];
}

/* A rate is due in the steps in which its counter is zero. */
static void rate_scheduler(void) {
  (cruise_M->Timing.TaskCounters.TID[1])++;
  if ((cruise_M->Timing.TaskCounters.TID[1]) > 9) {
    cruise_M->Timing.TaskCounters.TID[1] = 0;
  }
}

/* Model step function */
void cruise_step(void) {
  real_T rtb_Error;
  real_T rtb_Sum;
  int32_T j;

  if (cruise_M->Timing.TaskCounters.TID[1] == 0) {
    /* RateLimiter: '<Root>/Rate Limiter' incorporates:
     *  Inport: '<Root>/SetSpeed'
     */
    rtb_Sum = cruise_U.SetSpeed - cruise_DW.PrevY;
    if (rtb_Sum > cruise_P.RateLimiter_Limit) {
      cruise_B.Reference = cruise_DW.PrevY + cruise_P.RateLimiter_Limit;
    } else if (rtb_Sum < -cruise_P.RateLimiter_Limit) {
      cruise_B.Reference = cruise_DW.PrevY - cruise_P.RateLimiter_Limit;
    } else {
      cruise_B.Reference = cruise_U.SetSpeed;
    }

    cruise_DW.PrevY = cruise_B.Reference;

    /* End of RateLimiter: '<Root>/Rate Limiter' */
  }

  /* Outport: '<Root>/Speed' incorporates:
   *  DiscreteIntegrator: '<S2>/Speed'
   */
  cruise_Y.Speed = cruise_DW.Speed_DSTATE;

  /* Outputs for Atomic SubSystem: '<Root>/Controller' */
  /* DiscreteFir: '<S1>/Average' */
  rtb_Sum = 0.0;
  for (j = 0; j < 8; j++) {
    rtb_Sum += cruise_DW.Average_states[j] * cruise_P.Average_Coefficients[j];
  }

  /* Sum: '<S1>/Error' */
  rtb_Error = cruise_B.Reference - rtb_Sum;

  /* Sum: '<S1>/Sum' incorporates:
   *  DiscreteIntegrator: '<S1>/Integrator'
   *  Gain: '<S1>/Proportional'
   */
  rtb_Sum = cruise_P.Proportional_Gain * rtb_Error + cruise_DW.Integrator_DSTATE;

  /* Switch: '<S1>/Disengage' incorporates:
   *  Inport: '<Root>/Brake'
   *  Saturate: '<S1>/Saturation'
   */
  if ((cruise_U.Brake > 0.0) || (rtb_Sum < 0.0)) {
    cruise_Y.Throttle = 0.0;
  } else if (rtb_Sum > 1.0) {
    cruise_Y.Throttle = 1.0;
  } else {
    cruise_Y.Throttle = rtb_Sum;
  }

  /* End of Switch: '<S1>/Disengage' */

  /* Update for DiscreteIntegrator: '<S1>/Integrator' incorporates:
   *  Gain: '<S1>/Integral'
   *  Sum: '<S1>/Anti-windup'
   */
  cruise_DW.Integrator_DSTATE +=
      (cruise_P.Integral_Gain * rtb_Error + (cruise_Y.Throttle - rtb_Sum)) * 0.01;

  /* Update for DiscreteFir: '<S1>/Average' */
  for (j = 6; j >= 0; j--) {
    cruise_DW.Average_states[j + 1] = cruise_DW.Average_states[j];
  }

  cruise_DW.Average_states[0] = cruise_Y.Speed;

  /* End of Outputs for SubSystem: '<Root>/Controller' */

  /* Lookup_n-D: '<S2>/Engine' */
  rtb_Sum = look1_binlc(cruise_Y.Speed, cruise_P.Engine_bp01Data, cruise_P.Engine_tableData, 4U);

  /* Update for DiscreteIntegrator: '<S2>/Speed' incorporates:
   *  Gain: '<S2>/Brakes'
   *  Gain: '<S2>/Drag'
   *  Gain: '<S2>/Gravity'
   *  Inport: '<Root>/Slope'
   *  Sum: '<S2>/Forces'
   */
  cruise_DW.Speed_DSTATE +=
      (((rtb_Sum * cruise_Y.Throttle - cruise_Y.Speed * cruise_Y.Speed * 0.0004) -
        9.81 * cruise_U.Slope) -
       4.0 * cruise_U.Brake) *
      0.01;
  rate_scheduler();
}

/* Model initialize function */
void cruise_initialize(void) {
  /* Registration code */
  (void)memset((void *)&cruise_B, 0, sizeof(B_cruise_T));
  (void)memset((void *)&cruise_DW, 0, sizeof(DW_cruise_T));
  (void)memset((void *)&cruise_U, 0, sizeof(ExtU_cruise_T));
  (void)memset((void *)&cruise_Y, 0, sizeof(ExtY_cruise_T));
  (void)memset((void *)cruise_M, 0, sizeof(RT_MODEL_cruise_T));
}
