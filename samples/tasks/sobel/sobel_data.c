/* File: sobel_data.c. The parameters of model 'sobel'. */
#include "sobel.h"

/* Block parameters (auto storage) */
P_sobel_T sobel_P = {
    4.0F,               /* '<Root>/Edge Detection' */
    {1.0F, 0.9F, 0.1F}, /* '<Root>/Ink' */
};

/* Constant parameters (auto storage) */
const ConstP_sobel_T sobel_ConstP = {
    {-0.125F, -0.25F, -0.125F, 0.125F, 0.25F, 0.125F}, /* EdgeDetection_VC_RTP */
    {-0.125F, -0.25F, -0.125F, 0.125F, 0.25F, 0.125F}, /* EdgeDetection_HC_RTP */
    {-1, 0, 1, -1, 0, 1},                              /* EdgeDetection_VRO_RTP */
    {-1, -1, -1, 1, 1, 1},                             /* EdgeDetection_VCO_RTP */
    {-1, -1, -1, 1, 1, 1},                             /* EdgeDetection_HRO_RTP */
    {-1, 0, 1, -1, 0, 1},                              /* EdgeDetection_HCO_RTP */
};
