cp "$EXAMPLES/tutorial/orbit.c" app.c
printf '.PHONY: app\napp:\n\t$(CC) app.c -o app\n' >Makefile
