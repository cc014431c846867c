"""What a solution is made of, before it has a format."""
