"""Polynomials in the tables' symbols. Importing any of it loads FLINT."""
