/* File: sobel.c
 *
 * Model 'sobel' turns a frame grey, finds its Sobel edges with an automatic threshold, and draws
 * them on the frame. The edges of the frame before are drawn at half strength.
 */
#include "sobel.h"

#include <string.h>

/* Block signals (auto storage) */
B_sobel_T sobel_B;

/* Block states (auto storage) */
DW_sobel_T sobel_DW;

/* External inputs (root inport signals with auto storage) */
ExtU_sobel_T sobel_U;

/* External outputs (root outports fed by signals with auto storage) */
ExtY_sobel_T sobel_Y;

/* Output and update for atomic system:
 *    '<Root>/Overlay R'
 *    '<Root>/Overlay G'
 *    '<Root>/Overlay B'
 */
static void sobel_Overlay(const real32_T rtu_Plane[PIXELS], const boolean_T rtu_Edges[PIXELS],
                          const boolean_T rtu_Trail[PIXELS], real32_T rtu_Ink,
                          real32_T rty_Merged[PIXELS]) {
  int32_T i;

  /* Switch: '<S3>/Edge' incorporates:
   *  Gain: '<S3>/Half'
   *  Sum: '<S3>/Mix'
   *  Switch: '<S3>/Trail'
   */
  for (i = 0; i < PIXELS; i++) {
    if (rtu_Edges[i]) {
      rty_Merged[i] = rtu_Ink;
    } else if (rtu_Trail[i]) {
      rty_Merged[i] = (rtu_Plane[i] + rtu_Ink) * 0.5F;
    } else {
      rty_Merged[i] = rtu_Plane[i];
    }
  }

  /* End of Switch: '<S3>/Edge' */
}

