"""LaTeX, and PDF through it."""
