/* Channels between the processes of a `#pragma weft network`. doc/networks.md describes them. */
#ifndef WEFT_NETWORK_H
#define WEFT_NETWORK_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A stream of bytes from one process to one other. */
typedef struct weft_channel weft_channel;

/* `capacity` is in bytes; with 0, Weft chooses. The name is copied. */
weft_channel *weft_open(const char *name, size_t capacity);

/* Waits for `size` bytes. False if the stream ends before they have all come. */
bool weft_read(weft_channel *channel, void *data, size_t size);

/* Waits for room. Once the reader has returned, the bytes are dropped. */
void weft_write(weft_channel *channel, const void *data, size_t size);

/* The same, with the place that a message about a deadlock names. */
bool weft_read_at(weft_channel *channel, void *data, size_t size, const char *file, int line);
void weft_write_at(weft_channel *channel, const void *data, size_t size, const char *file,
                   int line);
#if defined __cplusplus || (defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L)
#define weft_read(...) weft_read_at(__VA_ARGS__, __FILE__, __LINE__)
#define weft_write(...) weft_write_at(__VA_ARGS__, __FILE__, __LINE__)
#endif

#ifdef __cplusplus
}
#endif

#endif
