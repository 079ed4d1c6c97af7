"""The format's linter: one small generator a rule, each yielding (rule, line, message)."""
