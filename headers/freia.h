/* The whole FREIA interface; doc/libraries.md is its manual.
 *
 * These headers are C89 and C++ too. Prototypes name no parameter, which a program's macro could
 * replace; the comments do, with `o` for the output image and `a`, `b` and `m` for inputs. */
#ifndef FREIA_H
#define FREIA_H

#include "freiaAtomicOp.h"
#include "freiaCommon.h"
#include "freiaComplexOp.h"
#include "freiaDebug.h"

#endif
