cp "$EXAMPLES/tutorial/orbit.c" app.c
weft cc -O2 app.c -o app
weft rewrite -i app.c
