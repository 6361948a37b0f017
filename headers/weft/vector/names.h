/* C has no overloading, so each name that a variant defines stands for one with the variant's
 * suffix: weft_inf is weft_inf_avx2_8 while that variant is being compiled. An operator's name is
 * given with its definition instead. */
#ifndef WEFT_VECTOR_NAMES_H
#define WEFT_VECTOR_NAMES_H

#define WEFT_JOIN(name, set, bits) name##_##set##_##bits
#define WEFT_EXPAND_AND_JOIN(name, set, bits) WEFT_JOIN(name, set, bits)
#define WEFT_LOCAL(name) WEFT_EXPAND_AND_JOIN(name, WEFT_SET, WEFT_BITS)

/* lanes.h */
#define weft_pixel WEFT_LOCAL(weft_pixel)
#define weft_lane WEFT_LOCAL(weft_lane)
#define weft_vector WEFT_LOCAL(weft_vector)
#define weft_signed_vector WEFT_LOCAL(weft_signed_vector)
#define weft_unaligned_vector WEFT_LOCAL(weft_unaligned_vector)
#define weft_words WEFT_LOCAL(weft_words)
#define weft_sums WEFT_LOCAL(weft_sums)
#define weft_products WEFT_LOCAL(weft_products)
#define weft_seam WEFT_LOCAL(weft_seam)
#define weft_at WEFT_LOCAL(weft_at)
#define weft_put WEFT_LOCAL(weft_put)
#define weft_splat WEFT_LOCAL(weft_splat)
#define weft_lowest WEFT_LOCAL(weft_lowest)
#define weft_highest WEFT_LOCAL(weft_highest)
#define weft_equal WEFT_LOCAL(weft_equal)
#define weft_greater WEFT_LOCAL(weft_greater)
#define weft_select WEFT_LOCAL(weft_select)
#define weft_sign WEFT_LOCAL(weft_sign)
#define weft_negate_where WEFT_LOCAL(weft_negate_where)
#define weft_any WEFT_LOCAL(weft_any)
#define weft_lanes_except WEFT_LOCAL(weft_lanes_except)

/* The primitives */
#define weft_inf WEFT_LOCAL(weft_inf)
#define weft_sup WEFT_LOCAL(weft_sup)
#define weft_addsat WEFT_LOCAL(weft_addsat)
#define weft_subsat WEFT_LOCAL(weft_subsat)
#define weft_multiply_high WEFT_LOCAL(weft_multiply_high)
#define weft_multiply_wide WEFT_LOCAL(weft_multiply_wide)
#define weft_slide WEFT_LOCAL(weft_slide)
#define weft_partial_sums WEFT_LOCAL(weft_partial_sums)
#define weft_highest_bit WEFT_LOCAL(weft_highest_bit)

/* sliding.h */
#define weft_inside WEFT_LOCAL(weft_inside)
#define weft_at_end WEFT_LOCAL(weft_at_end)
#define weft_put_at_end WEFT_LOCAL(weft_put_at_end)

/* measures.h */
#define weft_total WEFT_LOCAL(weft_total)
#define weft_volume_start WEFT_LOCAL(weft_volume_start)
#define weft_volume_add WEFT_LOCAL(weft_volume_add)
#define weft_volume_finish WEFT_LOCAL(weft_volume_finish)
#define weft_minimum_start WEFT_LOCAL(weft_minimum_start)
#define weft_minimum_add WEFT_LOCAL(weft_minimum_add)
#define weft_minimum_finish WEFT_LOCAL(weft_minimum_finish)
#define weft_maximum_start WEFT_LOCAL(weft_maximum_start)
#define weft_maximum_add WEFT_LOCAL(weft_maximum_add)
#define weft_maximum_finish WEFT_LOCAL(weft_maximum_finish)

#endif
