/* Statuses, measures and counters come back, wherever the program keeps them.
 * library operations: 0 */
#include "tests/programs/support.h"

struct flags {
  unsigned count : 3;
  signed level : 5;
  bool seen : 1;
  struct {
    int32_t spare, volume;
  };
  struct {
    uint32_t x, y;
  } peak;
};

static int32_t total;
static int calls;
static const char *stage = "none";

static void in_registers(const freia_data2d *in, register int steps) {
  register freia_status status = unknown(64);
  register unsigned char wrapped = 250;
  freia_data2d *out = blank();
  int32_t greatest;
  PRINT(wrapped);
  status |= freia_aipo_global_max(in, &greatest);
  for (; steps > 0; steps--, wrapped += 2)
    status |= freia_aipo_add(out, out, in);
  wrapped += greatest;
  PRINT(status);
  PRINT(wrapped);
  PRINT(steps);
  SHOW(out);
}

static void in_fields(const freia_data2d *in, struct flags *flags) {
  int32_t least;
  freia_aipo_global_min_coord(in, &least, &flags->peak.x, &flags->peak.y);
  flags->count += 7;
  flags->level = least + 29;
  flags->seen = least + 2;
  freia_aipo_global_vol(in, &flags->volume);
}

static void in_one_variable(const freia_data2d *in) {
  uint32_t shared, other;
  freia_aipo_global_max_coord(in, (int32_t *)&shared, &other, &shared);
  PRINT(shared);
  freia_aipo_global_max_coord(in, (int32_t *)&shared, &shared, &other);
  PRINT(shared);
}

static void in_globals(const freia_data2d *in) {
  static int32_t previous = 5;
  int32_t volume;
  freia_aipo_global_vol(in, &volume);
  calls++;
  total += volume - previous;
  freia_aipo_global_max(in, &previous);
}

static void conditionally(const freia_data2d *in, int32_t *wanted, int keeps) {
  int32_t kept = unknown(-1);
  if (wanted)
    freia_aipo_global_vol(in, wanted);
  if (keeps)
    freia_aipo_global_max(in, &kept);
  PRINT(kept);
}

static void in_an_array(const freia_data2d *in, int32_t *volumes, int last) {
  freia_data2d *work = blank();
  for (int index = 0; index < 3; index++) {
    freia_aipo_add(work, work, in);
    freia_aipo_global_vol(work, &volumes[index]);
  }
  freia_aipo_global_max(work, &volumes[last]);
  freia_common_destruct_data(work);
}

/* The guard must not read a variable that may have no value yet. */
static void set_on_some_paths(freia_data2d *out, int adapts) {
  int32_t level;
  if (adapts)
    level = unknown(9);
  PRINT(adapts);
  freia_aipo_not(out, out);
  if (adapts)
    freia_aipo_add_const(out, out, level);
}

static void set_by_an_earlier_iteration(freia_data2d *out, int steps) {
  int32_t previous;
  for (int step = 0; step < steps; step++) {
    if (step)
      freia_aipo_add_const(out, out, previous);
    freia_aipo_global_max(out, &previous);
    PRINT(step);
  }
}

static void declared_in_the_middle(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_not(out, in);
  int32_t volume = 0, spare = 4;
  freia_status status = freia_aipo_global_vol(out, &volume);
  double mean = volume / 777.0;
  freia_data2d *same = out;
  freia_aipo_add(out, out, in);
  const int twice = 2 * volume;
  int32_t pair[2] = {volume, twice};
  freia_aipo_add_const(out, out, twice);
  PRINT(status + spare++);
  PRINT(mean * 1000);
  PRINT(pair[0] + pair[1] + twice);
  SHOW(same);
}

static void strings_from_constants(freia_data2d *out) {
  static const char *const names[] = {"first", "second"};
  freia_aipo_not(out, out);
  stage = names[1];
  freia_aipo_add_const(out, out, 1);
  puts(stage);
}

static struct flags as_a_struct(const freia_data2d *in) {
  struct flags flags = {.level = -3};
  freia_aipo_global_vol(in, &flags.volume);
  return flags;
}

static void print_counter(int **counter) {
  PRINT(**counter);
}

static int read_by_a_cleanup(freia_data2d *out, int stops) {
  int counter = unknown(0);
  __attribute__((cleanup(print_counter), unused)) int *watched = &counter;
  freia_aipo_not(out, out);
  counter += 3;
  if (stops)
    return 0;
  freia_aipo_not(out, out);
  return 1;
}

/* The channel is changed by the region, and only the library reads it. */
static void read_by_the_library(freia_data2d *out) {
  freia_dataio channel;
  freia_common_open_input(&channel, 0);
  freia_aipo_not(out, out);
  channel.isinput = false;
  freia_aipo_add_const(out, out, 1);
  PRINT(freia_common_rx_image(out, &channel));
}

int main(void) {
  freia_data2d *in = picture(1), *out = picture(2);
  struct flags flags = {.count = 3};
  int32_t volumes[5] = {0};
  APART(in_fields)(in, &flags);
  printf("%d %d %d %d %u %u\n", flags.count, flags.level, flags.seen, flags.volume, flags.peak.x,
         flags.peak.y);
  for (int round = 0; round < 2; round++) {
    APART(in_registers)(in, 4 * round);
    APART(in_globals)(in);
    APART(conditionally)(in, round ? &volumes[4] : NULL, !round);
    APART(set_on_some_paths)(out, round);
    PRINT(APART(read_by_a_cleanup)(out, round));
    PRINT(total + calls);
  }
  APART(in_one_variable)(in);
  APART(set_by_an_earlier_iteration)(out, 3);
  APART(in_an_array)(in, volumes, 3);
  for (int index = 0; index < 5; index++)
    PRINT(volumes[index]);
  SHOW(out);
  APART(declared_in_the_middle)(out, in);
  APART(strings_from_constants)(out);
  PRINT(APART(as_a_struct)(in).volume);
  APART(read_by_the_library)(out);
  SHOW(out);
  return 0;
}
