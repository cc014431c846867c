"""Independences and factorizations, proved from the graph."""
