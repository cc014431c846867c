"""From blocks to each output format."""
