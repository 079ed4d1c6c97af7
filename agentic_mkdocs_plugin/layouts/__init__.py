"""The kinds of file, and the ways in which a world arranges them."""
