"""Class lists: reading one, comparing it with a course, and applying the difference."""
