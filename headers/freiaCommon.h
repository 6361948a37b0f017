/* Everything but the operations: images, pixels, drawing and frames. */
#ifndef FREIA_COMMON_H
#define FREIA_COMMON_H

#include "freiaCommonAlloc.h"
#include "freiaCommonData.h"
#include "freiaCommonDataIO.h"
#include "freiaCommonDraw.h"
#include "freiaCommonErrors.h"
#include "freiaCommonIO.h"
#include "freiaCommonInit.h"
#include "freiaCommonTypes.h"

#endif
