"""Fresh exercise sheets with their keys."""
