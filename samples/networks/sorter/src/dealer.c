/* Deals hands of random cards, one card to each lane. */
#include "dealer.h"

#include "hand.h"

void dealer_init(DOLProcess *p) {
  ((Dealer_State *)p->local)->seed = 1;
}

int dealer_fire(DOLProcess *p) {
  Dealer_State *state = (Dealer_State *)p->local;
  char ticket;
  if (state->dealt >= HANDS_ON_THE_WAY)
    DOL_read((void *)PORT_TICKET, &ticket, sizeof ticket, p);
  for (int lane = 0; lane < LANES; lane++) {
    state->seed = state->seed * 1103515245 + 12345;
    int card = (int)(state->seed >> 16) % 100;
    CREATEPORTVAR(port);
    CREATEPORT(port, PORT_CARD, 1, lane, LANES);
    DOL_write(port, &card, sizeof card, p);
  }
  if (++state->dealt == HANDS)
    DOL_detach(p);
  return 0;
}
