/* Draws three cars in front of a row of houses, and transmits the picture on channel 0. */
#include <freia.h>

enum { WIDTH = 1280, HEIGHT = 720, KERB = 400 };
enum { GLYPH_COLUMNS = 3, GLYPH_ROWS = 5, DOT_WIDTH = 5, DOT_HEIGHT = 8, ADVANCE = 22 };

/* Five octal digits a letter, one for each row of three dots. */
static const int font['Z' + 1] = {
    ['1'] = 026227, ['2'] = 071747, ['3'] = 071717, ['8'] = 075757, ['A'] = 075755, ['C'] = 074447,
    ['E'] = 074747, ['F'] = 074744, ['I'] = 072227, ['R'] = 075655, ['T'] = 072222, ['W'] = 055775,
};

static void draw_box(freia_data2d *picture, int x, int y, int width, int height, int grey) {
  freia_common_draw_filled_rect(picture, x, y, x + width - 1, y + height - 1, grey);
}

static void draw_glyph(freia_data2d *picture, int x, int y, int glyph) {
  for (int dot = 0; dot < GLYPH_ROWS * GLYPH_COLUMNS; dot++)
    if (glyph >> (GLYPH_ROWS * GLYPH_COLUMNS - 1 - dot) & 1)
      draw_box(picture, x + dot % GLYPH_COLUMNS * DOT_WIDTH, y + dot / GLYPH_COLUMNS * DOT_HEIGHT,
               DOT_WIDTH, DOT_HEIGHT, 20);
}

static void draw_plate(freia_data2d *picture, int x, int y, const char *text) {
  draw_box(picture, x, y, 149, 56, 235);
  for (int i = 0; text[i]; i++)
    draw_glyph(picture, x + 12 + i * ADVANCE, y + 8, font[(unsigned char)text[i]]);
}

static void draw_car(freia_data2d *picture, int x, int y, int paint, const char *text) {
  draw_box(picture, x + 20, y + 240, 60, 60, 10);
  draw_box(picture, x + 280, y + 240, 60, 60, 10);
  draw_box(picture, x + 45, y, 270, 110, paint);
  draw_box(picture, x + 62, y + 16, 236, 84, 60);
  draw_box(picture, x, y + 110, 360, 150, paint);
  freia_common_draw_disc(picture, x + 42, y + 152, 26, 250);
  freia_common_draw_disc(picture, x + 318, y + 152, 26, 250);
  draw_plate(picture, x + 105, y + 184, text);
}

static void draw_house(freia_data2d *picture, int x, int roof, int grey) {
  draw_box(picture, x, roof, 200, KERB - roof, grey);
  for (int y = roof + 24; y < KERB - 60; y += 70)
    for (int column = 0; column < 3; column++)
      draw_box(picture, x + 22 + column * 60, y, 36, 44, 70);
}

static void draw_street(freia_data2d *picture) {
  for (int y = 0; y < HEIGHT; y++)
    freia_common_draw_line(picture, 0, y, WIDTH - 1, y, y < KERB ? 170 + y / 6 : 40 + y / 12);
  freia_common_draw_disc(picture, 1130, 70, 45, 255);
  for (int i = 0; i < 6; i++)
    draw_house(picture, 10 + i * 212, 60 + i * 53 % 120, 110 + i * 17 % 40);
  draw_car(picture, 40, 350, 130, "WEFT23");
  draw_car(picture, 460, 400, 175, "FREIA8");
  draw_car(picture, 880, 330, 100, "C11CAR");
}

int main(void) {
  freia_dataio output;
  if (freia_common_open_output(&output, 0, WIDTH, HEIGHT, 8) != FREIA_OK)
    return 1;
  freia_data2d *picture = freia_common_create_data(8, WIDTH, HEIGHT);
  draw_street(picture);
  freia_status status = freia_common_tx_image(picture, &output);
  status |= freia_common_close_output(&output);
  freia_common_destruct_data(picture);
  return status != FREIA_OK;
}
