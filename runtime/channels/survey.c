#include "runtime/channels/survey.h"

#include "runtime/channels/ports.h"
#include "runtime/channels/ring.h"

static struct weft_process *add_if_waiting(struct weft_process *process,
                                           struct weft_process *others) {
  const unsigned waits = process->waits;
  struct weft_end *const end = process->awaited;
  if (!end)
    return others;
  process->survey = (struct weft_survey){
      .next = others, .end = end, .edition = process->scheduler->survey_edition, .waits = waits};
  return process;
}

struct weft_process *weft_list_waiting(struct weft_scheduler *scheduler, bool is_stall) {
  struct weft_process *waiting = NULL;
  scheduler->survey_edition++;
  for (const struct weft_network *network = scheduler->networks; network; network = network->next)
    for (int index = network->process_count - 1; index >= 0; index--)
      if (network->processes[index]->state == WEFT_PARKED ||
          network->processes[index]->is_elsewhere)
        waiting = add_if_waiting(network->processes[index], waiting);
  return is_stall ? add_if_waiting(&scheduler->block, waiting) : waiting;
}

/* While others run, only a second look shows that the waits of a cycle hold at the same time. */
static bool still_waits(const struct weft_process *process) {
  if (process->is_elsewhere) /* it is listed only when all ranks stand still */
    return true;
  return !weft_is_ready(process->survey.end) && process->awaited == process->survey.end &&
         process->waits == process->survey.waits;
}

void weft_link_waiting(struct weft_process *waiting) {
  for (struct weft_process *process = waiting; process; process = process->survey.next) {
    struct weft_process *const blocker = weft_holder_of(weft_opposite(process->survey.end));
    if (blocker && blocker->survey.edition == process->survey.edition && still_waits(process)) {
      process->survey.blocker = blocker;
      blocker->survey.waiters++;
    }
  }
}

void weft_drop_bystanders(struct weft_process *waiting) {
  for (struct weft_process *first = waiting; first; first = first->survey.next)
    for (struct weft_process *process = first;
         process && !process->survey.is_done_with && process->survey.waiters == 0;) {
      process->survey.is_done_with = true;
      process = process->survey.blocker;
      if (process)
        process->survey.waiters--;
    }
}
