#include "transforms/network/prediction/assumptions.h"

#include "analyzer/platform/platform.h"
#include "transforms/network/placement.h"
#include "transforms/network/profiling.h"
#include "transforms/pipeline/plan.h"

static const double NOTABLE_SHARE = 0.1, GREAT_SHARE = 0.3, GREAT_RATIO = 1.5;

/* Adds to one of a prediction's lists. */
struct teller {
  struct arena *arena;
  const struct network *network;
  const struct workload *workload;
  const struct prediction_wishes *wishes;
  struct strings *said;
};

PRINTF_LIKE(2) static void tell(const struct teller *teller, const char *pattern, ...) {
  APPEND(teller->arena, teller->said, FORMATTED(teller->arena, pattern));
}

/* ---- Caveats ---- */

static void tell_of_guesses(const struct teller *teller) {
  const struct workload *workload = teller->workload;
  if (!workload->profile && teller->wishes->profile)
    tell(teller, "%s has no times for it, so they are guessed from the source",
         teller->wishes->profile->path);
  else if (!workload->profile)
    tell(teller,
         "times are guessed from the source; measure them with --instrument and --use-profile");
  else if (workload->guessed_share > NOTABLE_SHARE)
    tell(teller, "the profile lacks the steps that take %.0f%% of the time",
         100 * workload->guessed_share);
}

static void tell_of_blind_spots(const struct teller *teller,
                                const struct profiled_network *profile) {
  if (may_hide_edits(profile, teller->network))
    tell(teller, "the profiled build had its files compiled apart, so edits to the others would go "
                 "unnoticed");
  if (profile->has_block_waited)
    tell(teller, "the block waits on a channel, and its own work is left out");
}

static void tell_of_platform(const struct teller *teller, const struct board *board) {
  const struct network *network = teller->network;
  if (!board->is_this_machine || board->call || board->domains.items[0].speed)
    tell(teller, "nothing was measured on %s", board->name);
  else if (teller->wishes->host_cores > available_cores())
    tell(teller, "this machine has only %s", counted(teller->arena, available_cores(), "core"));
  if (board->is_this_machine &&
      (network->has_ranks || (network->placement && network->placement->wishes.has_nodes)))
    tell(teller, "channels are given the costs of --to cpu");
}

void add_caveats(struct arena *arena, struct prediction *prediction,
                 const struct prediction_wishes *wishes) {
  const struct workload *workload = &prediction->workload;
  const struct teller teller = {arena, prediction->network, workload, wishes, &prediction->caveats};
  tell_of_guesses(&teller);
  if (workload->profile)
    tell_of_blind_spots(&teller, workload->profile);
  tell_of_platform(&teller, prediction->layout.board);
  if (!workload->rehearsal.scale)
    tell(&teller, "Weft found no end to the run, and these are its first %ld channel calls",
         workload->rehearsal.beat_count);
}

/* ---- Notes ---- */

static void tell_of_frames(const struct teller *teller) {
  const struct frame_size wished = teller->wishes->frame;
  if (is_of_agents(teller->network)) {
    const struct frame_size frame = frame_for(teller->network, teller->workload->profile, wished);
    tell(teller, "images have %dx%d pixels of %d bits", frame.width, frame.height, frame.bits);
  } else if (wished.width || wished.height) {
    tell(teller, "--width and --height change nothing here, since these are no agents");
  }
}

/* Of the answers to what depends on data. */
static const char *source_of_choices(const struct teller *teller, bool takes_items) {
  const long items = teller->wishes->items;
  if (takes_items && (items || !teller->workload->profile))
    return counted(teller->arena, items ? (int)items : USUAL_ITEMS, "item");
  return teller->workload->profile ? "the profile's counts" : "each way in turn";
}

static void tell_of_input(const struct teller *teller) {
  const struct pipeline_plan *pipeline = teller->network->pipeline;
  const struct obscurity choice = teller->workload->rehearsal.choice;
  const bool is_open = pipeline && trips_of_pipeline(teller->arena, pipeline) < 0;
  const bool takes_items = is_open || teller->workload->rehearsal.ends_on_data;
  const char *source = source_of_choices(teller, takes_items);
  if (teller->wishes->items && !takes_items)
    tell(teller, "--items changes nothing here, since no loop is known to end on its input");
  tell_of_frames(teller);
  if (is_open)
    tell(teller, "the loop's length depends on data, and is taken from %s", source);
  if (choice.subject && choice.place.file)
    tell(teller, "%s depends on data, and follows %s", file_and_line(teller->arena, choice.place),
         source);
}

/* A typed profile may have a name wrong. */
static void tell_of_strangers(const struct teller *teller, const struct profiled_network *profile) {
  struct arena *arena = teller->arena;
  struct strings names = {0};
  EACH (process, teller->network->processes) {
    add_string(arena, &names, stem_of(arena, process->name));
    APPEND(arena, &names, process->name);
  }
  EACH (process, profile->processes)
    if (!has_string(&names, process->stem))
      tell(teller, "in the profile, %s", describe_unknown(arena, "process", process->name, &names));
}

static void tell_of_profiled_time(const struct teller *teller,
                                  const struct prediction *prediction) {
  const struct profiled_network *profile = teller->workload->profile;
  const double taken = profile->microseconds / 1e6, predicted = prediction->forecast.seconds.mean;
  const bool is_far = prediction->layout.board->is_this_machine && predicted > 0 &&
                      profile->cores == teller->wishes->host_cores &&
                      (taken > GREAT_RATIO * predicted || predicted > GREAT_RATIO * taken);
  tell(teller, "the profiled runs took %.3g ms on %s%s", 1000 * taken,
       counted(teller->arena, profile->cores, "core"),
       is_far ? "; unless their flags, mapping or input differed, the machine was busy or the "
                "model is off"
              : "");
}

/* Why a core that the mapping leaves empty may be busy. */
static void tell_of_strays(const struct teller *teller, const struct layout *layout) {
  const char *threads = "";
  bool has_cores = false;
  EACH (process, teller->network->processes) {
    const struct post *post = &layout->posts[process - teller->network->processes.items];
    has_cores |= post->core != UNASSIGNED;
    if (post->core != UNASSIGNED && post->has_thread && !*threads)
      threads = format(teller->arena, ", and '%s' has a thread of its own, which runs on any",
                       process->name);
  }
  if (has_cores && !layout->is_pinned)
    tell(teller, "mapped cores do not bind here: an idle core takes over waiting processes%s",
         threads);
}

void add_notes(struct arena *arena, struct prediction *prediction,
               const struct prediction_wishes *wishes) {
  const struct workload *workload = &prediction->workload;
  const struct profiled_network *profile = workload->profile;
  const struct teller teller = {arena, prediction->network, workload, wishes, &prediction->notes};
  tell_of_input(&teller);
  if (profile && profile->cores && profile->microseconds > 0)
    tell_of_profiled_time(&teller, prediction);
  tell_of_strays(&teller, &prediction->layout);
  if (prediction->forecast.switching > GREAT_SHARE)
    tell(&teller,
         "%.0f%% of the cores' work is switching between processes, so the time depends much on "
         "which share a core",
         100 * prediction->forecast.switching);
  if (profile && !profile->key)
    tell_of_strangers(&teller, profile);
  if (workload->rehearsal.scale > 1)
    tell(&teller, "the first %.2g%% of the run stands for all of it",
         100 / workload->rehearsal.scale);
}
