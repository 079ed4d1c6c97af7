"""What a world holds, and the readers that find it in its documents."""
