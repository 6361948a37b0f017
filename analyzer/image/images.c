#include "analyzer/image/images.h"

static struct shape_class *root_of(struct shape_class *class) {
  return class->parent ? (class->parent = root_of(class->parent)) : class;
}

void unite_shapes(struct shape_class *first, struct shape_class *second) {
  if (root_of(first) != root_of(second))
    root_of(second)->parent = root_of(first);
}

const struct shape_class *size_of(const struct node *node) {
  return root_of(((const struct image *)node->subject)->size);
}

const struct shape_class *depth_of(const struct node *node) {
  return root_of(((const struct image *)node->subject)->depth);
}

bool same_shape(const struct image *first, const struct image *second) {
  return root_of(first->size) == root_of(second->size) &&
         root_of(first->depth) == root_of(second->depth);
}

bool is_claimed_before(const struct image *image, const struct block *block,
                       const struct node *node) {
  EACH (claim, image->claims)
    if ((*claim)->home && encloses((*claim)->home, block) && (*claim)->id < node->id)
      return true;
  return false;
}

struct node *add_intrinsic(struct residual *residual, const struct image_operator *kind,
                           struct image *subject, const struct type *type, struct nodes operands) {
  struct node *node = add_node(residual, NODE_INTRINSIC, type, operands);
  node->intrinsic = &kind->intrinsic;
  node->subject = subject;
  return node;
}

struct unfolding *unfolding_of(const struct evaluator *evaluator) {
  return client_context(evaluator);
}

void record_access(struct evaluator *evaluator, struct access access) {
  struct unfolding *unfolding = unfolding_of(evaluator);
  access.is_conditional = residual_of(evaluator)->current->depth > 0;
  APPEND(unfolding->arena, &unfolding->region->accesses, access);
}

static struct image *new_image(struct evaluator *evaluator, const void *key,
                               const struct object *object) {
  struct unfolding *unfolding = unfolding_of(evaluator);
  struct arena *arena = unfolding->arena;
  struct node *no = integer_constant(residual_of(evaluator), int_type, 0);
  struct image *image =
      NEW(arena, struct image, .object = object, .size = NEW(arena, struct shape_class, 0),
          .depth = NEW(arena, struct shape_class, 0),
          .pixels = new_cell(evaluator, (struct value){0}, false),
          .is_alive = new_cell(evaluator, (struct value){.node = no}, false),
          .is_claimed = new_cell(evaluator, (struct value){0}, true));
  *map_address_slot(arena, &unfolding->images, key) = image;
  APPEND(arena, &unfolding->region->images, image);
  return image;
}

static struct image *find_image(struct evaluator *evaluator, const void *key) {
  return map_find_address(&unfolding_of(evaluator)->images, key);
}

static struct image *living_image(struct evaluator *evaluator, struct value pointer) {
  struct image *image = find_image(evaluator, pointer.object);
  if (!pointer.node || !is_integer(pointer.node, 0) ||
      !is_integer(read_cell(evaluator, image->is_alive).node, 1))
    refuse(evaluator, "an image is used that may have been destroyed");
  return image;
}

/* Its load is not pinned: it is only a name for the pixels, which no one looks at unclaimed. */
struct image *entry_image(struct evaluator *evaluator, struct value pointer) {
  struct residual *residual = residual_of(evaluator);
  struct node *address = address_of(evaluator, pointer);
  struct image *image = find_image(evaluator, address);
  if (image)
    return image;
  if (address->home->repeats)
    refuse(evaluator, "each iteration of a loop may work on another image");
  image = new_image(evaluator, address, pointer.object);
  image->pointer = address;
  image->name = pointer.object->name;
  struct node *load = new_node(residual, NODE_INTRINSIC, pixels_type, OPERANDS(address));
  load->intrinsic = &find_operator("load")->intrinsic;
  load->subject = image;
  image->pixels->initial.node = place_node(residual, address->home, load);
  return image;
}

struct image *claim_image(struct evaluator *evaluator, struct value pointer) {
  if (pointer.node && !pointer.node->is_undefined && !pointer.object)
    refuse(evaluator, "an image argument is null");
  if (pointer.object && pointer.object->kind == OBJECT_CLIENT)
    return living_image(evaluator, pointer);
  struct image *image = entry_image(evaluator, pointer);
  if (!read_cell(evaluator, image->is_claimed).node) {
    struct node *claim = add_intrinsic(residual_of(evaluator), find_operator("claim"), image, NULL,
                                       OPERANDS(image->pointer));
    APPEND(residual_of(evaluator)->arena, &image->claims, claim);
    write_cell(evaluator, image->is_claimed, (struct value){.node = claim});
  }
  return image;
}

/* ---- Images that the region creates ---- */

