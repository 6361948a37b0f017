/* FREIA's calls. An operation fills its output only if it succeeds, which the guard can foresee
 * from the shapes of the images. */
#include "analyzer/pipeline/walk/walker.h"

static const struct type *image_type(const struct call_site *site) {
  return operand(site->call, 1)->type->element;
}

static const struct quantity *field_of(struct walker *walker, const struct quantity *image,
                                       struct field field) {
  return moved_by(walker, image, formula_of(walker, field.offset / 8));
}

static const struct quantity *pixels_of(struct walker *walker, const struct quantity *image,
                                        const struct type *type) {
  return peek(walker, image, field_named(type, "raw").type, PIXELS_HOLDER);
}

void touch_image(struct walker *walker, const struct quantity *image, const struct type *type,
                 enum contact_kind kind) {
  touch_memory(walker, CONTACT_READS, image, formula_of(walker, type->size));
  touch_memory(walker, kind, pixels_of(walker, image, type), formula_of(walker, WEFT_UNBOUNDED));
}

const struct quantity *make_image(struct walker *walker, const struct call_site *site) {
  static const struct {
    const char *name;
    size_t argument;
  } shape[] = {{"bpp", 0}, {"width", 1}, {"widthWa", 1}, {"height", 2}, {"heightWa", 2}};
  const struct type *type = site->call->type->element;
  const struct quantity *image =
      pointer_at(walker, allocated_resource(walker, site->call, "the image"));
  const struct quantity *pixels =
      pointer_at(walker, allocated_resource(walker, operand(site->call, 0), "the image"));
  touch_memory(walker, CONTACT_WRITES, image, NULL);
  touch_memory(walker, CONTACT_WRITES, pixels, NULL);
  poke(walker, image, field_named(type, "raw").type, pixels);
  for (size_t index = 0; index < COUNT(shape); index++) {
    const struct field field = field_named(type, shape[index].name);
    poke(walker, field_of(walker, image, field), field.type,
         site->arguments[shape[index].argument]);
  }
  return keep_quantity(walker, (struct quantity){image->number, .targets = image->targets});
}

struct agreement {
  struct walker *walker;
  const struct type *type;
  const struct quantity *output;
  struct formulas demands;
  bool is_foreseeable;
};

static void demand_equal(struct agreement *agreement, const char *name,
                         const struct quantity *image, const char *other_name) {
  struct walker *walker = agreement->walker;
  const struct field own = field_named(agreement->type, name),
                     other = field_named(agreement->type, other_name);
  const struct formula *difference = add_multiple(
      walker->arena,
      peek(walker, field_of(walker, agreement->output, own), own.type, OTHER_MEMORY)->number, -1,
      peek(walker, field_of(walker, image, other), other.type, OTHER_MEMORY)->number);
  agreement->is_foreseeable &= is_invariant_formula(difference);
  APPEND(walker->arena, &agreement->demands, difference);
  APPEND(walker->arena, &agreement->demands,
         add_multiple(walker->arena, difference, -2, difference));
}

static void demand_shape(struct agreement *agreement, const struct quantity *image,
                         bool with_depth) {
  agreement->is_foreseeable &= image->targets.count > 0;
  EACH (target, image->targets) {
    const struct quantity *one =
        moved_by(agreement->walker, pointer_at(agreement->walker, *target), image->number);
    demand_equal(agreement, "widthWa", one, "widthWa");
    demand_equal(agreement, "heightWa", one, "heightWa");
    if (with_depth)
      demand_equal(agreement, "bpp", one, "bpp");
  }
}

static bool has_odd_kernel(const struct call_site *site) {
  int64_t width, height;
  return as_number(site->arguments[3]->number, &width) &&
         as_number(site->arguments[4]->number, &height) && width % 2 && height % 2;
}

/* A frame that is not received leaves the image as it was. */
const struct quantity *fill_image(struct walker *walker, const struct call_site *site) {
  const enum behaviour behaviour = site->contract->behaviour;
  struct agreement agreement = {walker, image_type(site), site->arguments[0],
                                .is_foreseeable = behaviour != CONVOLVES || has_odd_kernel(site)};
  const struct quantity *pixels = pixels_of(walker, agreement.output, agreement.type);
  struct quantity status = *any_quantity(walker, site->call->type);
  demand_equal(&agreement, "widthWa", agreement.output, "width");
  demand_equal(&agreement, "heightWa", agreement.output, "height");
  for (size_t index = 1; index < site->count; index++)
    if (is_image_pointer(operand(site->call, index + 1)->type))
      demand_shape(&agreement, site->arguments[index], behaviour != CONVERTS);
  if (!agreement.is_foreseeable || !only_target(pixels))
    return keep_quantity(walker, status);
  EACH (demand, agreement.demands)
    APPEND(walker->arena, &only_target(pixels)->demands, *demand);
  status.by_sign[SIGN_ZERO] = with_filled(walker, pixels, formula_of(walker, WEFT_UNBOUNDED));
  status.excluded_signs = 1U << SIGN_POSITIVE;
  if (behaviour != RECEIVES_FRAME) {
    walker->now.knowledge = status.by_sign[SIGN_ZERO];
    note_pattern(walker, pixels, formula_of(walker, WEFT_UNBOUNDED));
  }
  return keep_quantity(walker, status);
}

static const struct formula *shape_value(struct walker *walker, const struct quantity *image,
                                         const struct type *type, const char *name) {
  const struct field field = field_named(type, name);
  return peek(walker, field_of(walker, image, field), field.type, OTHER_MEMORY)->number;
}

const struct formula *size_of_pixels(struct walker *walker, const struct quantity *image,
                                     const struct type *type, bool is_of_area) {
  struct arena *arena = walker->arena;
  const struct quantity *depth = combine_numbers(
      walker, OPERATOR_DIVIDE, number_quantity(walker, shape_value(walker, image, type, "bpp")),
      number_quantity(walker, number_formula(arena, 8)), unsigned_type);
  return multiply_formulas(
      arena,
      multiply_formulas(arena, depth->number,
                        shape_value(walker, image, type, is_of_area ? "widthWa" : "width")),
      shape_value(walker, image, type, is_of_area ? "heightWa" : "height"));
}

/* A null image has no area, and then nothing is written. */
const struct quantity *export_image(struct walker *walker, const struct call_site *site) {
  fill_memory(
      walker, site->arguments[0],
      size_of_pixels(walker, site->arguments[1], operand(site->call, 2)->type->element, true));
  return any_quantity(walker, site->call->type);
}

/* The last argument is the colour, and the others say which pixels get it. */
const struct quantity *draw_on_image(struct walker *walker, const struct call_site *site) {
  const struct resource *image = only_target(site->arguments[0]);
  bool is_steady = image && !image->written.count;
  for (size_t index = 1; index + 1 < site->count; index++)
    is_steady &= is_steady_formula(site->arguments[index]->number);
  if (is_steady)
    note_pattern(walker, pixels_of(walker, site->arguments[0], image_type(site)),
                 formula_of(walker, WEFT_UNBOUNDED));
  return any_quantity(walker, site->call->type);
}
