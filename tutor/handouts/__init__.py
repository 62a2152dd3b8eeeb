"""A quiz on paper, or as a file for Moodle or Canvas."""
