/* File: equalise.c
 *
 * Model 'equalise' spreads each colour of a frame evenly between black and white, by its histogram.
 * The curves follow the frames with a lag, so that a video does not flicker.
 */
#include "equalise.h"

#include <string.h>

/* Block signals (auto storage) */
B_equalise_T equalise_B;

/* Block states (auto storage) */
DW_equalise_T equalise_DW;

/* External inputs (root inport signals with auto storage) */
ExtU_equalise_T equalise_U;

/* External outputs (root outports fed by signals with auto storage) */
ExtY_equalise_T equalise_Y;

/* System initialize for atomic system:
 *    '<S3>/Curve'
 *    '<S2>/Curve'
 *    '<S1>/Curve'
 */
static void equalise_Curve_Init(DW_Curve_equalise_T *localDW) {
  int32_T i;

  /* InitializeConditions for UnitDelay: '<S4>/Unit Delay' */
  for (i = 0; i < 256; i++) {
    localDW->UnitDelay_DSTATE[i] = (real32_T)i / 255.0F;
  }
}

/* Output and update for atomic system:
 *    '<S3>/Curve'
 *    '<S2>/Curve'
 *    '<S1>/Curve'
 */
static void equalise_Curve(const uint32_T rtu_Counts[256], real32_T rtu_Black, real32_T rtu_White,
                           real32_T rtu_Rate, real32_T rty_Curve[256],
                           DW_Curve_equalise_T *localDW) {
  uint32_T rtb_CumulativeSum[256];
  real32_T rtb_Range;
  int32_T i;

  /* S-Function (sdspcumsumprod): '<S4>/Cumulative Sum' */
  rtb_CumulativeSum[0] = rtu_Counts[0];
  for (i = 0; i < 255; i++) {
    rtb_CumulativeSum[i + 1] = rtb_CumulativeSum[i] + rtu_Counts[i + 1];
  }

  /* Sum: '<S4>/Range' */
  rtb_Range = rtu_White - rtu_Black;
  for (i = 0; i < 256; i++) {
    /* Sum: '<S4>/Follow' incorporates:
     *  Product: '<S4>/Share'
     *  Product: '<S4>/Step'
     *  Sum: '<S4>/Error'
     *  UnitDelay: '<S4>/Unit Delay'
     */
    rty_Curve[i] = (((real32_T)rtb_CumulativeSum[i] / (real32_T)PIXELS * rtb_Range + rtu_Black) -
                    localDW->UnitDelay_DSTATE[i]) *
                       rtu_Rate +
                   localDW->UnitDelay_DSTATE[i];

    /* Update for UnitDelay: '<S4>/Unit Delay' */
    localDW->UnitDelay_DSTATE[i] = rty_Curve[i];
  }
}

