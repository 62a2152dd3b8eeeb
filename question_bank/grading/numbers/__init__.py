"""Parts whose answer is a number, with a precision and perhaps a unit."""
