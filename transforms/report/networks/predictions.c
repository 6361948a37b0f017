#include "transforms/report/networks/predictions.h"

#include "transforms/report/networks/placements.h"
#include "transforms/report/networks/words.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS_SHOWN = 12, CORES_IN_A_LINE = 16 };

/* ---- Words ---- */

const char *quantity_text(struct arena *arena, double amount, const char *unit) {
  static const char *const prefixes[] = {"", "m", "u", "n"};
  size_t prefix = 0;
  for (; amount > 0 && amount < 0.9995 && prefix + 1 < COUNT(prefixes); prefix++)
    amount *= 1000;
  return format(arena, "%.*f %s%s", amount < 9.995 ? 2 : amount < 99.95, amount, prefixes[prefix],
                unit);
}

const char *core_name(struct arena *arena, const struct prediction *prediction, int index) {
  const struct core_forecast *core = &prediction->forecast.cores.items[index];
  const struct board *board = prediction->layout.board;
  return board->domains.count > 1
             ? format(arena, "%s.%d", board->domain_names.items[core->domain], core->number)
             : format(arena, "cpu%d", core->number);
}

const char *bottleneck_name(struct arena *arena, const struct prediction *prediction) {
  const struct bottleneck *bottleneck = &prediction->forecast.bottleneck;
  const struct board *board = prediction->layout.board;
  switch (bottleneck->kind) {
  case LIMITED_BY_CORES:
  case LIMITED_BY_LINK:
    return board->domain_names.items[bottleneck->subject];
  case LIMITED_BY_CORE:
    return core_name(arena, prediction, bottleneck->subject);
  case LIMITED_BY_MEMORY:
    return board->memory_names.items[bottleneck->subject];
  case LIMITED_BY_FIFO:
    return prediction->network->channels.items[bottleneck->subject].name;
  case LIMITED_BY_START:
    return prediction->network->name;
  default:
    return prediction->network->processes.items[bottleneck->subject].name;
  }
}

static const struct {
  const char *word, *before, *between, *after; /* around the name, and the share */
} BOTTLENECKS[] = {
    [LIMITED_BY_CORES] = {"cores", "the cores of ", ", which are busy ", " of the time"},
    [LIMITED_BY_CORE] = {"core", "the core ", ", which its processes keep busy ", " of the time"},
    [LIMITED_BY_PROCESS] = {"process", "the process ", ", which is busy ", " of the time"},
    [LIMITED_BY_MEMORY] = {"memory", "the memory ", ", which is busy ", " of the time"},
    [LIMITED_BY_LINK] = {"link", "the link of ", ", which is busy ", " of the time"},
    [LIMITED_BY_FIFO] = {"fifo", "the FIFO ", "; larger FIFOs would save ", ""},
    [LIMITED_BY_WAITING] = {"waiting", "the processes' waits for each other; even ",
                            " is busy only ", " of the time"},
    [LIMITED_BY_START] = {"start", "starting the processes of ", ", which takes ", " of the time"}};

const char *bottleneck_word(const struct prediction *prediction) {
  return BOTTLENECKS[prediction->forecast.bottleneck.kind].word;
}

const char *describe_bottleneck(struct arena *arena, const struct prediction *prediction) {
  const struct bottleneck *bottleneck = &prediction->forecast.bottleneck;
  return format(arena, "%s%s%s%.0f%%%s", BOTTLENECKS[bottleneck->kind].before,
                bottleneck_name(arena, prediction), BOTTLENECKS[bottleneck->kind].between,
                100 * fmin(bottleneck->share, 1), BOTTLENECKS[bottleneck->kind].after);
}

const char *describe_deadlock(struct arena *arena, const struct network *network,
                              const struct forecast *forecast) {
  struct text text = {.arena = arena};
  EACH (stuck, forecast->deadlock)
    text_join(&text, "; ", "%s waits to %s '%s'", holder_name(network, stuck->process),
              stuck->writes ? "write to the full" : "read from the empty",
              network->channels.items[stuck->channel].name);
  return text_string(&text);
}

/* ---- Text ---- */

struct ranked {
  size_t index;
  double score;
};

static int compare_ranked(const void *first, const void *second) {
  const struct ranked *one = first, *other = second;
  if (one->score != other->score)
    return one->score < other->score ? 1 : -1;
  return (one->index > other->index) - (one->index < other->index);
}

static void print_cores(struct text *text, const struct prediction *prediction) {
  const struct board *board = prediction->layout.board;
  const struct core_forecast *core = prediction->forecast.cores.items;
  text_print(text, "  load of each core, in %%:\n");
  EACH (domain, board->domains) {
    double load = 0;
    for (int number = 0; number < domain->cores; number++)
      load += core[number].load;
    text_print(text, "    %-12s%s", board->domain_names.items[domain - board->domains.items],
               load > 0 ? "" : " idle");
    for (int number = 0; load > 0 && number < domain->cores; number++)
      text_print(text, "%s %3.0f",
                 number && number % CORES_IN_A_LINE == 0 ? "\n                " : "",
                 100 * core[number].load);
    text_print(text, "\n");
    core += domain->cores;
  }
}

