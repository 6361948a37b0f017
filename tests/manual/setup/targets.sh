sed 's/N = 2000000/N = 100000/' "$EXAMPLES/tutorial/orbit.c" >app.c
cp "$EXAMPLES/images/edges.c" .
