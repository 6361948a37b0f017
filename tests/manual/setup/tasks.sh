cat >app.c <<'MAIN'
void normalise(float *a, int n);
static float a[1 << 20];
int main(void) { normalise(a, 1 << 20); }
MAIN
weft cc -O2 --require-regions app.c normalise.c -o app
weft verify -- ./app
