/* Bytes for another rank, which runs the same program and takes them in the order they were put. */
#ifndef WEFT_RUNTIME_MPI_MESSAGE_H
#define WEFT_RUNTIME_MPI_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero is an empty one. */
struct weft_message {
  char *bytes;
  size_t size, room, taken;
};

/* Returns the new bytes, for the caller to fill. */
void *weft_extend(struct weft_message *message, size_t size);
void weft_put_bytes(struct weft_message *message, const void *bytes, size_t size);
void weft_put_number(struct weft_message *message, int64_t number);
/* The text may be NULL. */
void weft_put_text(struct weft_message *message, const char *text);

/* What these return lies in the message, at any alignment. */
const void *weft_take_bytes(struct weft_message *message, size_t size);
const char *weft_take_text(struct weft_message *message);
int64_t weft_take_number(struct weft_message *message);
void weft_take_into(struct weft_message *message, void *bytes, size_t size);

static inline bool weft_has_more(const struct weft_message *message) {
  return message->taken < message->size;
}

#endif
