"""Pure functions from ballots to results."""
