"""The LaTeX package, and the command that answers it."""
