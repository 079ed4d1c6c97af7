"""One module for each section of the site; its `pages` function yields that section."""
