/* C has no overloading, so each name that a variant defines stands for one with the variant's
 * suffix: weft_add is weft_add_avx2_8 while that variant is being compiled. */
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

/* operators.h */
#define weft_add WEFT_LOCAL(weft_add)
#define weft_sub WEFT_LOCAL(weft_sub)
#define weft_mul WEFT_LOCAL(weft_mul)
#define weft_and WEFT_LOCAL(weft_and)
#define weft_or WEFT_LOCAL(weft_or)
#define weft_xor WEFT_LOCAL(weft_xor)
#define weft_not WEFT_LOCAL(weft_not)
#define weft_absdiff WEFT_LOCAL(weft_absdiff)
#define weft_log2 WEFT_LOCAL(weft_log2)
#define weft_fits WEFT_LOCAL(weft_fits)
#define weft_nearest_pixel WEFT_LOCAL(weft_nearest_pixel)
#define weft_set_constant WEFT_LOCAL(weft_set_constant)
#define weft_add_const WEFT_LOCAL(weft_add_const)
#define weft_sub_const WEFT_LOCAL(weft_sub_const)
#define weft_const_sub WEFT_LOCAL(weft_const_sub)
#define weft_mul_const WEFT_LOCAL(weft_mul_const)
#define weft_and_const WEFT_LOCAL(weft_and_const)
#define weft_or_const WEFT_LOCAL(weft_or_const)
#define weft_xor_const WEFT_LOCAL(weft_xor_const)
#define weft_inf_const WEFT_LOCAL(weft_inf_const)
#define weft_sup_const WEFT_LOCAL(weft_sup_const)
#define weft_absdiff_const WEFT_LOCAL(weft_absdiff_const)
#define weft_add_clamped WEFT_LOCAL(weft_add_clamped)
#define weft_addsat_const WEFT_LOCAL(weft_addsat_const)
#define weft_subsat_const WEFT_LOCAL(weft_subsat_const)
#define weft_between WEFT_LOCAL(weft_between)
#define weft_replace_between WEFT_LOCAL(weft_replace_between)
#define weft_threshold WEFT_LOCAL(weft_threshold)
#define weft_replace_const WEFT_LOCAL(weft_replace_const)
#define weft_least_of_three WEFT_LOCAL(weft_least_of_three)
#define weft_middle_of_three WEFT_LOCAL(weft_middle_of_three)
#define weft_greatest_of_three WEFT_LOCAL(weft_greatest_of_three)
#define weft_middle_of_nine WEFT_LOCAL(weft_middle_of_nine)

/* division.h */
#define weft_long_division WEFT_LOCAL(weft_long_division)
#define weft_divide_step WEFT_LOCAL(weft_divide_step)
#define weft_div WEFT_LOCAL(weft_div)
#define weft_const_div WEFT_LOCAL(weft_const_div)
#define weft_divide_words WEFT_LOCAL(weft_divide_words)
#define weft_div_const WEFT_LOCAL(weft_div_const)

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
