/* Decides every copy. It goes through the tasks in their order, and keeps for each stretch of the
 * host's addresses who has its present bytes. A stretch is copied only to a user that lacks them.
 * At the start only the host has any, since the program may have changed them since the last run.
 *
 * A move waits only for moves that come before it in that order, so the threads cannot deadlock. */
#include "runtime/cuda/tasks/job.h"

/* A move that has used the host's copy. */
struct user {
  struct move *move;
  bool wrote;
  const struct user *earlier;
};

struct stretch {
  struct weft_span span;
  struct move *writer; /* the launch whose stores the host lacks, or NULL */
  bool is_marked;      /* those may leave gaps, which can be another thread's to write */
  bool is_own;
  unsigned whole, used, fetched; /* a bit for each GPU: it has all, had some, has sent some */
  const struct user *users;
  struct stretch *next;
};

struct ledger {
  struct job *job;
  struct stretch first;
  struct move *upload, *clear, *download; /* the latest, which the next stretch may lengthen */
  const struct move *source;              /* the writer of that download */
  struct move spare;                      /* takes the place of a move once memory has run out */
};

static unsigned bit_of(const struct driver *driver) {
  return 1U << driver->number;
}

/* ---- Stretches ---- */

/* Returns the stretch that starts at the address. */
static struct stretch *cut_at(struct ledger *ledger, struct stretch *stretch, uintptr_t address) {
  while (stretch && stretch->span.end <= address)
    stretch = stretch->next;
  if (!stretch || stretch->span.start == address)
    return stretch;
  struct stretch *const rest = weft_job_allocate(ledger->job, 1, sizeof *rest);
  if (rest) {
    *rest = *stretch;
    stretch->span.end = rest->span.start = address;
    stretch->next = rest;
  }
  return rest;
}

