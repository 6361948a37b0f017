#include "analyzer/image/operators.h"

#define CALL(text, shape, parameters, ...)                                                         \
  {.intrinsic.name = text, .form = FORM_##shape, .signature = parameters, __VA_ARGS__}
#define PAIR(text, ...)                                                                            \
  CALL(text, POINTWISE, "oii", __VA_ARGS__), CALL(text "_const", POINTWISE, "oic", )
#define EXTREMES(least, greatest, shape, parameters, ...)                                          \
  CALL(least, shape, parameters, __VA_ARGS__),                                                     \
      CALL(greatest, shape, parameters, .takes_greatest = true, __VA_ARGS__)

static const struct image_operator OPERATORS[] = {
    PAIR("add", .commutes = true),
    PAIR("sub", ),
    PAIR("mul", .commutes = true),
    PAIR("and", .commutes = true),
    PAIR("or", .commutes = true),
    PAIR("xor", .commutes = true),
    PAIR("inf", .commutes = true),
    PAIR("sup", .commutes = true, .takes_greatest = true),
    PAIR("absdiff", .commutes = true),
    PAIR("addsat", .commutes = true),
    PAIR("subsat", ),
    CALL("div", POINTWISE, "oii", ),
    CALL("div_const", POINTWISE, "oic", .divides = true),
    CALL("const_sub", POINTWISE, "oic", ),
    CALL("const_div", POINTWISE, "oic", ),
    CALL("not", POINTWISE, "oi", ),
    CALL("log2", POINTWISE, "oi", ),
    CALL("set_constant", POINTWISE, "oc", ),
    CALL("threshold", POINTWISE, "oiccb", ),
    CALL("replace_const", POINTWISE, "oiic", ),
    CALL("copy", COPY, "oi", ),
    CALL("cast", CAST, "oi", ),
    EXTREMES("erode_8c", "dilate_8c", MORPHOLOGY, "oik", ),
    EXTREMES("erode_6c", "dilate_6c", MORPHOLOGY, "oik", .is_hexagonal = true),
    CALL("median_8c", MEDIAN, "oik", ),
    CALL("convolution", CONVOLUTION, "oiwuu", ),
    EXTREMES("global_min", "global_max", MEASURE, "ir", ),
    EXTREMES("global_min_coord", "global_max_coord", LOCATE, "irRR", ),
    CALL("global_vol", MEASURE, "ir", ),
    CALL("global_sad", MEASURE, "iiR", ), /* becomes the volume of an absdiff */
    CALL("fast_correlation", CORRELATION, "oiiu", ),

    CALL("replace_between", POINTWISE, NULL, ),
    EXTREMES("erode_window", "dilate_window", WINDOW, NULL, ),
    EXTREMES("erode_taps", "dilate_taps", TAPS, NULL, ),
    EXTREMES("erode_slide", "dilate_slide", SLIDE, NULL, ),
    CALL("pack", PACK, NULL, ),
    CALL("packed_area", PACK, NULL, ),
    CALL("unpack", UNPACK, NULL, ),
    EXTREMES("reconstruct_erode", "reconstruct_dilate", RECONSTRUCT, NULL, ),
    CALL("distance", DISTANCE, NULL, ),
    CALL("load", LOAD, NULL, ),
    CALL("store", STORE, NULL, .intrinsic.is_effect = true),
    CALL("claim", CLAIM, NULL, .intrinsic.is_check = true),
    CALL("temporary", TEMPORARY, NULL, .intrinsic.is_check = true),
    CALL("create", CREATE, NULL, .intrinsic.is_check = true),
};

static const struct type pixels = {.kind = TYPE_OTHER, .size = -1};
const struct type *const pixels_type = &pixels;

const struct image_operator *find_operator(const char *name) {
  for (size_t index = 0; index < COUNT(OPERATORS); index++)
    if (equal(OPERATORS[index].intrinsic.name, name))
      return &OPERATORS[index];
  return NULL;
}

const struct image_operator *operator_of(const struct node *node) {
  return node->kind == NODE_INTRINSIC ? (const struct image_operator *)node->intrinsic : NULL;
}

bool has_form(const struct node *node, enum form form) {
  return node->kind == NODE_INTRINSIC && operator_of(node)->form == form;
}

bool is_operator(const struct node *node, const char *name) {
  return node->kind == NODE_INTRINSIC && equal(node->intrinsic->name, name);
}

bool is_operation(const struct node *node) {
  return node->kind == NODE_INTRINSIC && operator_of(node)->form < FORM_LOAD;
}
