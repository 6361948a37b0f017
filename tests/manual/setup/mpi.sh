cp "$EXAMPLES/networks/app.c" .
