#ifndef COMPARE_H
#define COMPARE_H

#include <dol.h>

#define PORT_IN "in"
#define PORT_OUT "out"

typedef struct {
  int cards[2];
} Compare_State;

void compare_init(DOLProcess *p);
int compare_fire(DOLProcess *p);

#endif
