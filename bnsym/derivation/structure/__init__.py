"""A course's other questions about a graph, and reasoning from assumptions."""
