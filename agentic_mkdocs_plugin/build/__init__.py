"""A build: from settings to a world, its findings and the files of its site."""
