"""The trusted part: it alone decides what is proved, and it imports only the standard library."""
