"""Questions about how a probability depends on the tables."""
