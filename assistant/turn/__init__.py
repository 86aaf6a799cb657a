"""One turn, from the stored message to the stored answer."""
