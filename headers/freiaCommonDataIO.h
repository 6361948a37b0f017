/* Frames. Channel N is named by the variable FREIA_IN<N> or FREIA_OUT<N>, or else by the file
 * `fdescio`. Every failure prints its cause on stderr. */
#ifndef FREIA_COMMON_DATA_IO_H
#define FREIA_COMMON_DATA_IO_H

#include "freiaCommonData.h"

FREIA_BEGIN_DECLARATIONS

/* (io, channel): fills in the size and depth of the first frame. */
freia_status freia_common_open_input(freia_dataio *, uint32_t);

/* (io, channel, width, height, bpp) */
freia_status freia_common_open_output(freia_dataio *, uint32_t, uint32_t, uint32_t, uint32_t);

/* The working area has the size of a frame, and depths convert as in freia_aipo_cast(). After the
 * last frame rx_image gives FREIA_TRANSMIT_ERROR; when it fails, the image is untouched. */
freia_status freia_common_rx_image(freia_data2d *, freia_dataio *);
freia_status freia_common_tx_image(const freia_data2d *, freia_dataio *);

freia_status freia_common_close_input(freia_dataio *);
freia_status freia_common_close_output(freia_dataio *);

FREIA_END_DECLARATIONS

#endif
