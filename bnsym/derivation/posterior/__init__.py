"""Probabilities, worked out by Bayes' rule and variable elimination."""