static void print_rest(struct text *text, size_t count) {
  if (count > ROWS_SHOWN)
    text_print(text, "    and %zu more, which --format json lists\n", count - ROWS_SHOWN);
}

static void print_processes(struct text *text, const struct prediction *prediction) {
  const size_t count = prediction->network->processes.count;
  struct ranked *order = NEW_ARRAY(text->arena, struct ranked, count + 1);
  for (size_t index = 0; index < count; index++)
    order[index] = (struct ranked){index, prediction->forecast.process_loads[index]};
  qsort(order, count, sizeof *order, compare_ranked);
  text_print(text, "  %-28s %6s\n", "process", "busy");
  for (const struct ranked *each = order; each < order + count && each < order + ROWS_SHOWN; each++)
    text_print(text, "    %-26s %5.0f%%\n", prediction->network->processes.items[each->index].name,
               100 * each->score);
  print_rest(text, count);
}

static void print_fifos(struct text *text, const struct prediction *prediction) {
  const size_t count = prediction->network->channels.count;
  const struct fifo_forecast *fifos = prediction->forecast.fifos;
  struct ranked *order = NEW_ARRAY(text->arena, struct ranked, count + 1);
  for (size_t index = 0; index < count; index++)
    order[index] = (struct ranked){index, fifos[index].full};
  qsort(order, count, sizeof *order, compare_ranked);
  if (count)
    text_print(text, "  %-28s %9s %10s %10s %13s %13s\n", "FIFO, in bytes", "capacity", "mean fill",
               "peak fill", "writer waits", "reader waits");
  for (const struct ranked *each = order; each < order + count && each < order + ROWS_SHOWN;
       each++) {
    const struct fifo_forecast *fifo = &fifos[each->index];
    text_print(text, "    %-26s %9ld %10.0f %10ld %12.0f%% %12.0f%%\n",
               prediction->network->channels.items[each->index].name, fifo->capacity,
               fifo->mean_fill, fifo->peak_fill, 100 * fifo->full, 100 * fifo->empty);
  }
  print_rest(text, count);
}

static void print_spread(struct text *text, const struct forecast *forecast) {
  const char *low = quantity_text(text->arena, forecast->seconds.low, "s");
  const char *high = quantity_text(text->arena, forecast->seconds.high, "s");
  const char *runs = counted(text->arena, forecast->runs, "simulated run");
  if (equal(low, high))
    text_print(text, "  no spread in %s", runs);
  else
    text_print(text, "  95%% confidence: %s to %s, from %s", low, high, runs);
  text_print(text, "; that leaves out the model's own error\n");
}

static void print_figures(struct text *text, const struct prediction *prediction) {
  struct arena *arena = text->arena;
  const struct forecast *forecast = &prediction->forecast;
  text_print(text, "%s%s\n", quantity_text(arena, forecast->seconds.mean, "s"),
             prediction->caveats.count ? " (an estimate)" : "");
  print_spread(text, forecast);
  if (prediction->trial.deadline)
    text_print(text,
               "  a deadline of %s is met with probability %.3f (95%% confidence: %.3f to %.3f)\n",
               quantity_text(arena, prediction->trial.deadline, "s"), forecast->chance.mean,
               forecast->chance.low, forecast->chance.high);
  text_print(text, "  bottleneck: %s\n", describe_bottleneck(arena, prediction));
  if (forecast->chip_joules > 0 && prediction->layout.board->domains.count > 1)
    text_print(text, "  energy, an estimate: %s for the whole chip, %s for the clusters in use\n",
               quantity_text(arena, forecast->chip_joules, "J"),
               quantity_text(arena, forecast->used_joules, "J"));
  else if (forecast->chip_joules > 0)
    text_print(text, "  energy, an estimate: %s\n",
               quantity_text(arena, forecast->chip_joules, "J"));
}

void print_prediction(struct text *text, const struct prediction *prediction) {
  const struct network *network = prediction->network;
  const struct board *board = prediction->layout.board;
  text_print(text, "%s%s on %s: ", place_prefix(text->arena, network->place), network->name,
             board->is_this_machine ? counted(text->arena, board->domains.items[0].cores, "core")
                                    : board->name);
  if (prediction->forecast.deadlock.count)
    text_print(text,
               "deadlock\n  %s\n  `weft check` gives the capacities that cure it, if any do\n",
               describe_deadlock(text->arena, network, &prediction->forecast));
  else
    print_figures(text, prediction);
  for (size_t index = 0; !prediction->forecast.deadlock.count && index < prediction->caveats.count;
       index++)
    text_print(text, "  estimate: %s\n", prediction->caveats.items[index]);
  EACH (note, prediction->notes)
    text_print(text, "  note: %s\n", *note);
  if (network->placement)
    print_placement(text, network);
  if (prediction->forecast.deadlock.count)
    return;
  print_cores(text, prediction);
  print_processes(text, prediction);
  print_fifos(text, prediction);
}
