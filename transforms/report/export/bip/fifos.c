/* FIFOs as atoms. Once the reader has left, written bytes are dropped. */
#include "transforms/report/export/bip/atoms.h"

static void begin_fifo(struct text *text, const char *name) {
  text_print(text,
             "  atom type %s(int capacity, int primed, int writers, int readers)\n"
             "    data int fill\n"
             "    data int writing\n"
             "    data int reading\n"
             "    data int incoming\n",
             name);
}

/* `start` gives the slots their values. */
static void print_ends(struct text *text, const char *start) {
  text_print(text,
             "    export port Byte write(incoming), read(slot0)\n"
             "    export port Signal drained(), close(), leave()\n"
             "    place S\n"
             "    initial to S do {\n"
             "      fill = primed; writing = writers; reading = readers; incoming = 0;\n"
             "      %s\n"
             "    }\n"
             "    on drained from S to S provided (fill + writing == 0)\n"
             "    on close from S to S do { writing = 0; }\n"
             "    on leave from S to S do { reading = 0; }\n"
             "    on write from S to S provided (reading == 0)\n",
             start);
}

void print_counting_fifo(struct text *text) {
  text_print(text, "\n  /* writers and readers are 1 if a process holds that end, or else 0. */\n");
  begin_fifo(text, "Fifo");
  text_print(text, "    data int slot0\n");
  print_ends(text, format(text->arena, "slot0 = %d;", UNKNOWN_BYTE));
  text_print(text, "    on write from S to S provided (reading == 1 && fill < capacity)"
                   " do { fill = fill + 1; }\n"
                   "    on read from S to S provided (fill > 0) do { fill = fill - 1; }\n"
                   "  end\n");
}

void print_keeping_fifo(struct text *text, const char *name, int64_t slot_count,
                        struct byte_values primer) {
  struct arena *arena = text->arena;
  struct text start = {.arena = arena}, shift = {.arena = arena};
  text_print(text, "\n  /* A Fifo that keeps the values of up to %ld bytes. */\n", slot_count);
  begin_fifo(text, name);
  for (int64_t slot = 0; slot < slot_count; slot++) {
    const int value = (size_t)slot < primer.count ? primer.items[slot] : 0;
    text_print(text, "    data int slot%ld\n", slot);
    text_flow(&start, " ", "\n      ", format(arena, "slot%ld = %d;", slot, value));
    text_flow(&shift, " ", "\n      ",
              slot + 1 < slot_count ? format(arena, "slot%ld = slot%ld;", slot, slot + 1)
                                    : "fill = fill - 1;");
  }
  print_ends(text, text_string(&start));
  for (int64_t slot = 0; slot < slot_count; slot++)
    text_print(text,
               "    on write from S to S provided (reading == 1 && fill < capacity && fill == %ld)"
               " do { slot%ld = incoming; fill = fill + 1; }\n",
               slot, slot);
  text_print(text, "    on read from S to S provided (fill > 0) do {\n      %s\n    }\n  end\n",
             text_string(&shift));
}
