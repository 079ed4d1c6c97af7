"""The one git client: commits, blobs and ignore rules. Nothing here writes to a repository."""
