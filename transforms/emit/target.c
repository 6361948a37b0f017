#include "transforms/emit/target.h"

#include <stddef.h>

#define ADDRESS_OF_TARGET(name) &name##_target,
const struct target *const targets[] = {EACH_TARGET(ADDRESS_OF_TARGET) NULL};
