/* The events to come, in a binary heap. */
#include "analyzer/network/simulation/engine.h"

void schedule_event(struct engine *engine, struct timed_event event) {
  if (engine->events.count == engine->events.capacity)
    APPEND(engine->arena, &engine->events, event), engine->events.count--;
  struct timed_event *heap = engine->events.items;
  size_t at = engine->events.count++;
  for (; at && heap[(at - 1) / 2].time > event.time; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = event;
}

struct timed_event next_event(struct engine *engine) {
  struct timed_event *heap = engine->events.items;
  const size_t count = --engine->events.count;
  const struct timed_event first = heap[0], last = heap[count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < count; at = child) {
    child += child + 1 < count && heap[child + 1].time < heap[child].time;
    if (heap[child].time > last.time)
      break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return first;
}
