#include "analyzer/effects/library.h"

#include <string.h>

#define FREIA(suffix, calls, ...)                                                                  \
  {.name = "freia_" suffix, .reach = REACH_IMAGE | (calls), __VA_ARGS__}
#define PIXELS(suffix, calls)                                                                      \
  FREIA(suffix, calls, .uses = USE_READS | USE_WRITES, .outputs_unread = true)
#define SHAPE(suffix, argument_uses, calls) FREIA("common_" suffix, calls, .uses = (argument_uses))
#define LIBC(function) {.name = (function), .uses = USE_READS | USE_WRITES}
#define ARITHMETIC(function) {.name = (function), .is_arithmetic = true}

static const struct library_function FUNCTIONS[] = {
    PIXELS("aipo_*", REACH_OPERATION),
    PIXELS("common_rx_image", 0),
    PIXELS("common_tx_image", 0),
    PIXELS("common_draw_*", 0),
    PIXELS("common_import*", 0),
    PIXELS("common_export*", 0),
    PIXELS("common_print_data", 0),
    FREIA("common_create_data", REACH_LIFETIME, .creates = true),
    SHAPE("destruct_data", USE_RESHAPES, REACH_LIFETIME),
    SHAPE("set_wa", USE_RESHAPES, 0),
    SHAPE("reset_wa", USE_RESHAPES, 0),
    SHAPE("get_wa", USE_WRITES, 0),
    SHAPE("check_*", 0, 0),
    SHAPE("open_*", USE_READS | USE_WRITES, 0),
    SHAPE("close_*", USE_READS | USE_WRITES, 0),
    PIXELS("common_get*", 0),
    PIXELS("common_set*", 0),
    LIBC("freia_debug_*"),
    LIBC("printf"),
    LIBC("fprintf"),
    LIBC("sprintf"),
    LIBC("snprintf"),
    LIBC("puts"),
    LIBC("fputs"),
    LIBC("putchar"),
    LIBC("fputc"),
    LIBC("fflush"),
    LIBC("perror"),
    LIBC("atoi"),
    LIBC("atol"),
    LIBC("atof"),
    LIBC("strcmp"),
    LIBC("strlen"),
    LIBC("clock"),
    LIBC("clock_gettime"),
    LIBC("gettimeofday"),
    ARITHMETIC("abs"),
    ARITHMETIC("labs"),
    ARITHMETIC("__builtin_expect"),
};

#define EXACT(function, limits) {function, false, false, 500, limits}
#define SLOW(function) {function, true, true, 10000, MATH_UNBOUNDED}

static const struct math_function MATH_FUNCTIONS[] = {
    EXACT("floor", MATH_ROUNDS),
    EXACT("ceil", MATH_ROUNDS),
    EXACT("trunc", MATH_ROUNDS),
    EXACT("round", MATH_ROUNDS),
    EXACT("rint", MATH_ROUNDS),
    EXACT("nearbyint", MATH_ROUNDS),
    EXACT("fmin", MATH_LEAST),
    EXACT("fmax", MATH_GREATEST),
    EXACT("fabs", MATH_MAGNITUDE),
    EXACT("copysign", MATH_UNBOUNDED),
    EXACT("isnan", MATH_UNBOUNDED),
    EXACT("isinf", MATH_UNBOUNDED),
    EXACT("isinf_sign", MATH_UNBOUNDED),
    EXACT("isfinite", MATH_UNBOUNDED),
    EXACT("isnormal", MATH_UNBOUNDED),
    EXACT("signbit", MATH_UNBOUNDED),
    EXACT("inf", MATH_UNBOUNDED),
    EXACT("huge_val", MATH_UNBOUNDED),
    EXACT("isgreater", MATH_UNBOUNDED),
    EXACT("isless", MATH_UNBOUNDED),
    EXACT("isgreaterequal", MATH_UNBOUNDED),
    EXACT("islessequal", MATH_UNBOUNDED),
    EXACT("isunordered", MATH_UNBOUNDED),
    {"lround", true, false, 3000, MATH_ROUNDS},
    {"lrint", true, false, 1000, MATH_ROUNDS},
    {"sqrt", true, false, 2000, MATH_UNBOUNDED},
    SLOW("sin"),
    SLOW("cos"),
    SLOW("tan"),
    SLOW("asin"),
    SLOW("acos"),
    SLOW("atan"),
    SLOW("atan2"),
    SLOW("sinh"),
    SLOW("cosh"),
    SLOW("tanh"),
    SLOW("asinh"),
    SLOW("acosh"),
    SLOW("atanh"),
    SLOW("exp"),
    SLOW("exp2"),
    SLOW("expm1"),
    SLOW("log"),
    SLOW("log2"),
    SLOW("log10"),
    SLOW("log1p"),
    SLOW("pow"),
    SLOW("cbrt"),
    SLOW("hypot"),
    SLOW("erf"),
    SLOW("erfc"),
    SLOW("tgamma"),
    SLOW("fmod"),
    SLOW("remainder"),
    SLOW("fdim"),
    SLOW("fma"),
    SLOW("ldexp"),
    SLOW("scalbn"),
    SLOW("nextafter"),
};

bool fits_pattern(const char *pattern, const char *name) {
  return ends_with(pattern, "*") ? strncmp(pattern, name, strlen(pattern) - 1) == 0
                                 : equal(pattern, name);
}

static bool is_defined(const struct program *program, const char *name) {
  EACH (unit, *program) {
    const struct function *function = map_find_name(&(*unit)->definitions, name);
    if (function && !function->is_static)
      return true;
  }
  return false;
}

const char *standard_name(const struct program *program, const struct function *function) {
  static const char prefix[] = "__builtin_";
  if (function->body || !function->is_from_system || is_defined(program, function->name))
    return NULL;
  return function->name + (starts_with(function->name, prefix) ? strlen(prefix) : 0);
}

const struct math_function *find_math_function(const char *name) {
  for (size_t index = 0; index < COUNT(MATH_FUNCTIONS); index++) {
    const char *stem = MATH_FUNCTIONS[index].name;
    if (starts_with(name, stem) && (equal(name, stem) || equal(name + strlen(stem), "f")))
      return &MATH_FUNCTIONS[index];
  }
  return NULL;
}

const struct library_function *find_library_function(const struct program *program,
                                                     const struct function *function) {
  /* A program's own function may share a prefix with the library's. */
  if (!standard_name(program, function))
    return NULL;
  for (size_t index = 0; index < COUNT(FUNCTIONS); index++)
    if (fits_pattern(FUNCTIONS[index].name, function->name))
      return &FUNCTIONS[index];
  return NULL;
}

bool is_image(const struct type *type) {
  return type->kind == TYPE_STRUCT && equal(type->tag, "freia_data2d");
}

bool is_image_pointer(const struct type *type) {
  return type->kind == TYPE_POINTER && is_image(type->element);
}

bool passes_image(const struct expression *expression) {
  for (size_t index = 1; expression->kind == EXPRESSION_CALL && index < expression->operands.count;
       index++)
    if (is_image_pointer(operand(expression, index)->type))
      return true;
  return false;
}
