/* Who writes and who reads each channel. Where the bounds on their ports leave several processes,
 * their automata decide. */
#include "analyzer/network/automata.h"
#include "analyzer/network/block/builder.h"

struct settler {
  const struct builder *builder;
  struct network *network;
  struct diagnostics *diagnostics;
  struct automata *automata;
  struct obscurity unseen; /* the first code out of sight that a process was found to reach */
};

enum usage_found { NEVER_USES, USES, MAY_USE };

static void note_unseen(struct settler *settler, struct placed_doubt doubt) {
  const struct world *world = settler->network->world;
  if (settler->unseen.subject || doubt.doubt == NO_DOUBT ||
      !world->doubts.items[doubt.doubt].is_unseen)
    return;
  settler->unseen = obscurity_of(world, doubt.doubt);
  settler->unseen.place = doubt.place;
}

static enum usage_found find_use(struct settler *settler, int process, int channel,
                                 enum action_kind kind) {
  const struct actions *actions = whole_automaton(settler->automata, process);
  const struct world *world = settler->network->world;
  bool uses = false, is_sure = actions;
  for (size_t index = 0; actions && index < actions->count; index++) {
    const struct action *action = actions->items[index];
    if (action->kind == ACTION_UNKNOWN) {
      note_unseen(settler, action->doubts.items[0]);
      return MAY_USE;
    }
    uses |= action->kind == kind && action->channel == channel;
    EACH (doubt, action->doubts)
      is_sure &= world->doubts.items[doubt->doubt].kind != DOUBT_CHANNEL;
  }
  return !actions || (uses && !is_sure) ? MAY_USE : uses ? USES : NEVER_USES;
}

static bool sharpen_automaton(struct settler *settler, int process) {
  const struct actions *actions = whole_automaton(settler->automata, process);
  bool has_changed = false;
  for (size_t index = 0; actions && index < actions->count; index++)
    EACH (each, actions->items[index]->doubts) {
      const enum doubt_kind kind = settler->network->world->doubts.items[each->doubt].kind;
      has_changed |= (kind == DOUBT_SKIPPED || kind == DOUBT_MODULUS) &&
                     sharpen(settler->network->world, each->doubt);
    }
  return has_changed;
}

/* The first two that may use the end. Returns whether both surely do. */
static bool find_users(struct settler *settler, const struct process_numbers *candidates,
                       int channel, enum action_kind kind, int users[2]) {
  int count = 0;
  bool are_sure = true;
  users[0] = users[1] = NOBODY;
  for (size_t index = 0; index < candidates->count && count < 2; index++) {
    const int process = candidates->items[index];
    const enum usage_found found =
        candidates->count == 1 ? USES : find_use(settler, process, channel, kind);
    if (found != NEVER_USES)
      users[count++] = process;
    are_sure &= found != MAY_USE;
  }
  if (count < 2 || !(sharpen_automaton(settler, users[0]) + sharpen_automaton(settler, users[1])))
    return are_sure;
  renew_automata(settler->automata);
  return find_users(settler, candidates, channel, kind, users);
}

static int settle_end(struct settler *settler, int number, enum action_kind kind) {
  struct network *network = settler->network;
  const struct channel *channel = &network->channels.items[number];
  const struct candidates_of *candidates = &settler->builder->candidates.items[number];
  const char *role = kind == ACTION_WRITE ? "writer" : "reader";
  int users[2];
  const bool are_sure =
      find_users(settler, kind == ACTION_WRITE ? &candidates->writers : &candidates->readers,
                 number, kind, users);
  if (users[1] != NOBODY && are_sure) {
    diagnose(settler->diagnostics, SEVERITY_ERROR, network->processes.items[users[1]].place,
             "the channel '%s' has two %ss, '%s' and '%s'; give each a channel of its own",
             channel->name, role, network->processes.items[users[0]].name,
             network->processes.items[users[1]].name);
  } else if (users[1] != NOBODY && !network->shape.subject && settler->unseen.subject) {
    network->shape = settler->unseen;
  } else if (users[1] != NOBODY && !network->shape.subject) {
    network->shape = (struct obscurity){network->processes.items[users[1]].place,
                                        format(network->world->arena,
                                               "which process turns out to be the %s of '%s'", role,
                                               channel->name),
                                        channel->place, false};
  }
  const bool is_blocks = kind == ACTION_WRITE ? channel->primed : candidates->block_reads;
  if (kind == ACTION_READ && is_blocks && users[0] != NOBODY)
    diagnose(settler->diagnostics, SEVERITY_ERROR, channel->place,
             "the channel '%s' has two readers, the block and '%s'", channel->name,
             network->processes.items[users[0]].name);
  return users[0] == NOBODY && is_blocks ? THE_BLOCK : users[0];
}

/* One that nobody uses at all does no harm. */
void settle_ends(const struct builder *builder, struct diagnostics *diagnostics) {
  struct network *network = builder->network;
  struct settler settler = {builder, network, diagnostics, .automata = open_automata(network)};
  for (int number = 0; number < (int)network->channels.count; number++) {
    struct channel *channel = &network->channels.items[number];
    const size_t count = diagnostics->count;
    channel->writer = settle_end(&settler, number, ACTION_WRITE);
    channel->reader = settle_end(&settler, number, ACTION_READ);
    if (count == diagnostics->count && (channel->writer == NOBODY || channel->reader == NOBODY))
      diagnose(diagnostics, channel->writer == channel->reader ? SEVERITY_WARNING : SEVERITY_ERROR,
               channel->place, "the channel '%s' has no %s", channel->name,
               channel->writer == channel->reader ? "writer and no reader"
               : channel->writer == NOBODY        ? "writer"
                                                  : "reader");
  }
  close_automata(settler.automata);
}