static struct stretch *first_of(struct ledger *ledger, struct weft_span span) {
  struct stretch *const first =
      weft_length_of(span) ? cut_at(ledger, &ledger->first, span.start) : NULL;
  cut_at(ledger, first, span.end);
  return first;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is declared here
#define EACH_STRETCH(each, ledger, within)                                                         \
  for (struct stretch *each = first_of(ledger, within); each && each->span.start < (within).end;   \
       each = each->next)
// NOLINTEND(bugprone-macro-parentheses)

/* ---- Moves ---- */

static struct move *make_move(struct ledger *ledger, struct move model) {
  struct move *const made = weft_job_allocate(ledger->job, 1, sizeof *made);
  struct move *const move = made ? made : &ledger->spare;
  *move = model;
  return move;
}

static struct move *insert_move(struct move *move, struct move *previous) {
  struct driver *const driver = move->driver;
  struct move **const link = previous ? &previous->next : &driver->first;
  move->next = *link;
  *link = move;
  driver->last = previous == driver->last ? move : driver->last;
  return move;
}

static bool add_once(struct ledger *ledger, const struct moves **list, struct move *move) {
  for (const struct moves *each = *list; each; each = each->next)
    if (each->move == move)
      return false;
  struct moves *const added = weft_job_allocate(ledger->job, 1, sizeof *added);
  if (added) {
    *added = (struct moves){move, *list};
    *list = added;
  }
  return added;
}

/* Between two tasks the graph has the edges that matter. */
static void order(struct ledger *ledger, struct move *earlier, struct move *later) {
  if (later->kind != MOVE_TASK && later != earlier)
    add_once(ledger, &later->needs, earlier);
  else if (later->kind == MOVE_TASK && earlier->kind != MOVE_TASK)
    ledger->job->awaited[later->task] += add_once(ledger, &earlier->tasks, later);
}

/* A download waits for all users so far, so it can stand for them. */
static void use_host(struct ledger *ledger, struct stretch *stretch, struct move *move,
                     bool writes) {
  for (const struct user *user = stretch->users; user; user = user->earlier)
    if (writes || user->wrote)
      order(ledger, user->move, move);
  struct user *const user = weft_job_allocate(ledger->job, 1, sizeof *user);
  if (user)
    *user = (struct user){move, writes, move->kind == MOVE_DOWNLOAD ? NULL : stretch->users};
  stretch->users = user;
}

/* Lengthens a move if the stretch follows on. */
static bool takes_in(struct move *move, const struct stretch *stretch) {
  if (!move || move->span.end != stretch->span.start)
    return false;
  move->span.end = stretch->span.end;
  return true;
}

/* ---- Copies ---- */

/* The download goes straight after the launch, so it overlaps with those that follow. That is
 * legal, since nobody else has used the stretch since: they would have sent it home. */
static void send_home(struct ledger *ledger, struct stretch *stretch) {
  struct move *const writer = stretch->writer, *const last = ledger->download;
  if (!writer)
    return;
  if (ledger->source != writer || last->is_marked != stretch->is_marked ||
      last->is_own != stretch->is_own || !takes_in(last, stretch))
    ledger->download = insert_move(make_move(ledger, (struct move){.kind = MOVE_DOWNLOAD,
                                                                   .driver = writer->driver,
                                                                   .span = stretch->span,
                                                                   .is_marked = stretch->is_marked,
                                                                   .is_own = stretch->is_own}),
                                   writer);
  ledger->source = writer;
  use_host(ledger, stretch, ledger->download, true);
  stretch->fetched |= bit_of(writer->driver);
  stretch->writer = NULL;
  stretch->is_marked = false;
}

static struct move *append_move(struct ledger *ledger, struct move model) {
  return insert_move(make_move(ledger, model), model.driver->last);
}

/* An upload is lengthened only while it is its driver's last move, as it may have to wait for the
 * download just before. */
static void bring(struct ledger *ledger, struct weft_span span, struct driver *driver) {
  EACH_STRETCH(stretch, ledger, span) {
    if (stretch->whole & bit_of(driver))
      continue;
    send_home(ledger, stretch);
    if (ledger->upload != driver->last || !takes_in(ledger->upload, stretch))
      ledger->upload = append_move(
          ledger, (struct move){.kind = MOVE_UPLOAD, .driver = driver, .span = stretch->span});
    ledger->upload->overwrites |= stretch->used & bit_of(driver);
    use_host(ledger, stretch, ledger->upload, false);
    stretch->whole |= bit_of(driver);
    stretch->used |= bit_of(driver);
  }
}

/* ---- Launches ---- */

static int touch_count(const struct ledger *ledger, int piece) {
  return ledger->job->placement->pieces[piece].touch_count;
}

static struct weft_span span_if(const struct weft_touch *touch, unsigned trait) {
  return touch->window != WEFT_NO_WINDOW && touch->traits & trait ? weft_span_of(touch)
                                                                  : (struct weft_span){0, 0};
}

/* Stores whose bounds overlap may fill them together, as those of interleaved channels do. */
static bool leaves_gaps(const struct weft_touch *touches, int count, struct weft_span span) {
  size_t length, stored;
  do {
    length = weft_length_of(span);
    stored = 0;
    for (const struct weft_touch *touch = touches; touch < touches + count; touch++)
      if (weft_length_of(weft_common_span(span, span_if(touch, WEFT_WRITES)))) {
        span = weft_joint_span(span, weft_span_of(touch));
        stored += (size_t)touch->stored;
      }
  } while (weft_length_of(span) != length);
  return stored != length;
}

/* Gaps that a later kernel reads are filled first, or the stores would have to go by the host. */
static void fill_gaps_ahead(struct ledger *ledger, const struct launch *launch,
                            struct weft_span span) {
  for (const struct launch *later = launch->next; later; later = later->next)
    for (int each = 0; later->driver == launch->driver && each < touch_count(ledger, later->piece);
         each++)
      bring(ledger, weft_common_span(span, span_if(&later->touches[each], WEFT_READS)),
            launch->driver);
}

static void start_marking(struct ledger *ledger, struct weft_span span, struct driver *driver) {
  EACH_STRETCH(stretch, ledger, span) {
    if (stretch->writer ? stretch->writer->driver == driver : stretch->is_marked)
      continue;
    send_home(ledger, stretch);
    if (ledger->clear != driver->last || !takes_in(ledger->clear, stretch))
      ledger->clear = append_move(
          ledger, (struct move){.kind = MOVE_CLEAR, .driver = driver, .span = stretch->span});
    stretch->is_marked = true;
  }
}

static void note_stores(struct ledger *ledger, const struct weft_touch *touch, struct move *move,
                        bool has_gaps) {
  const unsigned bit = bit_of(move->driver);
  const struct weft_span span = span_if(touch, WEFT_WRITES);
  EACH_STRETCH(stretch, ledger, span) {
    move->overwrites |= stretch->fetched & bit;
    stretch->writer = move;
    stretch->is_marked &= has_gaps;
    stretch->is_own = touch->traits & WEFT_OWN;
    stretch->whole = has_gaps ? stretch->whole & bit : bit;
    stretch->used |= bit;
  }
}

static void plan_launch(struct ledger *ledger, struct launch *launch) {
  struct job *const job = ledger->job;
  const struct weft_placed_piece *const piece = &job->placement->pieces[launch->piece];
  const struct weft_touch *const touches = launch->touches;
  bool *const has_gaps = weft_job_allocate(job, (size_t)piece->touch_count, sizeof *has_gaps);
  if (!has_gaps)
    return;
  for (int each = 0; each < piece->touch_count; each++) {
    const struct weft_span written = span_if(&touches[each], WEFT_WRITES);
    bring(ledger, span_if(&touches[each], WEFT_READS), launch->driver);
    has_gaps[each] = leaves_gaps(touches, piece->touch_count, written);
    if (has_gaps[each])
      fill_gaps_ahead(ledger, launch, written);
  }
  for (int each = 0; each < piece->touch_count; each++)
    if (has_gaps[each]) {
      launch->marks[touches[each].window] = true;
      start_marking(ledger, weft_span_of(&touches[each]), launch->driver);
    }
  struct move *const move = append_move(
      ledger, (struct move){.kind = MOVE_LAUNCH, .driver = launch->driver, .launch = launch});
  for (int each = 0; each < piece->touch_count; each++)
    note_stores(ledger, &touches[each], move, has_gaps[each]);
  for (int each = 0; each < piece->needs.count; each++)
    order(ledger, &job->tasks[piece->needs.items[each]], move);
  if (weft_has_harvest(job, launch->piece))
    order(ledger, move, &job->tasks[launch->task]);
}

/* ---- The cores ---- */

/* Of a task on the GPUs, the cores do only the merging. */
static void plan_on_cores(struct ledger *ledger, int task, int piece) {
  struct job *const job = ledger->job;
  for (int each = 0; each < touch_count(ledger, piece); each++) {
    const struct weft_touch *const touch = &job->touches[piece][each];
    const struct weft_span span = weft_span_of(touch);
    if (job->is_remote[task] && touch->window != WEFT_NO_WINDOW)
      continue;
    EACH_STRETCH(stretch, ledger, span) {
      send_home(ledger, stretch);
      use_host(ledger, stretch, &job->tasks[task], touch->traits & WEFT_WRITES);
      stretch->whole = touch->traits & WEFT_WRITES ? 0 : stretch->whole;
    }
  }
}

bool weft_plan_moves(struct job *job) {
  struct ledger ledger = {.job = job, .first.span = {0, UINTPTR_MAX}};
  struct launch *launch = job->launches;
  for (int task = 0; task < job->placement->graph->task_count; task++) {
    const struct weft_numbers pieces = job->placement->graph->tasks[task].pieces;
    job->tasks[task].task = task;
    for (; launch && launch->task == task; launch = launch->next)
      plan_launch(&ledger, launch);
    for (int index = 0; index < pieces.count; index++)
      plan_on_cores(&ledger, task, pieces.items[index]);
  }
  for (struct stretch *stretch = &ledger.first; stretch; stretch = stretch->next)
    if (!stretch->is_own)
      send_home(&ledger, stretch);
  return !weft_has_failed(&job->offload);
}
