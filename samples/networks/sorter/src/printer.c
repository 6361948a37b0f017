/* Prints each sorted hand, and returns a ticket for it. */
#include "printer.h"

#include "hand.h"

#include <stdio.h>

void printer_init(DOLProcess *p) {
  ((Printer_State *)p->local)->shown = 0;
}

int printer_fire(DOLProcess *p) {
  Printer_State *state = (Printer_State *)p->local;
  for (int lane = 0; lane < LANES; lane++) {
    int card;
    CREATEPORTVAR(port);
    CREATEPORT(port, PORT_CARD, 1, lane, LANES);
    DOL_read(port, &card, sizeof card, p);
    printf("%2d%c", card, lane + 1 < LANES ? ' ' : '\n');
  }
  char ticket = 1;
  DOL_write((void *)PORT_TICKET, &ticket, sizeof ticket, p);
  if (++state->shown == HANDS)
    DOL_detach(p);
  return 0;
}
