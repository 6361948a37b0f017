/* The scalar types that all the models share. */
#ifndef RTWTYPES_H
#define RTWTYPES_H

#ifndef false
#define false (0U)
#endif
#ifndef true
#define true (1U)
#endif

typedef unsigned char uint8_T;
typedef int int32_T;
typedef unsigned int uint32_T;
typedef float real32_T;
typedef double real_T;
typedef unsigned char boolean_T;

#define MAX_uint8_T ((uint8_T)(255U))

#endif
