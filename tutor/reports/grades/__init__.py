"""Marks, the course totals that they come to, and the gradebook that shows both."""
