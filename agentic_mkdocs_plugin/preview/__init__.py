"""`agentic-site serve`: re-reads only what changed, and renders a page when it is asked for."""
