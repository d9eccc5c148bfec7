"""Python tests, read with `ast`."""
