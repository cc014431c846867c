"""Exact arithmetic on tables, in numbers or symbols."""
