"""Search: the passages of a site, their words, and the index files that a browser reads."""
