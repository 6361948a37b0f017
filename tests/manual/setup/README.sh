cat >helpers.c <<'END'
#include <freia.h>
void outline(freia_data2d *image) { freia_aipo_not(image, image); }
END
cat >app.c <<'END'
#include <freia.h>
void outline(freia_data2d *image);
int main(void) {
  freia_data2d *image = freia_common_create_data(8, 64, 64);
  outline(image);
  return freia_common_get(image, 0, 0) != 255;
}
END
