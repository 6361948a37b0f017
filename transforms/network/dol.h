/* A DOL application's XML and sources, made into a network and the code that runs it. */
#ifndef TRANSFORMS_NETWORK_DOL_H
#define TRANSFORMS_NETWORK_DOL_H

#include "transforms/translate.h"

/* Fills in each translation whose file is XML. The other named files may hold its helpers. */
void translate_dol(const struct translations *translations, const struct request *request);

#endif
