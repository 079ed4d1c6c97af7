"""From a world to pages: URLs, links, HTML, one view a section, and JSON."""
