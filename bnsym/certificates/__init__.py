"""Proofs as JSON, and their replay. It imports only the kernel. docs/reference/certificates.md gives the format."""
