"""What the templates draw: the map, the chart of signals and word diffs."""