/* Model step function */
void sobel_step(void) {
  int32_T i;
  int32_T imgCol;
  int32_T imgRow;
  int32_T imgIdx;
  int32_T m;
  real32_T accumOne;
  real32_T accumTwo;
  real32_T threshold;
  boolean_T b1;
  boolean_T b2;
  boolean_T b3;
  boolean_T b4;

  /* S-Function (svipcolorconv): '<Root>/Color Space  Conversion' incorporates:
   *  Inport: '<Root>/Image'
   */
  for (i = 0; i < PIXELS; i++) {
    accumOne = (sobel_U.Image[i] * 0.299F + sobel_U.Image[PIXELS + i] * 0.587F) +
               sobel_U.Image[(PIXELS << 1) + i] * 0.114F;
    if (accumOne > 1.0F) {
      accumOne = 1.0F;
    } else {
      if (accumOne < 0.0F) {
        accumOne = 0.0F;
      }
    }

    sobel_B.ColorSpaceConversion[i] = accumOne;
  }

  /* End of S-Function (svipcolorconv): '<Root>/Color Space  Conversion' */

  /* S-Function (svipedge): '<Root>/Edge Detection' */
  for (imgCol = 0; imgCol < COLS - 2; imgCol++) {
    for (imgRow = 0; imgRow < ROWS - 2; imgRow++) {
      accumOne = 0.0F;
      accumTwo = 0.0F;
      imgIdx = ((imgCol + 1) * ROWS + imgRow) + 1;
      for (m = 0; m < 6; m++) {
        accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VO_DW[m]] *
                    sobel_ConstP.EdgeDetection_VC_RTP[m];
        accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HO_DW[m]] *
                    sobel_ConstP.EdgeDetection_HC_RTP[m];
      }

      sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
      sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
    }
  }

  for (imgCol = 0; imgCol < COLS - 2; imgCol++) {
    accumOne = 0.0F;
    accumTwo = 0.0F;
    imgIdx = (imgCol + 1) * ROWS;
    for (m = 0; m < 6; m++) {
      accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VOU_DW[m]] *
                  sobel_ConstP.EdgeDetection_VC_RTP[m];
      accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HOU_DW[m]] *
                  sobel_ConstP.EdgeDetection_HC_RTP[m];
    }

    sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
    sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
    accumOne = 0.0F;
    accumTwo = 0.0F;
    imgIdx = (imgCol + 1) * ROWS + (ROWS - 1);
    for (m = 0; m < 6; m++) {
      accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VOD_DW[m]] *
                  sobel_ConstP.EdgeDetection_VC_RTP[m];
      accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HOD_DW[m]] *
                  sobel_ConstP.EdgeDetection_HC_RTP[m];
    }

    sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
    sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
  }

  for (imgRow = 0; imgRow < ROWS - 2; imgRow++) {
    accumOne = 0.0F;
    accumTwo = 0.0F;
    imgIdx = imgRow + 1;
    for (m = 0; m < 6; m++) {
      accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VOL_DW[m]] *
                  sobel_ConstP.EdgeDetection_VC_RTP[m];
      accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HOL_DW[m]] *
                  sobel_ConstP.EdgeDetection_HC_RTP[m];
    }

    sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
    sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
    accumOne = 0.0F;
    accumTwo = 0.0F;
    imgIdx = ((COLS - 1) * ROWS + imgRow) + 1;
    for (m = 0; m < 6; m++) {
      accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VOR_DW[m]] *
                  sobel_ConstP.EdgeDetection_VC_RTP[m];
      accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HOR_DW[m]] *
                  sobel_ConstP.EdgeDetection_HC_RTP[m];
    }

    sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
    sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
  }

  accumOne = 0.0F;
  accumTwo = 0.0F;
  imgIdx = 0;
  for (m = 0; m < 6; m++) {
    accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VOUL_DW[m]] *
                sobel_ConstP.EdgeDetection_VC_RTP[m];
    accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HOUL_DW[m]] *
                sobel_ConstP.EdgeDetection_HC_RTP[m];
  }

  sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
  sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
  accumOne = 0.0F;
  accumTwo = 0.0F;
  imgIdx = ROWS - 1;
  for (m = 0; m < 6; m++) {
    accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VODL_DW[m]] *
                sobel_ConstP.EdgeDetection_VC_RTP[m];
    accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HODL_DW[m]] *
                sobel_ConstP.EdgeDetection_HC_RTP[m];
  }

  sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
  sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
  accumOne = 0.0F;
  accumTwo = 0.0F;
  imgIdx = PIXELS - ROWS;
  for (m = 0; m < 6; m++) {
    accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VOUR_DW[m]] *
                sobel_ConstP.EdgeDetection_VC_RTP[m];
    accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HOUR_DW[m]] *
                sobel_ConstP.EdgeDetection_HC_RTP[m];
  }

  sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
  sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
  accumOne = 0.0F;
  accumTwo = 0.0F;
  imgIdx = PIXELS - 1;
  for (m = 0; m < 6; m++) {
    accumOne += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_VODR_DW[m]] *
                sobel_ConstP.EdgeDetection_VC_RTP[m];
    accumTwo += sobel_B.ColorSpaceConversion[imgIdx + sobel_DW.EdgeDetection_HODR_DW[m]] *
                sobel_ConstP.EdgeDetection_HC_RTP[m];
  }

  sobel_DW.EdgeDetection_GV_SQUARED_DW[imgIdx] = accumOne * accumOne;
  sobel_DW.EdgeDetection_GH_SQUARED_DW[imgIdx] = accumTwo * accumTwo;
  accumTwo = 0.0F;
  for (m = 0; m < PIXELS; m++) {
    sobel_DW.EdgeDetection_GRAD_SUM_DW[m] = sobel_DW.EdgeDetection_GV_SQUARED_DW[m];
    sobel_DW.EdgeDetection_GRAD_SUM_DW[m] += sobel_DW.EdgeDetection_GH_SQUARED_DW[m];
    accumTwo += sobel_DW.EdgeDetection_GRAD_SUM_DW[m] * sobel_DW.EdgeDetection_MEAN_FACTOR_DW;
  }

  threshold = sobel_P.EdgeDetection_THRESH_TUNING_RTP * accumTwo;
  for (imgCol = 0; imgCol < COLS; imgCol++) {
    for (imgRow = 0; imgRow < ROWS; imgRow++) {
      m = imgCol * ROWS + imgRow;
      b1 = true;
      b2 = true;
      b3 = true;
      b4 = true;
      if (imgCol != 0) {
        b1 =
            (sobel_DW.EdgeDetection_GRAD_SUM_DW[m - ROWS] <= sobel_DW.EdgeDetection_GRAD_SUM_DW[m]);
      }

      if (imgCol != COLS - 1) {
        b2 = (sobel_DW.EdgeDetection_GRAD_SUM_DW[m] > sobel_DW.EdgeDetection_GRAD_SUM_DW[m + ROWS]);
      }

      if (imgRow != 0) {
        b3 = (sobel_DW.EdgeDetection_GRAD_SUM_DW[m - 1] <= sobel_DW.EdgeDetection_GRAD_SUM_DW[m]);
      }

      if (imgRow != ROWS - 1) {
        b4 = (sobel_DW.EdgeDetection_GRAD_SUM_DW[m] > sobel_DW.EdgeDetection_GRAD_SUM_DW[m + 1]);
      }

      sobel_B.EdgeDetection[m] =
          ((sobel_DW.EdgeDetection_GRAD_SUM_DW[m] > threshold) &&
           (((sobel_DW.EdgeDetection_GV_SQUARED_DW[m] >= sobel_DW.EdgeDetection_GH_SQUARED_DW[m]) &&
             b1 && b2) ||
            ((sobel_DW.EdgeDetection_GH_SQUARED_DW[m] >= sobel_DW.EdgeDetection_GV_SQUARED_DW[m]) &&
             b3 && b4)));
    }
  }

  /* End of S-Function (svipedge): '<Root>/Edge Detection' */

  /* Outputs for Atomic SubSystem: '<Root>/Overlay R' */
  sobel_Overlay(&sobel_U.Image[0], sobel_B.EdgeDetection, sobel_DW.UnitDelay_DSTATE,
                sobel_P.Ink_Value[0], &sobel_Y.Merged[0]);

  /* End of Outputs for SubSystem: '<Root>/Overlay R' */

  /* Outputs for Atomic SubSystem: '<Root>/Overlay G' */
  sobel_Overlay(&sobel_U.Image[PIXELS], sobel_B.EdgeDetection, sobel_DW.UnitDelay_DSTATE,
                sobel_P.Ink_Value[1], &sobel_Y.Merged[PIXELS]);

  /* End of Outputs for SubSystem: '<Root>/Overlay G' */

  /* Outputs for Atomic SubSystem: '<Root>/Overlay B' */
  sobel_Overlay(&sobel_U.Image[PIXELS << 1], sobel_B.EdgeDetection, sobel_DW.UnitDelay_DSTATE,
                sobel_P.Ink_Value[2], &sobel_Y.Merged[PIXELS << 1]);

  /* End of Outputs for SubSystem: '<Root>/Overlay B' */

  /* Sum: '<Root>/Sum of Elements' */
  imgIdx = 0;
  for (i = 0; i < PIXELS; i++) {
    imgIdx += sobel_B.EdgeDetection[i];
  }

  /* Outport: '<Root>/EdgeCount' incorporates:
   *  Sum: '<Root>/Sum of Elements'
   */
  sobel_Y.EdgeCount = imgIdx;

  /* Update for UnitDelay: '<Root>/Unit Delay' */
  memcpy(&sobel_DW.UnitDelay_DSTATE[0], &sobel_B.EdgeDetection[0], PIXELS * sizeof(boolean_T));
}

