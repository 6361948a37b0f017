/* FREIA's calls, as the evaluator's intrinsics. Each is taken to succeed: claims check its images,
 * and the images that it joins go into one class of size and of depth. */
#include "analyzer/image/images.h"

#include <string.h>

enum { WEIGHT_LIMIT = 1024 }; /* of a convolution kernel that the evaluator holds */

static const char ATOMIC_PREFIX[] = "freia_aipo_";

/* A call while its arguments are being read. */
struct call {
  struct evaluator *evaluator;
  struct residual *residual;
  const struct image_operator *kind;
  const struct values *arguments;
  struct access access;
  struct nodes operands;
  struct image *subject; /* its first image, whose shape it has */
};

static struct value known_result(struct evaluator *evaluator, int64_t result) {
  return (struct value){.node = integer_constant(residual_of(evaluator), int_type, result),
                        .is_assumed = true};
}

static struct field element(int64_t index, const struct type *type) {
  struct field field = whole(type);
  field.offset = index * field.width;
  return field;
}

static void add_operand(struct call *call, struct node *node) {
  APPEND(call->residual->arena, &call->operands, node);
}

static struct node *scalar(struct call *call, struct value value, const struct type *type) {
  if (value.is_assumed)
    record_access(call->evaluator, (struct access){.kind = ACCESS_RELIES});
  return number(call->evaluator, value, type);
}

static struct node *entry_of(struct call *call, struct value table, int64_t index) {
  return number(call->evaluator, load(call->evaluator, table, element(index, int_type)), int_type);
}

static void add_neighbours(struct call *call, struct value kernel) {
  if (call->kind->form == FORM_MORPHOLOGY) {
    add_operand(call, integer_constant(call->residual, unsigned_long_type, 1));
    add_operand(call, integer_constant(call->residual, int_type, call->kind->is_hexagonal));
  }
  for (int index = 0; index < NEIGHBOUR_COUNT; index++)
    add_operand(call, truth(call->residual, entry_of(call, kernel, index)));
}

/* How many weights to hand over, of a kernel that only the evaluator has. */
static int64_t held_weight_count(struct call *call, struct value kernel, struct node *count) {
  if (!is_constant(count) && kernel.object && !is_outer(kernel.object) &&
      is_constant(kernel.node)) {
    struct node *all =
        integer_constant(call->residual, long_type,
                         (kernel.object->type->size - kernel.node->integer) / int_type->size);
    assume(call->evaluator, binary(call->residual, OPERATOR_AT_MOST, count, all),
           "a convolution kernel is larger than its array");
    count = all;
  }
  if (!is_constant(count) || count->integer < 1 || count->integer > WEIGHT_LIMIT)
    refuse(call->evaluator, "a convolution kernel made here has a large or unknown size");
  return count->integer;
}

static void add_weights(struct call *call, const struct value arguments[3]) {
  struct residual *residual = call->residual;
  struct node *count = integer_constant(residual, long_type, 1);
  for (int side = 1; side <= 2; side++) {
    struct node *length = scalar(call, arguments[side], unsigned_type);
    struct node *checked =
        binary(residual, OPERATOR_AND, length, integer_constant(residual, unsigned_type, ~0xFFFE));
    assume(call->evaluator,
           binary(residual, OPERATOR_EQUAL, checked, integer_constant(residual, unsigned_type, 1)),
           "a side of a convolution kernel is even, or huge");
    add_operand(call, length);
    call->access.may_fail |= !is_constant(length);
    count = binary(residual, OPERATOR_MULTIPLY, count, convert(residual, long_type, length));
  }
  struct node *size = integer_constant(residual, long_type, int_type->size);
  struct node *pointer =
      lend(call->evaluator, arguments[0], binary(residual, OPERATOR_MULTIPLY, count, size));
  const int64_t operand_count = pointer ? 1 : held_weight_count(call, arguments[0], count);
  for (int64_t index = 0; index < operand_count; index++)
    add_operand(call, pointer ? pointer : entry_of(call, arguments[0], index));
}

