"""A web page, with MathML and SVG."""
