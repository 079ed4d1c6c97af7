"""What git knows of a world: when each file changed, and the story that its changes tell."""
