#include "runtime/channels/ends.h"
#include "runtime/channels/failure.h"
#include "runtime/channels/names.h"
#include "runtime/channels/ring.h"
#include "runtime/channels/stopping.h"
#include "runtime/channels/turns.h"
#include "runtime/mpi/post.h"
#include "runtime/mpi/session.h"
#include "runtime/mpi/tallies.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_BULK = 4096 };

void weft_put_note(struct weft_message *message, enum weft_note_kind kind, int subject,
                   int64_t value) {
  weft_put_bytes(message, &(struct weft_note){kind, subject, value}, sizeof(struct weft_note));
}

struct weft_note weft_take_note(struct weft_message *message) {
  struct weft_note note;
  weft_take_into(message, &note, sizeof note);
  return note;
}

/* ---- Telling ---- */

static void note_claim(struct weft_session *session, const struct weft_process *process,
                       const struct weft_end *end) {
  const int channel = end->channel->index, direction = weft_is_write_end(end);
  if (session->layout->ends[channel][direction] != weft_own_rank())
    weft_die(process->place, "%s uses '%s', but that end was given to a process on rank %d",
             weft_process_label(process).text, weft_channel_label(end->channel).text,
             session->layout->ends[channel][direction]);
  weft_put_note(&session->events, WEFT_NOTE_CLAIM, process->index, 2 * channel + direction);
}

/* Every rank passes a stop on, so that none sees a stream end before it knows the cause. */
void weft_note_event(struct weft_courier *courier, enum weft_event event,
                     const struct weft_process *process, const struct weft_end *end) {
  struct weft_session *const session = (struct weft_session *)courier;
  if (event == WEFT_FORSAKES) {
    weft_put_note(&session->events, WEFT_NOTE_FORSAKEN, end->channel->index,
                  weft_is_write_end(end));
    weft_put_text(&session->events, end->broken_wait);
  } else if (event == WEFT_STOPS) {
    weft_put_note(&session->events, WEFT_NOTE_STOP, process->index, 0);
  } else if (event == WEFT_CLAIMS && !process->is_elsewhere) {
    note_claim(session, process, end);
  } else if (!process->is_elsewhere) {
    weft_put_note(&session->events, WEFT_NOTE_RETURN, process->index, 0);
  }
}

/* The bytes stay in the ring until they are credited, so bulk is sent from there. */
static void tell_bytes(struct weft_message *notes, struct weft_rank_link *link, uint64_t position) {
  while (link->told_position < position) {
    const char *bytes;
    const size_t run = weft_peek_ring(link->channel, link->told_position, &bytes);
    const size_t size =
        weft_smaller(weft_smaller(run, position - link->told_position), WEFT_LARGEST_BULK);
    weft_put_note(notes, size < LEAST_BULK ? WEFT_NOTE_BYTES : WEFT_NOTE_BULK, link->channel->index,
                  (int64_t)size);
    if (size < LEAST_BULK)
      weft_put_bytes(notes, bytes, size);
    else
      weft_send_bulk(link->peer, bytes, size);
    link->told_position += size;
  }
}

/* The position is read first, so that the capacity that is told has room for it. */
static void tell_of_link(struct weft_message *notes, struct weft_rank_link *link) {
  const struct weft_channel *const channel = link->channel;
  const uint64_t position = channel->ends[link->direction].position;
  const size_t capacity = channel->capacity;
  if (capacity != link->told_capacity)
    weft_put_note(notes, WEFT_NOTE_CAPACITY, channel->index, (int64_t)capacity);
  link->told_capacity = capacity;
  if (position == link->told_position || channel->ends[WEFT_READING].closed)
    return;
  if (link->direction == WEFT_WRITING)
    tell_bytes(notes, link, position);
  else
    weft_put_note(notes, WEFT_NOTE_CREDIT, channel->index,
                  (int64_t)(position - link->told_position));
  link->told_position = position;
}

bool weft_tell_peers(struct weft_session *session) {
  bool told = false;
  for (struct weft_rank_link *link = session->links; link < session->links + session->link_count;
       link++)
    tell_of_link(&session->peers[link->peer].notes, link);
  for (int rank = 0; rank < session->layout->rank_count; rank++) {
    struct weft_peer *const peer = &session->peers[rank];
    if (rank != weft_own_rank())
      weft_put_bytes(&peer->notes, session->events.bytes, session->events.size);
    if (peer->notes.size == 0)
      continue;
    weft_send_message(rank, &peer->notes);
    peer->traffic.sent++;
    told = true;
  }
  session->events.size = 0;
  return told;
}