static void add_image(struct call *call, struct value pointer, bool is_output) {
  struct image *image = claim_image(call->evaluator, pointer);
  call->subject = call->subject ? call->subject : image;
  if (is_output) {
    call->access.target = image;
    return;
  }
  APPEND(call->residual->arena, &call->access.sources, image);
  add_operand(call, read_cell(call->evaluator, image->pixels).node);
}

static void read_arguments(struct call *call) {
  const char *signature = call->kind->signature;
  for (size_t index = 0; signature[index]; index++) {
    const struct value *argument = &call->arguments->items[index];
    const char letter = signature[index];
    call->access.may_fail |=
        strchr("kwrR", letter) && argument->object && argument->object->kind == OBJECT_OUTSIDE;
    if (letter == 'o' || letter == 'i')
      add_image(call, *argument, letter == 'o');
    else if (letter == 'k')
      add_neighbours(call, *argument);
    else if (letter == 'w')
      add_weights(call, argument);
    else if (letter == 'c' || letter == 'b')
      add_operand(
          call, convert(call->residual, int_type,
                        number(call->evaluator, *argument, letter == 'b' ? bool_type : int_type)));
    else if (letter == 'u' && call->kind->form != FORM_CONVOLUTION)
      add_operand(call, number(call->evaluator, *argument, unsigned_type));
  }
}

/* Returns the image whose shape the operation has. */
static struct image *join_images(struct call *call) {
  struct region *region = unfolding_of(call->evaluator)->region;
  struct image *target = call->access.target;
  struct image *subject = call->subject;
  const uint32_t time = ++region->operation_count;
  EACH (source, call->access.sources) {
    if (call->kind->form != FORM_CORRELATION)
      unite_shapes(subject->size, (*source)->size);
    if (call->kind->form != FORM_CAST)
      unite_shapes(subject->depth, (*source)->depth);
    (*source)->last_read = time;
  }
  if (target && !target->first_write)
    target->first_write = time;
  const size_t statement = current_statement(call->evaluator);
  region->first_operator = time == 1 ? statement : region->first_operator;
  region->last_operator = statement > region->last_operator ? statement : region->last_operator;
  /* The sizes that a correlation needs follow from no class. */
  if (call->kind->form == FORM_CORRELATION)
    record_access(call->evaluator, (struct access){.kind = ACCESS_GUESSES});
  record_access(call->evaluator, call->access);
  return subject;
}

static void store_results(struct call *call, struct node *measure) {
  const char *signature = call->kind->signature;
  const size_t first = strcspn(signature, "rR");
  for (size_t index = first; signature[index]; index++)
    store(call->evaluator, call->arguments->items[index],
          whole(signature[index] == 'r' ? int_type : unsigned_type),
          (struct value){.node = add_result(call->residual, measure, index - first, int_type)});
}

static struct value operate(struct evaluator *evaluator, const struct image_operator *kind,
                            const struct values *arguments) {
  struct call call = {evaluator, residual_of(evaluator), kind, arguments, {0}, {0}, NULL};
  read_arguments(&call);
  struct image *subject = join_images(&call);
  if (kind->form == FORM_MEASURE && call.operands.count == 2) {
    call.operands.items[0] =
        add_intrinsic(call.residual, find_operator("absdiff"), subject, pixels_type, call.operands);
    call.operands.count = 1;
    kind = find_operator("global_vol");
  }
  struct image *target = call.access.target;
  struct node *node =
      add_intrinsic(call.residual, kind, subject, target ? pixels_type : NULL, call.operands);
  if (target)
    write_cell(evaluator, target->pixels, (struct value){.node = node});
  else
    store_results(&call, node);
  return known_result(evaluator, 0);
}

/* ---- The other calls ---- */

struct common_call {
  struct evaluator *evaluator;
  const struct values *arguments;
  const struct type *descriptor; /* of an image */
};

static struct node *described(struct evaluator *evaluator, struct value image,
                              const struct type *descriptor, const char *name) {
  const struct field field = field_named(descriptor, name);
  if (!field.type)
    refuse(evaluator, "an image has no field '%s'", name);
  return number(evaluator, load(evaluator, image, field), unsigned_type);
}

