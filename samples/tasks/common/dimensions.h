/* The symbolic dimensions of a frame. It has three planes, red, green and blue, and each is stored
 * column by column: frame[row + ROWS * column + PIXELS * plane]. */
#ifndef DIMENSIONS_H
#define DIMENSIONS_H

#ifndef ROWS
#define ROWS 2824
#endif
#ifndef COLS
#define COLS 4872
#endif
#define PIXELS (ROWS * COLS)

#endif
