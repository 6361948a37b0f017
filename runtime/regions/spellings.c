/* How a guard tests the program's macros. */
#include <weft/region.h>
#include <weft/switches.h>

int weft_same_tokens(const char *first, const char *second) {
  return weft_are_spelled_alike(first, second);
}
