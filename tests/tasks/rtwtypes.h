/* The scalar types of C that Simulink generates. */
#ifndef TESTS_TASKS_RTWTYPES_H
#define TESTS_TASKS_RTWTYPES_H

typedef double real_T;
typedef float real32_T;
typedef int int32_T;
typedef unsigned int uint32_T;
typedef unsigned char uint8_T;
typedef unsigned char boolean_T;

#endif
