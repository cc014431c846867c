"""Other tools' network files."""
