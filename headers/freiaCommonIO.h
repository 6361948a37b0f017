/* Another name for freiaCommonDataIO.h. */
#ifndef FREIA_COMMON_IO_H
#define FREIA_COMMON_IO_H

#include "freiaCommonDataIO.h"

#endif
