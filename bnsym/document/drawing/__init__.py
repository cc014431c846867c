"""Where the parts of a figure or a plot go."""
