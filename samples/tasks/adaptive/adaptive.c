/* File: adaptive.c
 *
 * Model 'adaptive' equalises the lightness of a frame on a grid of 8 by 8 tiles. Each tile's curve
 * comes from its clipped histogram and follows the frames with a lag. A pixel takes a blend of the
 * curves of the four nearest tiles.
 */
#include "adaptive.h"

#include <string.h>

/* Block signals (auto storage) */
B_adaptive_T adaptive_B;

/* Block states (auto storage) */
DW_adaptive_T adaptive_DW;

/* External inputs (root inport signals with auto storage) */
ExtU_adaptive_T adaptive_U;

/* External outputs (root outports fed by signals with auto storage) */
ExtY_adaptive_T adaptive_Y;

/* Model step function */
void adaptive_step(void) {
  int32_T ForEach_itr;
  int32_T rtb_Histogram[256];
  int32_T rtb_Limit;
  int32_T rtb_Excess;
  real32_T rtb_Sum;
  real32_T across;
  real32_T down;
  real32_T left;
  real32_T right;
  int32_T tileCol;
  int32_T tileRow;
  int32_T colIdx;
  int32_T rowIdx;
  int32_T uIdx;
  int32_T yIdx;
  int32_T i;

  for (i = 0; i < PIXELS; i++) {
    /* S-Function (svipcolorconv): '<Root>/Color Space  Conversion' incorporates:
     *  Inport: '<Root>/Image'
     */
    adaptive_B.Lightness[i] =
        (adaptive_U.Image[i] * 0.299F + adaptive_U.Image[PIXELS + i] * 0.587F) +
        adaptive_U.Image[(PIXELS << 1) + i] * 0.114F;

    /* DataTypeConversion: '<Root>/Data Type Conversion' incorporates:
     *  Gain: '<Root>/Levels'
     */
    rtb_Sum = 255.0F * adaptive_B.Lightness[i] + 0.5F;
    if (rtb_Sum < 256.0F) {
      if (rtb_Sum >= 0.0F) {
        adaptive_B.DataTypeConversion[i] = (uint8_T)rtb_Sum;
      } else {
        adaptive_B.DataTypeConversion[i] = 0U;
      }
    } else {
      adaptive_B.DataTypeConversion[i] = MAX_uint8_T;
    }

    /* End of DataTypeConversion: '<Root>/Data Type Conversion' */
  }

  /* Outputs for Iterator SubSystem: '<Root>/For Each Tile' incorporates:
   *  ForEach: '<S2>/For Each'
   */
  for (ForEach_itr = 0; ForEach_itr < 64; ForEach_itr++) {
    /* S-Function (sdspsubmtrx): '<S2>/Submatrix' */
    yIdx = 0;
    uIdx = (ForEach_itr >> 3) * TILE_COLS * ROWS + ForEach_itr % 8 * TILE_ROWS;
    for (colIdx = 0; colIdx < TILE_COLS; colIdx++) {
      memcpy(&adaptive_B.Submatrix[yIdx], &adaptive_B.DataTypeConversion[uIdx],
             TILE_ROWS * sizeof(uint8_T));
      yIdx += TILE_ROWS;
      uIdx += ROWS;
    }

    /* End of S-Function (sdspsubmtrx): '<S2>/Submatrix' */

    /* S-Function (sviphistogram): '<S2>/Histogram' */
    memset(&rtb_Histogram[0], 0, sizeof(int32_T) << 8U);
    for (i = 0; i < TILE_PIXELS; i++) {
      rtb_Histogram[adaptive_B.Submatrix[i]]++;
    }

    /* End of S-Function (sviphistogram): '<S2>/Histogram' */

    /* Gain: '<S2>/Area' incorporates:
     *  Constant: '<S2>/Clip Limit'
     */
    rtb_Limit = (int32_T)((real32_T)TILE_PIXELS * adaptive_P.ClipLimit_Value);

    /* MinMax: '<S2>/Clip' incorporates:
     *  Sum: '<S2>/Excess'
     */
    rtb_Excess = 0;
    for (i = 0; i < 256; i++) {
      if (rtb_Histogram[i] > rtb_Limit) {
        rtb_Excess += rtb_Histogram[i] - rtb_Limit;
        rtb_Histogram[i] = rtb_Limit;
      }
    }

    /* End of MinMax: '<S2>/Clip' */

    /* S-Function (sdspcumsumprod): '<S2>/Cumulative Sum' */
    for (i = 0; i < 255; i++) {
      rtb_Histogram[i + 1] += rtb_Histogram[i];
    }

    for (i = 0; i < 256; i++) {
      /* Sum: '<S2>/Follow' incorporates:
       *  Gain: '<S2>/Rate'
       *  Product: '<S2>/Share'
       *  Sum: '<S2>/Error'
       *  Sum: '<S2>/Redistribute'
       *  UnitDelay: '<S2>/Unit Delay'
       */
      rtb_Sum =
          (((real32_T)(i + 1) * 0.00390625F * (real32_T)rtb_Excess + (real32_T)rtb_Histogram[i]) /
               (real32_T)TILE_PIXELS -
           adaptive_DW.CoreSubsys[ForEach_itr].UnitDelay_DSTATE[i]) *
              adaptive_P.Rate_Gain +
          adaptive_DW.CoreSubsys[ForEach_itr].UnitDelay_DSTATE[i];

      /* Update for UnitDelay: '<S2>/Unit Delay' */
      adaptive_DW.CoreSubsys[ForEach_itr].UnitDelay_DSTATE[i] = rtb_Sum;

      /* ForEachSliceAssignment: '<S2>/ImpAsg_InsertedFor_Curve_at_inport_0' */
      adaptive_B.ImpAsg_InsertedFor_Curve[i + (ForEach_itr << 8)] = rtb_Sum;
    }
  }

  /* End of Outputs for SubSystem: '<Root>/For Each Tile' */

  /* MATLAB Function: '<Root>/Blend' */
  /* MATLAB Function 'Blend': '<S1>:1' */
  yIdx = 0;
  for (colIdx = 0; colIdx < COLS; colIdx++) {
    /* '<S1>:1:5' */
    across = ((real32_T)colIdx + 0.5F) / (real32_T)TILE_COLS - 0.5F;
    if (across < 0.0F) {
      across = 0.0F;
    }

    if (across > 7.0F) {
      across = 7.0F;
    }

    tileCol = (int32_T)across;
    if (tileCol > 6) {
      tileCol = 6;
    }

    across -= (real32_T)tileCol;
    for (rowIdx = 0; rowIdx < ROWS; rowIdx++) {
      /* '<S1>:1:8' */
      down = ((real32_T)rowIdx + 0.5F) / (real32_T)TILE_ROWS - 0.5F;
      if (down < 0.0F) {
        down = 0.0F;
      }

      if (down > 7.0F) {
        down = 7.0F;
      }

      tileRow = (int32_T)down;
      if (tileRow > 6) {
        tileRow = 6;
      }

      down -= (real32_T)tileRow;

      /* '<S1>:1:10' */
      uIdx = (((tileCol << 3) + tileRow) << 8) + adaptive_B.DataTypeConversion[yIdx];
      left = (1.0F - down) * adaptive_B.ImpAsg_InsertedFor_Curve[uIdx] +
             down * adaptive_B.ImpAsg_InsertedFor_Curve[uIdx + 256];
      right = (1.0F - down) * adaptive_B.ImpAsg_InsertedFor_Curve[uIdx + 2048] +
              down * adaptive_B.ImpAsg_InsertedFor_Curve[uIdx + 2304];

      /* '<S1>:1:13' */
      adaptive_B.Change[yIdx] =
          ((1.0F - across) * left + across * right) - adaptive_B.Lightness[yIdx];
      yIdx++;
    }
  }

  /* End of MATLAB Function: '<Root>/Blend' */
  for (colIdx = 0; colIdx < 3; colIdx++) {
    for (i = 0; i < PIXELS; i++) {
      /* Sum: '<Root>/Relight' incorporates:
       *  Inport: '<Root>/Image'
       */
      uIdx = PIXELS * colIdx + i;
      rtb_Sum = adaptive_U.Image[uIdx] + adaptive_B.Change[i];

      /* Saturate: '<Root>/Saturation' incorporates:
       *  Outport: '<Root>/Equalised'
       */
      if (rtb_Sum > 1.0F) {
        adaptive_Y.Equalised[uIdx] = 1.0F;
      } else if (rtb_Sum < 0.0F) {
        adaptive_Y.Equalised[uIdx] = 0.0F;
      } else {
        adaptive_Y.Equalised[uIdx] = rtb_Sum;
      }

      /* End of Saturate: '<Root>/Saturation' */
    }
  }
}

/* Model initialize function */
void adaptive_initialize(void) {
  int32_T ForEach_itr;
  int32_T i;

  /* Registration code */
  (void)memset((void *)&adaptive_B, 0, sizeof(B_adaptive_T));
  (void)memset((void *)&adaptive_DW, 0, sizeof(DW_adaptive_T));
  (void)memset((void *)&adaptive_U, 0, sizeof(ExtU_adaptive_T));
  (void)memset((void *)&adaptive_Y, 0, sizeof(ExtY_adaptive_T));

  /* SystemInitialize for Iterator SubSystem: '<Root>/For Each Tile' */
  for (ForEach_itr = 0; ForEach_itr < 64; ForEach_itr++) {
    /* InitializeConditions for UnitDelay: '<S2>/Unit Delay' */
    for (i = 0; i < 256; i++) {
      adaptive_DW.CoreSubsys[ForEach_itr].UnitDelay_DSTATE[i] = (real32_T)i / 255.0F;
    }
  }

  /* End of SystemInitialize for SubSystem: '<Root>/For Each Tile' */
}