/* Model step function */
void equalise_step(void) {
  uint32_T rtb_Histogram[256];
  real32_T rtb_Curve[256];
  real32_T rtb_Levels;
  int32_T bin;
  int32_T i;

  /* Outputs for Atomic SubSystem: '<Root>/Red' */
  /* Selector: '<S3>/Selector' incorporates:
   *  Inport: '<Root>/Image'
   */
  memcpy(&equalise_B.Selector[0], &equalise_U.Image[0], PIXELS * sizeof(real32_T));

  /* DataTypeConversion: '<S3>/Data Type Conversion' incorporates:
   *  Gain: '<S3>/Levels'
   */
  for (i = 0; i < PIXELS; i++) {
    rtb_Levels = 255.0F * equalise_B.Selector[i] + 0.5F;
    if (rtb_Levels < 256.0F) {
      if (rtb_Levels >= 0.0F) {
        equalise_B.DataTypeConversion[i] = (uint8_T)rtb_Levels;
      } else {
        equalise_B.DataTypeConversion[i] = 0U;
      }
    } else {
      equalise_B.DataTypeConversion[i] = MAX_uint8_T;
    }
  }

  /* End of DataTypeConversion: '<S3>/Data Type Conversion' */

  /* S-Function (sviphistogram): '<S3>/Histogram' */
  memset(&rtb_Histogram[0], 0, sizeof(uint32_T) << 8U);
  for (i = 0; i < PIXELS; i++) {
    bin = equalise_B.DataTypeConversion[i];
    rtb_Histogram[bin]++;
  }

  /* End of S-Function (sviphistogram): '<S3>/Histogram' */

  /* Outputs for Atomic SubSystem: '<S3>/Curve' */
  equalise_Curve(rtb_Histogram, equalise_P.Black_Value, equalise_P.White_Value,
                 equalise_P.Rate_Value, rtb_Curve, &equalise_DW.Curve);

  /* End of Outputs for SubSystem: '<S3>/Curve' */

  /* Outport: '<Root>/Equalised' incorporates:
   *  LookupNDDirect: '<S3>/Direct Lookup Table'
   */
  for (i = 0; i < PIXELS; i++) {
    equalise_Y.Equalised[i] = rtb_Curve[equalise_B.DataTypeConversion[i]];
  }

  /* End of Outputs for SubSystem: '<Root>/Red' */

  /* Outputs for Atomic SubSystem: '<Root>/Green' */
  /* Selector: '<S2>/Selector' incorporates:
   *  Inport: '<Root>/Image'
   */
  memcpy(&equalise_B.Selector[0], &equalise_U.Image[PIXELS], PIXELS * sizeof(real32_T));

  /* DataTypeConversion: '<S2>/Data Type Conversion' incorporates:
   *  Gain: '<S2>/Levels'
   */
  for (i = 0; i < PIXELS; i++) {
    rtb_Levels = 255.0F * equalise_B.Selector[i] + 0.5F;
    if (rtb_Levels < 256.0F) {
      if (rtb_Levels >= 0.0F) {
        equalise_B.DataTypeConversion[i] = (uint8_T)rtb_Levels;
      } else {
        equalise_B.DataTypeConversion[i] = 0U;
      }
    } else {
      equalise_B.DataTypeConversion[i] = MAX_uint8_T;
    }
  }

  /* End of DataTypeConversion: '<S2>/Data Type Conversion' */

  /* S-Function (sviphistogram): '<S2>/Histogram' */
  memset(&rtb_Histogram[0], 0, sizeof(uint32_T) << 8U);
  for (i = 0; i < PIXELS; i++) {
    bin = equalise_B.DataTypeConversion[i];
    rtb_Histogram[bin]++;
  }

  /* End of S-Function (sviphistogram): '<S2>/Histogram' */

  /* Outputs for Atomic SubSystem: '<S2>/Curve' */
  equalise_Curve(rtb_Histogram, equalise_P.Black_Value, equalise_P.White_Value,
                 equalise_P.Rate_Value, rtb_Curve, &equalise_DW.Curve_g);

  /* End of Outputs for SubSystem: '<S2>/Curve' */

  /* Outport: '<Root>/Equalised' incorporates:
   *  LookupNDDirect: '<S2>/Direct Lookup Table'
   */
  for (i = 0; i < PIXELS; i++) {
    equalise_Y.Equalised[i + PIXELS] = rtb_Curve[equalise_B.DataTypeConversion[i]];
  }

  /* End of Outputs for SubSystem: '<Root>/Green' */

  /* Outputs for Atomic SubSystem: '<Root>/Blue' */
  /* Selector: '<S1>/Selector' incorporates:
   *  Inport: '<Root>/Image'
   */
  memcpy(&equalise_B.Selector[0], &equalise_U.Image[PIXELS << 1], PIXELS * sizeof(real32_T));

  /* DataTypeConversion: '<S1>/Data Type Conversion' incorporates:
   *  Gain: '<S1>/Levels'
   */
  for (i = 0; i < PIXELS; i++) {
    rtb_Levels = 255.0F * equalise_B.Selector[i] + 0.5F;
    if (rtb_Levels < 256.0F) {
      if (rtb_Levels >= 0.0F) {
        equalise_B.DataTypeConversion[i] = (uint8_T)rtb_Levels;
      } else {
        equalise_B.DataTypeConversion[i] = 0U;
      }
    } else {
      equalise_B.DataTypeConversion[i] = MAX_uint8_T;
    }
  }

  /* End of DataTypeConversion: '<S1>/Data Type Conversion' */

  /* S-Function (sviphistogram): '<S1>/Histogram' */
  memset(&rtb_Histogram[0], 0, sizeof(uint32_T) << 8U);
  for (i = 0; i < PIXELS; i++) {
    bin = equalise_B.DataTypeConversion[i];
    rtb_Histogram[bin]++;
  }

  /* End of S-Function (sviphistogram): '<S1>/Histogram' */

  /* Outputs for Atomic SubSystem: '<S1>/Curve' */
  equalise_Curve(rtb_Histogram, equalise_P.Black_Value, equalise_P.White_Value,
                 equalise_P.Rate_Value, rtb_Curve, &equalise_DW.Curve_b);

  /* End of Outputs for SubSystem: '<S1>/Curve' */

  /* Outport: '<Root>/Equalised' incorporates:
   *  LookupNDDirect: '<S1>/Direct Lookup Table'
   */
  for (i = 0; i < PIXELS; i++) {
    equalise_Y.Equalised[i + (PIXELS << 1)] = rtb_Curve[equalise_B.DataTypeConversion[i]];
  }

  /* End of Outputs for SubSystem: '<Root>/Blue' */
}

/* Model initialize function */
void equalise_initialize(void) {
  /* Registration code */
  (void)memset((void *)&equalise_B, 0, sizeof(B_equalise_T));
  (void)memset((void *)&equalise_DW, 0, sizeof(DW_equalise_T));
  (void)memset((void *)&equalise_U, 0, sizeof(ExtU_equalise_T));
  (void)memset((void *)&equalise_Y, 0, sizeof(ExtY_equalise_T));

  /* SystemInitialize for Atomic SubSystem: '<S3>/Curve' */
  equalise_Curve_Init(&equalise_DW.Curve);

  /* SystemInitialize for Atomic SubSystem: '<S2>/Curve' */
  equalise_Curve_Init(&equalise_DW.Curve_g);

  /* SystemInitialize for Atomic SubSystem: '<S1>/Curve' */
  equalise_Curve_Init(&equalise_DW.Curve_b);
}
