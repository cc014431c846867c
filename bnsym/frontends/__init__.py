"""Thin shells on the session."""
