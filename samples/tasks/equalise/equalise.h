/* File: equalise.h. The data of model 'equalise'. */
#ifndef RTW_HEADER_equalise_h_
#define RTW_HEADER_equalise_h_

#include "../common/dimensions.h"
#include "../common/rtwtypes.h"

/* Block states (auto storage) for system '<S3>/Curve' */
typedef struct {
  real32_T UnitDelay_DSTATE[256]; /* '<S4>/Unit Delay' */
} DW_Curve_equalise_T;

/* Block signals (auto storage) */
typedef struct {
  real32_T Selector[PIXELS];          /* '<S1>/Selector' */
  uint8_T DataTypeConversion[PIXELS]; /* '<S1>/Data Type Conversion' */
} B_equalise_T;

/* Block states (auto storage) for system '<Root>' */
typedef struct {
  DW_Curve_equalise_T Curve_b; /* '<S1>/Curve' */
  DW_Curve_equalise_T Curve_g; /* '<S2>/Curve' */
  DW_Curve_equalise_T Curve;   /* '<S3>/Curve' */
} DW_equalise_T;

/* External inputs (root inport signals with auto storage) */
typedef struct {
  real32_T Image[PIXELS * 3]; /* '<Root>/Image' */
} ExtU_equalise_T;

/* External outputs (root outports fed by signals with auto storage) */
typedef struct {
  real32_T Equalised[PIXELS * 3]; /* '<Root>/Equalised' */
} ExtY_equalise_T;

/* Parameters (auto storage) */
typedef struct {
  real32_T Black_Value; /* '<Root>/Black' */
  real32_T White_Value; /* '<Root>/White' */
  real32_T Rate_Value;  /* '<Root>/Rate' */
} P_equalise_T;

extern B_equalise_T equalise_B;
extern DW_equalise_T equalise_DW;
extern ExtU_equalise_T equalise_U;
extern ExtY_equalise_T equalise_Y;
extern P_equalise_T equalise_P;

/* Model entry point functions */
extern void equalise_initialize(void);
extern void equalise_step(void);

/* The system hierarchy of this model:
 *
 * '<Root>' : 'equalise'
 * '<S1>'   : 'equalise/Blue'
 * '<S2>'   : 'equalise/Green'
 * '<S3>'   : 'equalise/Red'
 * '<S4>'   : 'equalise/Red/Curve'
 */
#endif
