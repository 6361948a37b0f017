#include "transforms/network/prediction.h"

#include "analyzer/network/check.h"
#include "analyzer/network/effort.h"
#include "analyzer/network/mobility.h"
#include "analyzer/platform/platform.h"
#include "transforms/agents/subgraph.h"
#include "transforms/network/placement.h"
#include "transforms/network/profiling.h"
#include "transforms/pipeline/plan.h"

#include <math.h>

enum { USUAL_HEIGHT = 1080, USUAL_BITS = 16 };
static const double NOTABLE_SHARE = 0.1;

/* ---- Workloads ---- */

static int first_of(int wished, int profiled, int usual) {
  return wished ? wished : profiled ? profiled : usual;
}

static struct frame_size frame_for(const struct network *network,
                                   const struct profiled_network *profile,
                                   struct frame_size wished) {
  const struct frame_size profiled = profile ? profile->frame : (struct frame_size){0};
  return (struct frame_size){first_of(wished.width, profiled.width, network->line_width),
                             first_of(wished.height, profiled.height, USUAL_HEIGHT),
                             first_of(wished.bits, profiled.bits, USUAL_BITS)};
}

/* The first stage passes each iteration on, and one more that ends the loop. 0 if unknown. */
static long iterations_for(struct arena *arena, const struct network *network,
                           const struct profiled_network *profile, long items) {
  const struct pipeline_plan *plan = network->pipeline;
  const double trips = trips_of_loop(arena, plan->program, plan->pipeline->loop.loop);
  double passed = 0;
  EACH (link, plan->links) {
    const struct profiled_channel *channel =
        profiled_channel(profile, network->channels.items[link - plan->links.items].name);
    passed += channel && link->kind == WEFT_PASSES_SLOT && !link->writer ? channel->writes : 0;
  }
  return trips >= 0 ? (long)trips + 1 : items ? items + 1 : lround(passed);
}

struct workload workload_of(struct arena *arena, struct network *network,
                            const struct prediction_wishes *wishes) {
  const struct profiled_network *profile = find_profiled(wishes->profile, network);
  long items = wishes->items;
  if (network->workload && profile && !items)
    return *network->workload;
  if (network->subgraph) {
    network = model_frame(arena, network->subgraph, frame_for(network, profile, wishes->frame));
  } else if (network->pipeline) {
    items = iterations_for(arena, network, profile, items);
    network = model_iterations(network->pipeline, items ? items : USUAL_ITEMS);
  }
  struct workload workload = {network, rehearse(arena, network, profile, items), profile,
                              .host_costs = profile ? profile->costs : USUAL_HOST_COSTS};
  if (!workload.rehearsal.failure.subject)
    time_workload(arena, &workload);
  return workload;
}

/* ---- Layouts ---- */

static const struct board *with_cores(struct arena *arena, const struct board *board, int cores) {
  struct board *copy = arena_copy(arena, board, sizeof *board);
  copy->domains.items =
      arena_copy(arena, board->domains.items, board->domains.count * sizeof *board->domains.items);
  copy->domains.items[0].cores = cores;
  return copy;
}

/* Under --to mpi, all that cannot move are together. */
static void gather_at_home(const struct network *network, struct post *posts) {
  int home = UNASSIGNED;
  EACH (process, network->processes)
    if (must_stay(process)) {
      struct post *post = &posts[process - network->processes.items];
      post->domain = home = home == UNASSIGNED ? post->domain : home;
    }
}

static struct post post_of(const struct network *network, size_t number, bool is_pinned) {
  const struct network_placement *placement = network->placement;
  const bool is_node = placement && placement->wishes.is_for_mcapi;
  const bool has_thread =
      !is_pinned && (is_node || network->processes.items[number].kind->traits & WEFT_OWN_THREAD);
  if (!placement)
    return (struct post){0, UNASSIGNED, has_thread};
  const struct placed_process *placed = &placement->processes[number];
  const bool has_core = is_pinned || (placed->wish.domain != UNASSIGNED && !network->is_for_mpi) ||
                        placed->wish.core != UNASSIGNED;
  return (struct post){placed->domain, has_core ? placed->core : UNASSIGNED, has_thread};
}

