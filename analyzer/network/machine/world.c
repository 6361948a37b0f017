#include "analyzer/network/machine/world.h"

enum { EXACT_LEVEL = 2, MODULUS_LIMIT = 1 << 12 };

struct key {
  const void *key;
  int64_t detail;
};

static int number_in(struct world *world, struct map *numbers, struct key key, size_t next) {
  void **slot = map_slot(world->arena, numbers, &key, sizeof key);
  if (!*slot)
    *slot = NEW(world->arena, int, (int)next);
  return *(int *)*slot;
}

int number_of_doubt(struct world *world, const void *key, int64_t detail, struct doubt pattern) {
  const int number = number_in(world, &world->doubt_numbers,
                               (struct key){key, detail << 3 | pattern.kind}, world->doubts.count);
  if ((size_t)number == world->doubts.count)
    APPEND(world->arena, &world->doubts, pattern);
  return number;
}

int final_doubt(struct world *world, struct place place, const char *subject) {
  const int64_t where = (int64_t)place.offset ^ (int64_t)(uintptr_t)place.file << 8;
  return number_of_doubt(world, subject, where, (struct doubt){.place = place, .subject = subject});
}

int doubt_of_unseen(struct world *world, struct place place, const struct function *function) {
  const char *subject = format(world->arena, "'%s', whose source is out of sight", function->name);
  return number_of_doubt(world, &function->declared, (int64_t)place.offset,
                         (struct doubt){.place = place, .subject = subject, .is_unseen = true});
}

int doubt_of_channel(struct world *world, int channel) {
  return number_of_doubt(world, NULL, channel,
                         (struct doubt){.kind = DOUBT_CHANNEL,
                                        .place = world->network->channels.items[channel].place,
                                        .subject = "data from a channel",
                                        .is_sent = true});
}

int number_of_thing(struct world *world, const void *key, int64_t detail, struct thing pattern) {
  const int number =
      number_in(world, &world->thing_numbers, (struct key){key, detail}, world->things.count);
  if ((size_t)number < world->things.count)
    return number;
  pattern.unset =
      final_doubt(world, pattern.place, format(world->arena, "the value of '%s'", pattern.name));
  APPEND(world->arena, &world->things, pattern);
  return number;
}

static int64_t common_multiple(int64_t first, int64_t second) {
  int64_t multiple = first;
  while (multiple % second && multiple <= MODULUS_LIMIT)
    multiple += first;
  return multiple;
}

int origin_of_doubt(const struct world *world, int doubt) {
  return world->doubts.items[doubt].prospects.count ? world->doubts.items[doubt].origin : doubt;
}

bool can_sharpen(const struct world *world, int doubt) {
  const struct doubt *known = doubt == NO_DOUBT ? NULL : &world->doubts.items[doubt];
  if (!known || known->kind == DOUBT_FINAL || known->is_settled)
    return false;
  return known->kind != DOUBT_MODULUS ||
         common_multiple(world->modulus, known->modulus) <= MODULUS_LIMIT;
}

bool sharpen(struct world *world, int doubt) {
  if (!can_sharpen(world, doubt))
    return false;
  struct doubt *known = &world->doubts.items[doubt];
  known->is_settled = ++known->level == (known->kind == DOUBT_COUNTER ? EXACT_LEVEL : 1);
  if (known->kind == DOUBT_MODULUS)
    world->modulus = common_multiple(world->modulus, known->modulus);
  return true;
}

bool blunt_counters(struct world *world) {
  for (int level = EXACT_LEVEL; level > 0; level--) {
    bool has_changed = false;
    EACH (doubt, world->doubts)
      if (doubt->kind == DOUBT_COUNTER && doubt->level == level) {
        doubt->level--;
        doubt->is_settled = has_changed = true;
      }
    if (has_changed)
      return true;
  }
  return false;
}

struct sharpness sharpness_of(const struct world *world) {
  struct sharpness sharpness = {.modulus = world->modulus};
  EACH (doubt, world->doubts)
    APPEND(world->arena, &sharpness.doubts, *doubt);
  return sharpness;
}

bool restore_sharpness(struct world *world, const struct sharpness *sharpness) {
  bool has_changed = false;
  world->modulus = sharpness->modulus;
  for (size_t number = 0; number < world->doubts.count; number++) {
    struct doubt *doubt = &world->doubts.items[number];
    const struct doubt old =
        number < sharpness->doubts.count ? sharpness->doubts.items[number] : (struct doubt){0};
    has_changed |= doubt->level != old.level;
    doubt->level = old.level;
    doubt->is_settled = old.is_settled;
  }
  return has_changed;
}

int64_t limit_of_counter(const struct doubt *counter) {
  static const int64_t limits[] = {64, 4096, [EXACT_LEVEL] = INT64_MAX};
  return limits[counter->level];
}

struct obscurity obscurity_of(const struct world *world, int doubt) {
  return (struct obscurity){.source = world->doubts.items[doubt].place,
                            .subject = world->doubts.items[doubt].subject,
                            .is_unseen = world->doubts.items[doubt].is_unseen};
}

struct world *new_world(struct conducts *conducts, struct network *network) {
  struct arena *arena = conducts->bounder.effects->arena;
  struct world *world = NEW(arena, struct world, arena, conducts, network, .modulus = 1);
  final_doubt(world, (struct place){0}, "a value that Weft cannot follow"); /* PLAIN_DOUBT */
  return world;
}
