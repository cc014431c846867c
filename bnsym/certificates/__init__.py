"""Proofs as JSON, and their replay. It imports only the kernel. docs/json.md gives the format."""