/* The workload's own channels have the sizes of the image at hand. */
static struct fifo_layout fifo_of(const struct network *network, const struct workload *workload,
                                  size_t number, bool is_pinned) {
  const struct placed_fifo *placed = network->placement ? &network->placement->fifos[number] : NULL;
  const struct channel *channel = &workload->network->channels.items[number];
  const struct profiled_channel *profiled = channel->capacity == CAPACITY_UNKNOWN
                                                ? profiled_channel(workload->profile, channel->name)
                                                : NULL;
  int64_t capacity = profiled                ? profiled->capacity
                     : channel->capacity > 0 ? channel->capacity
                                             : CAPACITY_GROWS;
  if (placed && placed->wish.size)
    capacity = placed->wish.size;
  else if (placed && !capacity && is_pinned)
    capacity = placed->capacity;
  return (struct fifo_layout){capacity, placed ? placed->memory : 0};
}

struct layout layout_of(struct arena *arena, const struct network *network,
                        const struct workload *workload, const struct prediction_wishes *wishes) {
  const struct board *board = network->placement ? network->placement->wishes.board : wishes->host;
  const struct layout layout = {
      board->is_this_machine ? with_cores(arena, board, wishes->host_cores) : board,
      !board->is_this_machine && !network->is_for_mpi,
      NEW_ARRAY(arena, struct post, network->processes.count),
      NEW_ARRAY(arena, struct fifo_layout, network->channels.count)};
  for (size_t number = 0; number < network->processes.count; number++)
    layout.posts[number] = post_of(network, number, layout.is_pinned);
  for (size_t number = 0; number < network->channels.count; number++)
    layout.fifos[number] = fifo_of(network, workload, number, layout.is_pinned);
  if (network->is_for_mpi)
    gather_at_home(network, layout.posts);
  return layout;
}

/* ---- What the figures rest on ---- */

static void add_caveats(struct arena *arena, struct prediction *prediction,
                        const struct prediction_wishes *wishes) {
  const struct workload *workload = &prediction->workload;
  const struct network *network = prediction->network;
  const struct board *board = prediction->layout.board;
  struct strings *caveats = &prediction->caveats;
  if (!workload->profile)
    APPEND(arena, caveats,
           wishes->profile
               ? format(arena, "%s has no times for it, so they are guessed from the source",
                        wishes->profile->path)
               : "times are guessed from the source; measure them with --instrument and "
                 "--use-profile");
  else if (workload->guessed_share > NOTABLE_SHARE)
    APPEND(arena, caveats,
           format(arena, "the profile lacks the steps that take %.0f%% of the time",
                  100 * workload->guessed_share));
  if (workload->profile && may_hide_edits(workload->profile, network))
    APPEND(arena, caveats,
           "the profiled build had its files compiled apart, so edits to the others would go "
           "unnoticed");
  if (workload->profile && workload->profile->has_block_waited)
    APPEND(arena, caveats, "the block waits on a channel, and its own work is left out");
  if (!board->is_this_machine || board->call || board->domains.items[0].speed)
    APPEND(arena, caveats, format(arena, "nothing was measured on %s", board->name));
  else if (wishes->host_cores > available_cores())
    APPEND(arena, caveats,
           format(arena, "this machine has only %s", counted(arena, available_cores(), "core")));
  if (board->is_this_machine &&
      (network->is_for_mpi || (network->placement && network->placement->wishes.is_for_mcapi)))
    APPEND(arena, caveats, "channels are given the costs of --to cpu");
  if (!workload->rehearsal.scale)
    APPEND(arena, caveats,
           format(arena, "Weft found no end to the run, and these are its first %ld channel calls",
                  workload->rehearsal.beat_count));
}

/* A typed profile may have a name wrong. */
static void note_strangers(struct arena *arena, struct prediction *prediction) {
  struct strings names = {0};
  EACH (process, prediction->network->processes) {
    add_string(arena, &names, stem_of(arena, process->name));
    APPEND(arena, &names, process->name);
  }
  EACH (process, prediction->workload.profile->processes)
    if (!has_string(&names, process->stem))
      APPEND(arena, &prediction->notes,
             format(arena, "in the profile, %s",
                    describe_unknown(arena, "process", process->name, &names)));
}

