"""Unicode for a terminal."""
