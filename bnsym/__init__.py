"""Worked, machine-checked proofs and derivations for Bayesian networks."""