void weft_tell_loan(struct weft_session *session, struct weft_rank_link *link, const char *bytes,
                    size_t size, union weft_request *request) {
  struct weft_message *const notes = &session->peers[link->peer].notes;
  struct weft_end *const end = &link->channel->ends[WEFT_WRITING];
  tell_of_link(notes, link);
  weft_put_note(notes, WEFT_NOTE_BULK, link->channel->index, (int64_t)size);
  weft_lend_bulk(link->peer, bytes, size, request);
  weft_advance(end, size);
  link->told_position = end->moved;
  weft_tell_peers(session);
}

/* ---- Hearing ---- */

/* A reader that is stopping may have left its stack. */
static bool can_land(const struct weft_channel *channel, size_t size) {
  const struct weft_end *const end = &channel->ends[WEFT_READING];
  return size <= channel->link->landing.room && weft_available(end) == 0 && !end->user->is_stopping;
}

/* The two rings may wrap at different bytes. */
static void store_bulk(struct weft_session *session, struct weft_channel *channel, size_t size) {
  struct weft_end *const end = &channel->ends[WEFT_WRITING];
  const int rank = channel->link->peer;
  if (can_land(channel, size)) {
    weft_receive_bulk(rank, channel->link->landing.bytes, size);
    channel->link->landing.landed = size;
    session->has_landed = true;
    weft_skip_in_ring(end, size);
    return;
  }
  if (weft_measure_run(end) >= size) {
    weft_receive_bulk(rank, end->cursor, size);
    weft_advance(end, size);
    return;
  }
  char *const copy = weft_or_die(malloc(size));
  weft_receive_bulk(rank, copy, size);
  weft_fill_ring(channel, copy, size);
  free(copy);
}

static void close_forsaken(struct weft_end *end, const char *wait) {
  if (end->closed)
    return;
  end->broken_wait = weft_or_die(strdup(wait));
  weft_close_end(end);
}

static void hear_of_channel(struct weft_session *session, struct weft_note note) {
  struct weft_channel *const channel = session->network->channels[note.subject];
  struct weft_message *const message = &session->incoming;
  const size_t size = (size_t)note.value;
  if (note.kind == WEFT_NOTE_BYTES)
    weft_fill_ring(channel, weft_take_bytes(message, size), size);
  else if (note.kind == WEFT_NOTE_BULK)
    store_bulk(session, channel, size);
  else if (note.kind == WEFT_NOTE_CREDIT)
    weft_skip_in_ring(&channel->ends[WEFT_READING], size);
  else if (note.kind == WEFT_NOTE_CAPACITY)
    weft_raise_capacity(channel, size);
  else
    close_forsaken(&channel->ends[note.value], weft_take_text(message));
  /* A batch is over, whatever the sleeper had hoped for. */
  for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
    weft_wake_if_overslept(&channel->ends[direction]);
}

static void hear_of_process(struct weft_process *process, struct weft_note note) {
  if (note.kind == WEFT_NOTE_CLAIM)
    weft_assign_end(&process->network->channels[note.value / 2]->ends[note.value % 2], process);
  else if (note.kind == WEFT_NOTE_STOP)
    weft_stop(process);
  else
    weft_count_returned(process);
}

static void hear_notes(struct weft_session *session, struct weft_note note) {
  for (struct weft_message *const message = &session->incoming;; note = weft_take_note(message)) {
    if (note.kind < WEFT_NOTE_CLAIM)
      hear_of_channel(session, note);
    else
      hear_of_process(session->network->processes[note.subject], note);
    if (!weft_has_more(message))
      return;
  }
}

void weft_hear_farewell(struct weft_session *session, int rank) {
  session->peers[rank].has_left = true;
  weft_take_tallies(&session->incoming);
}

/* True if it could wake a process. */
static bool hear_message(struct weft_session *session, int rank) {
  struct weft_peer *const peer = &session->peers[rank];
  const struct weft_note note = weft_take_note(&session->incoming);
  if (note.kind == WEFT_NOTE_FAREWELL) {
    weft_hear_farewell(session, rank);
  } else if (note.kind == WEFT_NOTE_STALL) {
    const struct weft_message report = session->incoming;
    session->incoming = peer->report;
    peer->report = report;
    session->has_news_of_stall = true;
  } else {
    peer->traffic.received++;
    hear_notes(session, note);
  }
  return note.kind < WEFT_NOTE_STALL;
}

bool weft_exchange(struct weft_session *session) {
  bool has_news = weft_tell_peers(session);
  session->has_landed = false;
  for (int rank = WEFT_ANY_RANK;
       !session->has_landed && weft_receive_message(&rank, &session->incoming);
       rank = WEFT_ANY_RANK)
    has_news |= hear_message(session, rank);
  weft_is_all_sent();
  session->has_news_of_stall |= has_news;
  return has_news;
}
