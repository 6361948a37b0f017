/* A deployment on MCAPI compiles the same source. */
#include <weft/dol_calls.h>
