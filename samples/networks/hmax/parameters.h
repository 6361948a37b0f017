/* What -D can set in the network. The tables are those of the paper. */
#ifndef PARAMETERS_H
#define PARAMETERS_H

/* How many lines the main process sends ahead, beyond those that the first result needs. */
#ifndef PRESSURE
#define PRESSURE 3
#endif

/* Which group takes which scales: 1 or 2, as in Table 4. */
#ifndef MAPPING
#define MAPPING 2
#endif

/* The capacities: A, B, C or D, as in Table 3. */
#ifndef CONFIGURATION
#define CONFIGURATION B
#endif

enum configuration { A, B, C, D };
#define BY_CONFIGURATION(a, b, c, d)                                                               \
  (CONFIGURATION == A ? (a) : CONFIGURATION == B ? (b) : CONFIGURATION == C ? (c) : (d))

/* In bytes. */
#ifndef MAIN_TO_SPLITTER
#define MAIN_TO_SPLITTER BY_CONFIGURATION(10240, 10240, 10240, 20480)
#endif
#ifndef SPLITTER_TO_GABOR
#define SPLITTER_TO_GABOR BY_CONFIGURATION(112, 224, 336, 224)
#endif
#ifndef GABOR_TO_JOINER
#define GABOR_TO_JOINER BY_CONFIGURATION(336, 672, 1008, 672)
#endif
#ifndef JOINER_TO_MAIN
#define JOINER_TO_MAIN BY_CONFIGURATION(30720, 30720, 30720, 51200)
#endif

/* How many Gabor processes each group has. */
#ifndef GABORS_0
#define GABORS_0 14
#endif
#ifndef GABORS_1
#define GABORS_1 14
#endif
#ifndef GABORS_2
#define GABORS_2 6
#endif

_Static_assert(PRESSURE >= 0, "PRESSURE must not be negative");
_Static_assert(MAPPING == 1 || MAPPING == 2, "MAPPING must be 1 or 2");
_Static_assert(CONFIGURATION >= A && CONFIGURATION <= D, "CONFIGURATION must be A, B, C or D");
_Static_assert(GABORS_0 > 0 && GABORS_1 > 0 && GABORS_2 > 0, "each group needs a Gabor process");

#endif
