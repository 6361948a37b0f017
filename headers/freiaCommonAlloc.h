/* Memory, as from malloc() and free(). */
#ifndef FREIA_COMMON_ALLOC_H
#define FREIA_COMMON_ALLOC_H

#include "freiaCommonTypes.h"

FREIA_BEGIN_DECLARATIONS

freia_ptr freia_common_alloc(size_t);
void freia_common_free(freia_ptr);

FREIA_END_DECLARATIONS

#endif
