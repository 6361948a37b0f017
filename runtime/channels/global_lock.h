/* The lock of what all networks share. It is held briefly, and never across fork(). */
#ifndef WEFT_RUNTIME_CHANNELS_GLOBAL_LOCK_H
#define WEFT_RUNTIME_CHANNELS_GLOBAL_LOCK_H

void weft_lock_globals(void);
void weft_unlock_globals(void);

#endif
