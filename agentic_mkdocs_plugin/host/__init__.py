"""The MkDocs plugin, its options and the shell around Material. Only this package imports MkDocs."""
