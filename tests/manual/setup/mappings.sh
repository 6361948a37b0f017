cp "$EXAMPLES/formats/farm.json" samples/networks/farm
