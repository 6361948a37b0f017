/* Aids to debugging. */
#ifndef FREIA_DEBUG_H
#define FREIA_DEBUG_H

#include "freiaDebugErrors.h"

#endif
