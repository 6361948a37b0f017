/* What WEFT_STATS=1 prints at exit. */
#ifndef WEFT_RUNTIME_STATISTICS_H
#define WEFT_RUNTIME_STATISTICS_H

/* The plain FREIA library calls this once for each atomic operation. */
void weft_count_library_operation(void);

#endif
