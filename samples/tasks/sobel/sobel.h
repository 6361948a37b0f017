/* File: sobel.h. The data of model 'sobel'. */
#ifndef RTW_HEADER_sobel_h_
#define RTW_HEADER_sobel_h_

#include "../common/dimensions.h"
#include "../common/rtwtypes.h"

/* Block signals (auto storage) */
typedef struct {
  real32_T ColorSpaceConversion[PIXELS]; /* '<Root>/Color Space  Conversion' */
  boolean_T EdgeDetection[PIXELS];       /* '<Root>/Edge Detection' */
} B_sobel_T;

/* Block states (auto storage) for system '<Root>' */
typedef struct {
  real32_T EdgeDetection_GV_SQUARED_DW[PIXELS]; /* '<Root>/Edge Detection' */
  real32_T EdgeDetection_GH_SQUARED_DW[PIXELS]; /* '<Root>/Edge Detection' */
  real32_T EdgeDetection_GRAD_SUM_DW[PIXELS];   /* '<Root>/Edge Detection' */
  real32_T EdgeDetection_MEAN_FACTOR_DW;        /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VO_DW[6];               /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HO_DW[6];               /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VOU_DW[6];              /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HOU_DW[6];              /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VOD_DW[6];              /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HOD_DW[6];              /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VOL_DW[6];              /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HOL_DW[6];              /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VOR_DW[6];              /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HOR_DW[6];              /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VOUL_DW[6];             /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HOUL_DW[6];             /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VODL_DW[6];             /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HODL_DW[6];             /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VOUR_DW[6];             /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HOUR_DW[6];             /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_VODR_DW[6];             /* '<Root>/Edge Detection' */
  int32_T EdgeDetection_HODR_DW[6];             /* '<Root>/Edge Detection' */
  boolean_T UnitDelay_DSTATE[PIXELS];           /* '<Root>/Unit Delay' */
} DW_sobel_T;

/* External inputs (root inport signals with auto storage) */
typedef struct {
  real32_T Image[PIXELS * 3]; /* '<Root>/Image' */
} ExtU_sobel_T;

/* External outputs (root outports fed by signals with auto storage) */
typedef struct {
  real32_T Merged[PIXELS * 3]; /* '<Root>/Merged' */
  int32_T EdgeCount;           /* '<Root>/EdgeCount' */
} ExtY_sobel_T;

/* Parameters (auto storage) */
typedef struct {
  real32_T EdgeDetection_THRESH_TUNING_RTP; /* '<Root>/Edge Detection' */
  real32_T Ink_Value[3];                    /* '<Root>/Ink' */
} P_sobel_T;

/* Constant parameters (auto storage) */
typedef struct {
  real32_T EdgeDetection_VC_RTP[6]; /* the weights that find vertical edges */
  real32_T EdgeDetection_HC_RTP[6]; /* the weights that find horizontal edges */
  int32_T EdgeDetection_VRO_RTP[6]; /* the row and column offsets of each weight */
  int32_T EdgeDetection_VCO_RTP[6];
  int32_T EdgeDetection_HRO_RTP[6];
  int32_T EdgeDetection_HCO_RTP[6];
} ConstP_sobel_T;

extern const ConstP_sobel_T sobel_ConstP;
extern B_sobel_T sobel_B;
extern DW_sobel_T sobel_DW;
extern ExtU_sobel_T sobel_U;
extern ExtY_sobel_T sobel_Y;
extern P_sobel_T sobel_P;

/* Model entry point functions */
extern void sobel_initialize(void);
extern void sobel_step(void);

/* The system hierarchy of this model:
 *
 * '<Root>' : 'sobel'
 * '<S1>'   : 'sobel/Overlay B'
 * '<S2>'   : 'sobel/Overlay G'
 * '<S3>'   : 'sobel/Overlay R'
 */
#endif
