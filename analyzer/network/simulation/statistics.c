#include "analyzer/network/simulation/statistics.h"

#include <math.h>

static const double Z_95 = 1.959964;

/* Student's t for 95%, by Fisher's expansion; it is too small only below 3 degrees. */
static double student(size_t degrees) {
  static const double few[] = {0, 12.706, 4.303, 3.182};
  const double z = Z_95, count = (double)degrees;
  if (degrees < COUNT(few))
    return few[degrees];
  return z + (pow(z, 3) + z) / (4 * count) +
         (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * count * count);
}

double mean_time(struct run_times times) {
  double sum = 0;
  EACH (time, times)
    sum += *time;
  return sum / (double)times.count;
}

double variance_of_times(struct run_times times) {
  const double mean = mean_time(times);
  double sum = 0;
  EACH (time, times)
    sum += pow(*time - mean, 2);
  return times.count > 1 ? sum / (double)(times.count - 1) : 0;
}

struct reckoning reckon_mean(struct run_times times) {
  const double mean = mean_time(times);
  const double margin =
      student(times.count - 1) * sqrt(variance_of_times(times) / (double)times.count);
  return (struct reckoning){mean, fmax(mean - margin, 0), mean + margin};
}

/* Wilson's interval. */
struct reckoning reckon_share(double share, double count) {
  const double square = Z_95 * Z_95 / count, centre = (share + square / 2) / (1 + square);
  const double margin =
      Z_95 * sqrt(share * (1 - share) / count + square / (4 * count)) / (1 + square);
  return (struct reckoning){share, fmin(fmax(centre - margin, 0), share),
                            fmax(fmin(centre + margin, 1), share)};
}
