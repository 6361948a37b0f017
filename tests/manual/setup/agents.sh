cp "$EXAMPLES/freia/edges.c" app.c
