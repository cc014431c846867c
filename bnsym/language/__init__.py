"""From a sheet's text to statements."""
