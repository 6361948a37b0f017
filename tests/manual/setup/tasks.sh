cat >app.c <<END
#include <math.h>
$(cat example-1)
void vendor_blur(const float *from, float *to, int w, int h) {}
static float a[1 << 20];
void m_step(const float *right, float *b, int w, int h) {
$(cat example-2)
}
int main(void) { normalise(a, 1 << 20); }
END
weft cc -O2 --require-regions app.c -o app
weft verify -- ./app