/* Model initialize function */
void sobel_initialize(void) {
  int32_T m;
  int32_T rowOffset;
  int32_T colOffset;

  /* Registration code */
  (void)memset((void *)&sobel_B, 0, sizeof(B_sobel_T));
  (void)memset((void *)&sobel_DW, 0, sizeof(DW_sobel_T));
  (void)memset((void *)&sobel_U, 0, sizeof(ExtU_sobel_T));
  (void)memset((void *)&sobel_Y, 0, sizeof(ExtY_sobel_T));

  /* Start for S-Function (svipedge): '<Root>/Edge Detection' */
  sobel_DW.EdgeDetection_MEAN_FACTOR_DW = 1.0F / (real32_T)PIXELS;
  for (m = 0; m < 6; m++) {
    rowOffset = sobel_ConstP.EdgeDetection_VRO_RTP[m];
    colOffset = sobel_ConstP.EdgeDetection_VCO_RTP[m] * ROWS;
    sobel_DW.EdgeDetection_VO_DW[m] = rowOffset + colOffset;
    sobel_DW.EdgeDetection_VOU_DW[m] = (rowOffset < 0 ? 0 : rowOffset) + colOffset;
    sobel_DW.EdgeDetection_VOD_DW[m] = (rowOffset > 0 ? 0 : rowOffset) + colOffset;
    sobel_DW.EdgeDetection_VOL_DW[m] = rowOffset + (colOffset < 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_VOR_DW[m] = rowOffset + (colOffset > 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_VOUL_DW[m] =
        (rowOffset < 0 ? 0 : rowOffset) + (colOffset < 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_VODL_DW[m] =
        (rowOffset > 0 ? 0 : rowOffset) + (colOffset < 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_VOUR_DW[m] =
        (rowOffset < 0 ? 0 : rowOffset) + (colOffset > 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_VODR_DW[m] =
        (rowOffset > 0 ? 0 : rowOffset) + (colOffset > 0 ? 0 : colOffset);
    rowOffset = sobel_ConstP.EdgeDetection_HRO_RTP[m];
    colOffset = sobel_ConstP.EdgeDetection_HCO_RTP[m] * ROWS;
    sobel_DW.EdgeDetection_HO_DW[m] = rowOffset + colOffset;
    sobel_DW.EdgeDetection_HOU_DW[m] = (rowOffset < 0 ? 0 : rowOffset) + colOffset;
    sobel_DW.EdgeDetection_HOD_DW[m] = (rowOffset > 0 ? 0 : rowOffset) + colOffset;
    sobel_DW.EdgeDetection_HOL_DW[m] = rowOffset + (colOffset < 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_HOR_DW[m] = rowOffset + (colOffset > 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_HOUL_DW[m] =
        (rowOffset < 0 ? 0 : rowOffset) + (colOffset < 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_HODL_DW[m] =
        (rowOffset > 0 ? 0 : rowOffset) + (colOffset < 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_HOUR_DW[m] =
        (rowOffset < 0 ? 0 : rowOffset) + (colOffset > 0 ? 0 : colOffset);
    sobel_DW.EdgeDetection_HODR_DW[m] =
        (rowOffset > 0 ? 0 : rowOffset) + (colOffset > 0 ? 0 : colOffset);
  }

  /* End of Start for S-Function (svipedge): '<Root>/Edge Detection' */
}
