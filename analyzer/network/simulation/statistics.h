/* Means and shares of samples, with 95% confidence. */
#ifndef ANALYZER_NETWORK_SIMULATION_STATISTICS_H
#define ANALYZER_NETWORK_SIMULATION_STATISTICS_H

#include "analyzer/network/simulation.h"

/* There is at least one. */
struct run_times {
  LIST(double);
};

double mean_time(struct run_times times);
double variance_of_times(struct run_times times);
struct reckoning reckon_mean(struct run_times times);
struct reckoning reckon_share(double share, double count);

#endif
