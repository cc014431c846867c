"""Networks, their tables, and what can be read off their graphs."""
