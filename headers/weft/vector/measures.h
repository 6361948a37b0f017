/* Measures. A kernel starts a total, adds the fresh lanes of each vector to it, and finishes by
 * merging it, lane by lane, with those of earlier rows. */

typedef weft_vector weft_total;

WEFT_INLINE weft_total weft_volume_start(void) {
  return weft_splat(0);
}

WEFT_INLINE weft_total weft_volume_add(weft_total total, weft_vector value, weft_vector fresh) {
  return (weft_total)((weft_sums)total + weft_partial_sums(value & fresh));
}

WEFT_INLINE void weft_volume_finish(const struct weft_row *row, int index, weft_total total) {
  union weft_lanes *const lanes = &row->measures[index];
  weft_put(lanes, 0, (weft_total)((weft_sums)weft_at(lanes, 0) + (weft_sums)total));
}

WEFT_INLINE weft_total weft_minimum_start(void) {
  return weft_highest();
}

WEFT_INLINE weft_total weft_minimum_add(weft_total total, weft_vector value, weft_vector fresh) {
  return weft_inf(total, weft_select(fresh, value, weft_highest()));
}

WEFT_INLINE void weft_minimum_finish(const struct weft_row *row, int index, weft_total total) {
  union weft_lanes *const lanes = &row->measures[index];
  weft_put(lanes, 0, weft_inf(weft_at(lanes, 0), total));
}

WEFT_INLINE weft_total weft_maximum_start(void) {
  return weft_lowest();
}

WEFT_INLINE weft_total weft_maximum_add(weft_total total, weft_vector value, weft_vector fresh) {
  return weft_sup(total, weft_select(fresh, value, weft_lowest()));
}

WEFT_INLINE void weft_maximum_finish(const struct weft_row *row, int index, weft_total total) {
  union weft_lanes *const lanes = &row->measures[index];
  weft_put(lanes, 0, weft_sup(weft_at(lanes, 0), total));
}
