/* What the processes agree on. LANES is as in sorter.xml. */
#ifndef HAND_H
#define HAND_H

enum { LANES = 8, HANDS = 12, HANDS_ON_THE_WAY = 2 };

#endif
