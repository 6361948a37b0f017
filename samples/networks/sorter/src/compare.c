/* Passes on two cards, the lower one first. It never detaches: it ends when its inputs do. */
#include "compare.h"

void compare_init(DOLProcess *p) {
  (void)p;
}

int compare_fire(DOLProcess *p) {
  int *cards = ((Compare_State *)p->local)->cards;
  CREATEPORTVAR(port);
  for (int side = 0; side < 2; side++) {
    CREATEPORT(port, PORT_IN, 1, side, 2);
    DOL_read(port, &cards[side], sizeof(int), p);
  }
  int ordered[2] = {cards[0] < cards[1] ? cards[0] : cards[1],
                    cards[0] < cards[1] ? cards[1] : cards[0]};
  for (int side = 0; side < 2; side++) {
    CREATEPORT(port, PORT_OUT, 1, side, 2);
    DOL_write(port, &ordered[side], sizeof(int), p);
  }
  return 0;
}
