"""Which files an audience gets, and why. This runs before a world is assembled."""
