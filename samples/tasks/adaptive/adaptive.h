/* File: adaptive.h. The data of model 'adaptive'. */
#ifndef RTW_HEADER_adaptive_h_
#define RTW_HEADER_adaptive_h_

#include "../common/dimensions.h"
#include "../common/rtwtypes.h"

#if ROWS % 8 != 0 || COLS % 8 != 0
#error "ROWS and COLS must be multiples of 8"
#endif
#define TILE_ROWS (ROWS >> 3)
#define TILE_COLS (COLS >> 3)
#define TILE_PIXELS (TILE_ROWS * TILE_COLS)

/* Block states (auto storage) for system '<Root>/For Each Tile' */
typedef struct {
  real32_T UnitDelay_DSTATE[256]; /* '<S2>/Unit Delay' */
} DW_CoreSubsys_adaptive_T;

/* Block signals (auto storage) */
typedef struct {
  real32_T Lightness[PIXELS];               /* '<Root>/Color Space  Conversion' */
  real32_T Change[PIXELS];                  /* '<Root>/Blend' */
  real32_T ImpAsg_InsertedFor_Curve[16384]; /* '<S2>/Follow' */
  uint8_T DataTypeConversion[PIXELS];       /* '<Root>/Data Type Conversion' */
  uint8_T Submatrix[TILE_PIXELS];           /* '<S2>/Submatrix' */
} B_adaptive_T;

/* Block states (auto storage) for system '<Root>' */
typedef struct {
  DW_CoreSubsys_adaptive_T CoreSubsys[64]; /* '<Root>/For Each Tile' */
} DW_adaptive_T;

/* External inputs (root inport signals with auto storage) */
typedef struct {
  real32_T Image[PIXELS * 3]; /* '<Root>/Image' */
} ExtU_adaptive_T;

/* External outputs (root outports fed by signals with auto storage) */
typedef struct {
  real32_T Equalised[PIXELS * 3]; /* '<Root>/Equalised' */
} ExtY_adaptive_T;

/* Parameters (auto storage) */
typedef struct {
  real32_T ClipLimit_Value; /* '<S2>/Clip Limit' */
  real32_T Rate_Gain;       /* '<S2>/Rate' */
} P_adaptive_T;

extern B_adaptive_T adaptive_B;
extern DW_adaptive_T adaptive_DW;
extern ExtU_adaptive_T adaptive_U;
extern ExtY_adaptive_T adaptive_Y;
extern P_adaptive_T adaptive_P;

/* Model entry point functions */
extern void adaptive_initialize(void);
extern void adaptive_step(void);

/* The system hierarchy of this model:
 *
 * '<Root>' : 'adaptive'
 * '<S1>'   : 'adaptive/Blend'
 * '<S2>'   : 'adaptive/For Each Tile'
 */
#endif
