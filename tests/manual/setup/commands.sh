mkdir src include
cp "$EXAMPLES/freia/edges.c" app.c
cp app.c src
