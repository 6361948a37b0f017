/* What libweft tells `weft verify`, in the folder that a variable names. Each fact is written when
 * it happens, by whichever process meets it, so none is lost to a signal or _exit(). */
#ifndef WEFT_JOURNAL_H
#define WEFT_JOURNAL_H

#include <stdint.h>

#define WEFT_JOURNAL_VARIABLE "WEFT_JOURNAL"

/* The file of events. A process that cannot write removes it, which works on a full disk too. */
#define WEFT_JOURNAL_EVENTS "events"

/* The kinds of event. A process reports a region's first run and first fallback, and the first
 * record on each of its output channels. It also reports, once, a network in which several
 * processes print on stdout. */
#define WEFT_EVENT_RAN "ran"
#define WEFT_EVENT_FELL_BACK "fell back"
#define WEFT_EVENT_CHANNEL "channel"
#define WEFT_EVENT_SHARED_OUTPUT "shared stdout"

/* An event is these strings, each with its NUL. */
enum weft_event_field {
  WEFT_FIELD_KIND,
  WEFT_FIELD_KEY,    /* what names only this region in WEFT_OFF; the file of a channel's records */
  WEFT_FIELD_NAME,   /* of the region; of the program */
  WEFT_FIELD_FILE,   /* the region's source; where the channel leads */
  WEFT_FIELD_NUMBER, /* the region's line; the channel's index */
  WEFT_FIELD_REASON, /* of a fallback */
  WEFT_FIELD_COUNT
};

/* The record of a frame is this, and then its packed pixels, in this machine's byte order. */
struct weft_frame_record {
  uint32_t width, height, bpp;
};

#endif
