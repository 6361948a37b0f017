#ifndef DEALER_H
#define DEALER_H

#include <dol.h>

#define PORT_CARD "card"
#define PORT_TICKET "ticket"

typedef struct {
  unsigned seed;
  int dealt;
} Dealer_State;

void dealer_init(DOLProcess *p);
int dealer_fire(DOLProcess *p);

#endif
