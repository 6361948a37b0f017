/* The library's copy of the composed operations. */
#include "weft/composed.h"
