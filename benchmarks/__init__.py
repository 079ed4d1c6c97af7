"""Synthetic worlds, for tests and measurements."""
