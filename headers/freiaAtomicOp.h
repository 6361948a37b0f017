/* The atomic operations. Each works on the working areas of its images, which must agree in size
 * and depth, computes exactly, and wraps the result to the pixel type. Images may overlap. */
#ifndef FREIA_ATOMIC_OP_H
#define FREIA_ATOMIC_OP_H

#include "freiaAtomicOpArith.h"
#include "freiaAtomicOpLinear.h"
#include "freiaAtomicOpMeasure.h"
#include "freiaAtomicOpMisc.h"
#include "freiaAtomicOpMorpho.h"

#endif
