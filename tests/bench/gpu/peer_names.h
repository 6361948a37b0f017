/* Comes before a peer's sources, and gives them images that live on the GPU. The operations are
 * those that the samples use. */
#ifndef TESTS_BENCH_GPU_PEER_NAMES_H
#define TESTS_BENCH_GPU_PEER_NAMES_H

/* resident.cu */
#define freia_common_create_data resident_create
#define freia_common_destruct_data resident_destruct
#define freia_common_rx_image resident_receive
#define freia_common_tx_image resident_transmit

/* unfused.cu */
#define freia_aipo_add unfused_add
#define freia_aipo_and unfused_and
#define freia_aipo_or unfused_or
#define freia_aipo_sub unfused_sub
#define freia_aipo_inf unfused_inf
#define freia_aipo_sup unfused_sup
#define freia_aipo_absdiff unfused_absdiff
#define freia_aipo_sub_const unfused_sub_const
#define freia_aipo_mul_const unfused_mul_const
#define freia_aipo_div_const unfused_div_const
#define freia_aipo_inf_const unfused_inf_const
#define freia_aipo_const_sub unfused_const_sub
#define freia_aipo_not unfused_not
#define freia_aipo_log2 unfused_log2
#define freia_aipo_copy unfused_copy
#define freia_aipo_set_constant unfused_set_constant
#define freia_aipo_threshold unfused_threshold
#define freia_aipo_replace_const unfused_replace_const
#define freia_aipo_erode_8c unfused_erode_8c
#define freia_aipo_dilate_8c unfused_dilate_8c
#define freia_aipo_convolution unfused_convolution
#define freia_aipo_global_min unfused_global_min
#define freia_aipo_global_max unfused_global_max
#define freia_aipo_global_vol unfused_global_vol
#define freia_common_draw_rect unfused_draw_rect
#define freia_common_draw_filled_rect unfused_draw_filled_rect

#endif
