"""One module for each kind of question, and the tactics that they share."""
