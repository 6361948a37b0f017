#ifndef PRINTER_H
#define PRINTER_H

#include <dol.h>

#define PORT_CARD "card"
#define PORT_TICKET "ticket"

typedef struct {
  int shown;
} Printer_State;

void printer_init(DOLProcess *p);
int printer_fire(DOLProcess *p);

#endif