static struct value compare_fields(const struct common_call *call, const char *first,
                                   const char *second) {
  struct evaluator *evaluator = call->evaluator;
  struct residual *residual = residual_of(evaluator);
  const struct values *images = call->arguments;
  const char *const fields[] = {first, second};
  struct node *all = integer_constant(residual, int_type, 1);
  for (size_t index = 1; index + 1 < images->count; index++)
    for (size_t field = 0; field < COUNT(fields); field++)
      all = binary(
          residual, OPERATOR_AND, all,
          binary(residual, OPERATOR_EQUAL,
                 described(evaluator, images->items[0], call->descriptor, fields[field]),
                 described(evaluator, images->items[index], call->descriptor, fields[field])));
  return (struct value){.node = truth(residual, all), .is_assumed = true};
}

/* Before an error path, a check that operations would make anyway is taken to pass. */
static struct value pass_check(const struct common_call *call, bool is_depth) {
  struct evaluator *evaluator = call->evaluator;
  struct access access = {.kind = ACCESS_OPERATION};
  for (size_t index = 0; index + 1 < call->arguments->count; index++) {
    struct image *image = claim_image(evaluator, call->arguments->items[index]);
    APPEND(residual_of(evaluator)->arena, &access.checked, image);
    const struct image *first = access.checked.items[0];
    unite_shapes(is_depth ? first->depth : first->size, is_depth ? image->depth : image->size);
  }
  record_access(evaluator, access);
  return known_result(evaluator, true);
}

static struct value check_sizes(const struct common_call *call) {
  return compare_fields(call, "width", "height");
}

static struct value check_depths(const struct common_call *call) {
  return is_testing_for_error(call->evaluator) ? pass_check(call, true)
                                               : compare_fields(call, "bpp", "bpp");
}

static struct value check_areas(const struct common_call *call) {
  return is_testing_for_error(call->evaluator) ? pass_check(call, false)
                                               : compare_fields(call, "widthWa", "heightWa");
}

static struct value check_not_null(const struct common_call *call) {
  struct evaluator *evaluator = call->evaluator;
  const struct value image = call->arguments->items[0];
  if (image.object && image.object->kind == OBJECT_CLIENT)
    return known_result(evaluator, true);
  return (struct value){.node = truth(residual_of(evaluator), address_of(evaluator, image))};
}

static struct value check_values(const struct common_call *call) {
  struct evaluator *evaluator = call->evaluator;
  return (struct value){.node = binary(residual_of(evaluator), OPERATOR_EQUAL,
                                       number(evaluator, call->arguments->items[0], int_type),
                                       number(evaluator, call->arguments->items[1], int_type)),
                        .is_assumed = true};
}

static struct value get_working_area(const struct common_call *call) {
  static const char *const fields[] = {"xStartWa", "yStartWa", "widthWa", "heightWa"};
  struct evaluator *evaluator = call->evaluator;
  const struct value *arguments = call->arguments->items;
  record_access(evaluator, (struct access){.kind = ACCESS_GUESSES});
  for (size_t index = 0; index < COUNT(fields); index++)
    store(evaluator, arguments[index + 1], whole(unsigned_type),
          (struct value){.node =
                             described(evaluator, arguments[0], call->descriptor, fields[index])});
  return known_result(evaluator, 0);
}

static struct value create(const struct common_call *call) {
  return create_image(call->evaluator, call->arguments, call->descriptor);
}

static struct value destroy(const struct common_call *call) {
  destroy_image(call->evaluator, call->arguments->items[0]);
  return known_result(call->evaluator, 0);
}

enum { ENDS_WITH_NULL = 0 };

