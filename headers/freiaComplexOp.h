/* The composed operations, which weft/composed.h defines over the atomic ones. */
#ifndef FREIA_COMPLEX_OP_H
#define FREIA_COMPLEX_OP_H

#include "freiaComplexOpLinear.h"
#include "freiaComplexOpMeasure.h"
#include "freiaComplexOpMorpho.h"

#endif
