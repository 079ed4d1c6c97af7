"""From bytes to text, front matter, kind and Markdown blocks."""
