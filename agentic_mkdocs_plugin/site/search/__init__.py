"""Search: the texts to index, and Pagefind, which indexes them."""
