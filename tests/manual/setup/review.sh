cp "$EXAMPLES/tutorial/orbit.c" app.c
