#include "runtime/mpi/message.h"

#include "runtime/channels/failure.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_ROOM = 256 };

void *weft_extend(struct weft_message *message, size_t size) {
  if (!message->bytes || size > message->room - message->size) {
    message->room = 2 * message->room + size + FIRST_ROOM;
    message->bytes = weft_or_die(realloc(message->bytes, message->room));
  }
  message->size += size;
  return message->bytes + message->size - size;
}

void weft_put_bytes(struct weft_message *message, const void *bytes, size_t size) {
  if (size > 0)
    memcpy(weft_extend(message, size), bytes, size);
}

void weft_put_number(struct weft_message *message, int64_t number) {
  weft_put_bytes(message, &number, sizeof number);
}

void weft_put_text(struct weft_message *message, const char *text) {
  const size_t size = text ? strlen(text) + 1 : 0;
  weft_put_number(message, (int64_t)size);
  weft_put_bytes(message, text, size);
}

const void *weft_take_bytes(struct weft_message *message, size_t size) {
  if (size > message->size - message->taken)
    weft_die(WEFT_NOWHERE, "a message from another rank is cut short");
  message->taken += size;
  return message->bytes + message->taken - size;
}

void weft_take_into(struct weft_message *message, void *bytes, size_t size) {
  memcpy(bytes, weft_take_bytes(message, size), size);
}

int64_t weft_take_number(struct weft_message *message) {
  int64_t number;
  weft_take_into(message, &number, sizeof number);
  return number;
}

const char *weft_take_text(struct weft_message *message) {
  const size_t size = (size_t)weft_take_number(message);
  return size > 0 ? weft_take_bytes(message, size) : NULL;
}
