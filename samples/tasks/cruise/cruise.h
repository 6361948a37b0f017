/* File: cruise.h. The data of model 'cruise'. */
#ifndef RTW_HEADER_cruise_h_
#define RTW_HEADER_cruise_h_

#include "../common/rtwtypes.h"

/* Block signals (auto storage) */
typedef struct {
  real_T Reference; /* '<Root>/Rate Limiter' */
} B_cruise_T;

/* Block states (auto storage) for system '<Root>' */
typedef struct {
  real_T Speed_DSTATE;      /* '<S2>/Speed' */
  real_T Integrator_DSTATE; /* '<S1>/Integrator' */
  real_T Average_states[8]; /* '<S1>/Average' */
  real_T PrevY;             /* '<Root>/Rate Limiter' */
} DW_cruise_T;

/* External inputs (root inport signals with auto storage) */
typedef struct {
  real_T SetSpeed; /* '<Root>/SetSpeed' */
  real_T Slope;    /* '<Root>/Slope' */
  real_T Brake;    /* '<Root>/Brake' */
} ExtU_cruise_T;

/* External outputs (root outports fed by signals with auto storage) */
typedef struct {
  real_T Speed;    /* '<Root>/Speed' */
  real_T Throttle; /* '<Root>/Throttle' */
} ExtY_cruise_T;

/* Parameters (auto storage) */
typedef struct {
  real_T RateLimiter_Limit;       /* '<Root>/Rate Limiter' */
  real_T Proportional_Gain;       /* '<S1>/Proportional' */
  real_T Integral_Gain;           /* '<S1>/Integral' */
  real_T Average_Coefficients[8]; /* '<S1>/Average' */
  real_T Engine_bp01Data[5];      /* '<S2>/Engine' */
  real_T Engine_tableData[5];     /* '<S2>/Engine' */
} P_cruise_T;

/* Real-time Model Data Structure */
typedef struct {
  struct {
    struct {
      uint8_T TID[2];
    } TaskCounters;
  } Timing;
} RT_MODEL_cruise_T;

extern RT_MODEL_cruise_T *const cruise_M;
extern B_cruise_T cruise_B;
extern DW_cruise_T cruise_DW;
extern ExtU_cruise_T cruise_U;
extern ExtY_cruise_T cruise_Y;
extern P_cruise_T cruise_P;

/* Model entry point functions */
extern void cruise_initialize(void);
extern void cruise_step(void);

/* The system hierarchy of this model:
 *
 * '<Root>' : 'cruise'
 * '<S1>'   : 'cruise/Controller'
 * '<S2>'   : 'cruise/Vehicle'
 */
#endif
