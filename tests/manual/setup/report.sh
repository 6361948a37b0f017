cp "$EXAMPLES/networks/app.c" "$EXAMPLES/schedules/graph.json" .
cp "$EXAMPLES/freia/edges.c" helpers.c
sed -i 's/main/find_edges/' helpers.c
mkdir build
echo "[{\"directory\": \"$PWD\", \"file\": \"helpers.c\", \"command\": \"cc -c helpers.c\"}]" \
  >build/compile_commands.json
