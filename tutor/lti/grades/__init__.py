"""Grades back: what each cell of an LMS should hold, and getting it there."""
