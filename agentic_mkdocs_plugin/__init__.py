"""A MkDocs plugin for worlds of AI agents.

The ways in are the `agentic` plugin and the `agentic-site` command. Every submodule is private.
"""

__all__: list[str] = []
