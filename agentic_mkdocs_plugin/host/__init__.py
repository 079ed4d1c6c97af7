"""The MkDocs plugin, its options and its commands: the only code that imports MkDocs."""
