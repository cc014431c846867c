"""Equations that someone typed: proved, refuted, or marked step by step."""