static const struct common_function {
  const char *name;
  struct value (*call)(const struct common_call *call);
  size_t argument_count;
  enum { IMAGE_NOWHERE, IMAGE_FIRST, IMAGE_RETURNED } image;
} COMMON_FUNCTIONS[] = {
    {"freia_common_create_data", create, 3, IMAGE_RETURNED},
    {"freia_common_destruct_data", destroy, 1, IMAGE_FIRST},
    {"freia_common_get_wa", get_working_area, 5, IMAGE_FIRST},
    {"freia_common_check_image_size_compat", check_sizes, ENDS_WITH_NULL, IMAGE_FIRST},
    {"freia_common_check_image_bpp_compat", check_depths, ENDS_WITH_NULL, IMAGE_FIRST},
    {"freia_common_check_image_window_compat", check_areas, ENDS_WITH_NULL, IMAGE_FIRST},
    {"freia_common_check_image_not_null", check_not_null, 1, IMAGE_FIRST},
    {"freia_common_check_value_compat", check_values, 2, IMAGE_NOWHERE},
};

/* ---- The client ---- */

static const struct common_function *common_function(const struct function *function) {
  for (size_t index = 0; index < COUNT(COMMON_FUNCTIONS); index++)
    if (equal(COMMON_FUNCTIONS[index].name, function->name))
      return &COMMON_FUNCTIONS[index];
  return NULL;
}

static const struct image_operator *atomic_operator(const struct function *function) {
  const struct image_operator *kind = starts_with(function->name, ATOMIC_PREFIX)
                                          ? find_operator(function->name + strlen(ATOMIC_PREFIX))
                                          : NULL;
  return kind && kind->signature ? kind : NULL;
}

static bool knows(const struct function *function) {
  return atomic_operator(function) || common_function(function);
}

static struct value call_intrinsic(struct evaluator *evaluator, const struct function *function,
                                   const struct values *arguments, const struct expression *call) {
  const struct image_operator *kind = atomic_operator(function);
  if (kind && arguments->count == strlen(kind->signature))
    return operate(evaluator, kind, arguments);
  const struct common_function *common = common_function(function);
  const struct type *image =
      common && common->image == IMAGE_RETURNED ? call->type : operand(call, 1)->type;
  if (!common || (common->image != IMAGE_NOWHERE && !is_image_pointer(image)) ||
      (common->argument_count != ENDS_WITH_NULL && common->argument_count != arguments->count))
    refuse(evaluator, "the call does not match the parameters of '%s'", function->name);
  if (common->argument_count == ENDS_WITH_NULL && arguments->items[arguments->count - 1].object)
    refuse(evaluator, "the list of images does not end with null");
  return common->call(&(struct common_call){evaluator, arguments, image->element});
}

static const char *forbids(const struct expression *member, bool is_write) {
  if (!is_image(operand(member, 0)->type))
    return NULL;
  if (member->type->kind == TYPE_POINTER)
    return "an image's pixels are accessed directly";
  return is_write ? "an image's description may be changed" : NULL;
}

static void relies(struct evaluator *evaluator, bool is_new, struct value not_null) {
  struct image *image =
      not_null.object && is_image(not_null.object->type) ? entry_image(evaluator, not_null) : NULL;
  if (image) {
    struct access access = {.kind = ACCESS_OPERATION};
    APPEND(residual_of(evaluator)->arena, &access.checked, image);
    record_access(evaluator, access);
  }
  record_access(evaluator,
                (struct access){.kind = is_new && !image ? ACCESS_GUESSES : ACCESS_RELIES});
}

static void reads_memory(struct evaluator *evaluator) {
  record_access(evaluator, (struct access){.kind = ACCESS_READS_MEMORY});
}

struct region *evaluate_region(struct arena *arena, struct effects *effects,
                               const struct flow *flow, struct run run) {
  struct region *region = NEW(arena, struct region, .run = run);
  struct unfolding unfolding = {.arena = arena, .region = region};
  const struct client client = {.context = &unfolding,
                                .reach = REACH_OPERATION,
                                .knows = knows,
                                .call = call_intrinsic,
                                .forbids = forbids,
                                .relies = relies,
                                .reads_memory = reads_memory,
                                .leaves = leave_images};
  region->evaluation = evaluate_run(arena, effects, flow, run, &client);
  EACH (image, region->images)
    if (!(*image)->name)
      (*image)->name = (*image)->object->name ? (*image)->object->name : "temporary";
  return region;
}