static void describe_created(struct evaluator *evaluator, struct object *object,
                             struct nodes creation) {
  static const struct {
    const char *name;
    size_t argument;
  } copies[] = {{"bpp", 0},     {"width", 1},    {"height", 2},
                {"widthWa", 1}, {"heightWa", 2}, {"originalWidth", 1}};
  EACH (field, object->type->fields) {
    struct node *value = integer_constant(residual_of(evaluator), unsigned_type, 0);
    for (size_t index = 0; index < COUNT(copies); index++)
      if (equal(field->name, copies[index].name))
        value = creation.items[copies[index].argument];
    if (field->type->kind == TYPE_INTEGER)
      preset(evaluator, object, *field, (struct value){.node = value, .is_assumed = true});
  }
}

struct value create_image(struct evaluator *evaluator, const struct values *arguments,
                          const struct type *type) {
  struct residual *residual = residual_of(evaluator);
  struct object *object = new_object(evaluator, OBJECT_CLIENT, type);
  struct image *image = new_image(evaluator, object, object);
  image->creator = current_statement(evaluator);
  EACH (argument, *arguments)
    APPEND(residual->arena, &image->creation, number(evaluator, *argument, unsigned_type));
  describe_created(evaluator, object, image->creation);
  add_intrinsic(residual, find_operator("temporary"), image, NULL, image->creation);
  image->pixels->initial.node =
      add_intrinsic(residual, find_operator("set_constant"), image, pixels_type,
                    OPERANDS(integer_constant(residual, int_type, 0)));
  write_cell(evaluator, image->is_alive,
             (struct value){.node = integer_constant(residual, int_type, 1)});
  return pointer_to(evaluator, object);
}

void destroy_image(struct evaluator *evaluator, struct value pointer) {
  if (!pointer.object || pointer.object->kind != OBJECT_CLIENT)
    refuse(evaluator, "an image from before the region is destroyed");
  struct image *image = living_image(evaluator, pointer);
  write_cell(evaluator, image->is_alive, image->is_alive->initial); /* orders it, as an access */
  clear_cell(evaluator, image->is_alive);
  clear_cell(evaluator, image->pixels);
}

/* ---- Exits ---- */

static bool is_gone(const struct image *image) {
  return !image->pointer && !image->is_alive->contents.is_set;
}

/* An image that is created ahead of the work, or after it, is better left to its own statement.
 * One after a temporary is not, for the temporary would be cut off with it. */
static bool is_created_aside(const struct region *region, const struct image *image) {
  EACH (other, region->images)
    if (is_gone(*other) && (*other)->creator <= image->creator &&
        image->creator <= region->last_operator)
      return false;
  return image->creator < region->first_operator || image->creator > region->last_operator;
}

/* Creates an image that outlives the region, and returns its pointer. */
static struct node *materialize(struct evaluator *evaluator, struct image *image) {
  struct residual *residual = residual_of(evaluator);
  const struct region *region = unfolding_of(evaluator)->region;
  struct object *object = (struct object *)image->object;
  bool is_certain = is_integer(image->is_alive->contents.value.node, 1);
  EACH (argument, image->creation)
    is_certain &= encloses((*argument)->home, residual->current);
  if (!is_certain || is_created_aside(region, image))
    blame(evaluator, image->creator, NULL, "'%s' is created here, and outlives the region",
          object->name ? object->name : "an image");
  object->address =
      add_intrinsic(residual, find_operator("create"), image, address_type, image->creation);
  return object->address;
}

static struct holders find_holders(struct evaluator *evaluator, const struct function *function) {
  struct holders holders = {0};
  EACH (local, function->locals) {
    struct value value;
    if (!is_image_pointer((*local)->type) || !peek_variable(evaluator, *local, &value) ||
        !is_integer(value.node, 0))
      continue;
    const struct image *image = NULL;
    if (value.object)
      image = value.object->kind == OBJECT_CLIENT ? find_image(evaluator, value.object)
                                                  : find_image(evaluator, value.object->address);
    if (image || !value.object)
      APPEND(residual_of(evaluator)->arena, &holders, (struct holder){*local, image});
  }
  return holders;
}

void leave_images(struct evaluator *evaluator, const struct point *next) {
  struct residual *residual = residual_of(evaluator);
  struct region *region = unfolding_of(evaluator)->region;
  const struct holders holders = find_holders(evaluator, region->run.function);
  EACH (each, region->images) {
    struct image *image = *each;
    if (is_gone(image))
      continue;
    struct node *pointer = image->pointer ? image->pointer : materialize(evaluator, image);
    if (!image->pixels->contents.is_set)
      continue;
    if (!encloses(pointer->home, residual->current))
      blame(evaluator, image->pixels->writer, NULL,
            "'%s' is written through a pointer that only one path reads", image->name);
    struct node *store = add_intrinsic(residual, find_operator("store"), image, NULL,
                                       OPERANDS(image->pixels->contents.value.node, pointer));
    APPEND(residual->arena, &region->stores, (struct pending_store){store, next, holders});
  }
}