static void add_notes(struct arena *arena, struct prediction *prediction,
                      const struct prediction_wishes *wishes) {
  const struct workload *workload = &prediction->workload;
  const struct network *network = prediction->network;
  const struct obscurity choice = workload->rehearsal.choice;
  const bool is_open =
      network->pipeline &&
      trips_of_loop(arena, network->pipeline->program, network->pipeline->pipeline->loop.loop) < 0;
  const bool takes_items = is_open || workload->rehearsal.ends_on_data;
  const char *source =
      takes_items && (wishes->items || !workload->profile)
          ? counted(arena, wishes->items ? (int)wishes->items : USUAL_ITEMS, "item")
      : workload->profile ? "the profile's counts"
                          : "each way in turn";
  if (wishes->items && !takes_items)
    APPEND(arena, &prediction->notes,
           "--items changes nothing here, since no loop is known to end on its input");
  if ((wishes->frame.width || wishes->frame.height) && !network->subgraph)
    APPEND(arena, &prediction->notes,
           "--width and --height change nothing here, since these are no agents");
  if (network->subgraph) {
    const struct frame_size frame = frame_for(network, workload->profile, wishes->frame);
    APPEND(arena, &prediction->notes,
           format(arena, "images have %dx%d pixels of %d bits", frame.width, frame.height,
                  frame.bits));
  }
  if (is_open)
    APPEND(arena, &prediction->notes,
           format(arena, "the loop's length depends on data, and is taken from %s", source));
  if (choice.subject && choice.place.file)
    APPEND(arena, &prediction->notes,
           format(arena, "%s:%zu depends on data, and follows %s", choice.place.file->path,
                  line_number(choice.place), source));
  if (workload->profile && workload->profile->cores && workload->profile->microseconds > 0)
    APPEND(arena, &prediction->notes,
           format(arena, "the profiled runs took %.3g ms on %s",
                  workload->profile->microseconds / 1000,
                  counted(arena, workload->profile->cores, "core")));
  if (workload->profile && !workload->profile->key)
    note_strangers(arena, prediction);
  if (workload->rehearsal.scale > 1)
    APPEND(arena, &prediction->notes,
           format(arena, "the first %.2g%% of the run stands for all of it",
                  100 / workload->rehearsal.scale));
}

static struct network *retrace_profile(struct arena *arena, struct prediction *prediction,
                                       const struct prediction_wishes *wishes) {
  const struct network *network = prediction->network;
  const struct obscurity failure = prediction->workload.rehearsal.failure;
  struct network *twin = network_of_profile(arena, network, prediction->workload.profile);
  if (twin->processes.count == network->processes.count &&
      twin->channels.count == network->channels.count)
    twin->placement = network->placement;
  prediction->network = twin;
  prediction->workload = workload_of(arena, twin, wishes);
  APPEND(arena, &prediction->caveats,
         format(arena,
                "it replays the profiled run, whatever the -D flags and without any inner network, "
                "since %s:%zu depends on %s",
                network->place.file->path,
                line_number(failure.place.file == network->place.file ? failure.place
                                                                      : network->place),
                failure.subject));
  return twin;
}

struct prediction predict(struct arena *arena, struct network *network,
                          const struct prediction_wishes *wishes) {
  struct prediction prediction = {network, workload_of(arena, network, wishes),
                                  .trial = wishes->trial};
  const struct obscurity failure = prediction.workload.rehearsal.failure;
  const struct profiled_network *profile = prediction.workload.profile;
  if (failure.subject && !(profile && profile->key && !profile->has_mixed_shapes))
    return prediction;
  if (failure.subject)
    network = retrace_profile(arena, &prediction, wishes);
  prediction.layout = layout_of(arena, network, &prediction.workload, wishes);
  prediction.forecast = simulate(arena, &prediction.workload, &prediction.layout, wishes->trial);
  if (prediction.forecast.deadlock.count && failure.subject) /* the guessed order may be to blame */
    prediction.workload.rehearsal.failure = failure;
  if (!prediction.workload.rehearsal.is_whole && network->block &&
      !prediction.forecast.deadlock.count &&
      check_as_given(arena, network).verdict == NETWORK_DEADLOCKS)
    APPEND(arena, &prediction.caveats,
           "it deadlocks after the part that was simulated; see `weft check`");
  add_caveats(arena, &prediction, wishes);
  add_notes(arena, &prediction, wishes);
  return prediction;
}
